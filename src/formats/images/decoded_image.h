/* An image in memory, in the forms that its uses need. */
#ifndef LUAR_DECODED_IMAGE_H
#define LUAR_DECODED_IMAGE_H
#include "formats/images/image.h"
#include "tape/texture.h"

/* An image as floats, as more compact texels, or as both. */
typedef struct luar_decoded_image {
    luar_image image;     /* whose rgba is NULL while there are only texels */
    luar_texture texture; /* whose texels are absent, or are the image's floats, when there are no others */
} luar_decoded_image;

/* These four return false when memory runs out. The first makes room for four sRGB bytes a pixel. */
bool luar_decoded_image_init(luar_decoded_image *decoded, int width, int height);
/* Gives texels that are codes their linear values: the power `gamma` of the code, or with 0 its sRGB value.
 */
bool luar_decoded_image_add_levels(luar_decoded_image *decoded, double gamma);
/* Turns texels upright, which were stored in an `orientation` of EXIF. */
bool luar_decoded_image_orient(luar_decoded_image *decoded, int orientation);
/* Replaces the floats with halves, in as few channels as they need, if that changes no value. */
bool luar_decoded_image_compact(luar_decoded_image *decoded);

/* Converts the texels to floats, and keeps both. */
bool luar_decoded_image_expand(luar_decoded_image *decoded, luar_error *error);
/* Copies a texture of codes, and takes them to be linear or sRGB. Returns false when memory runs out. */
bool luar_decoded_image_copy(luar_decoded_image *copy, const luar_texture *texture, bool is_linear);
luar_texture *luar_decoded_image_texture(luar_decoded_image *decoded);
void luar_decoded_image_free(luar_decoded_image *decoded);
#endif
