/* Tells whether a path stays within a folder. */
#ifndef LUAR_FOLDER_H
#define LUAR_FOLDER_H
#include <stdbool.h>

/* Follows links and `..`. A file that does not exist is where the nearest folder above it is. `folder` is as
 * realpath gives it, or NULL for anywhere. */
bool luar_is_in_folder(const char *path, const char *folder);
#endif
