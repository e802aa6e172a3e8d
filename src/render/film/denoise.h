/* Removes noise with Open Image Denoise 2, which is loaded only when this is called. */
#ifndef LUAR_DENOISE_H
#define LUAR_DENOISE_H
#include "formats/images/image.h"

#include <stdatomic.h>

bool luar_can_denoise(luar_error *error);
/* Changes the picture's colours, and leaves its alpha. The two passes are of the same size.
 * Gives up, which is no failure and leaves the noise, once *stop is not 0. */
bool luar_denoise(luar_image *picture, const luar_image *albedo, const luar_image *normal, int threads,
                  const atomic_int *stop, luar_error *error);
#endif
