/* Tables of points: a position a row, with a radius and a colour if the table has them. */
#ifndef LUAR_POINTS_H
#define LUAR_POINTS_H
#include "formats/text.h"
#include "geometry/sphere_set.h"

/* Fills in and finishes a sphere set of zeros, which must be freed even after a failure. A table with no
 * radii gets one that suits its spacing. `axes` are the headings of x, y and z, in lower case: all NULL for
 * the usual ones, and the last NULL for a flat table. `scale` multiplies the centres, and not the radii. */
bool luar_points_read(luar_sphere_set *sphere_set, luar_text *text, const char *const axes[3],
                      luar_vec3 scale);
#endif
