/* SVG path data: what the `d` attribute of a <path> holds. */
#ifndef LUAR_SVG_PATH_H
#define LUAR_SVG_PATH_H
#include "geometry/outline/path.h"

/* Draws into an empty path, and closes every contour. data[length] must be 0. A message begins with where the
 * fault is, as in "at character 12, ". */
bool luar_read_svg_path(luar_path *path, const char *data, size_t length, luar_error *error);
#endif
