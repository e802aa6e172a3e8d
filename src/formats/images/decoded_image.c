#include "formats/images/decoded_image.h"

#include "base/memory.h"
#include "formats/srgb.h"

bool luar_decoded_image_init(luar_decoded_image *decoded, int width, int height) {
    decoded->image = (luar_image){.width = width, .height = height};
    luar_texels *texels = &decoded->texture.texels;
    *texels =
        (luar_texels){luar_allocate(image_pixel_count(&decoded->image), 4), LUAR_TEXEL_BYTE, .channels = 4};
    return texels->values && luar_decoded_image_add_levels(decoded, 0);
}

bool luar_decoded_image_add_levels(luar_decoded_image *decoded, double gamma) {
    luar_texels *texels = &decoded->texture.texels;
    texels->is_srgb = gamma != 1;
    int largest = largest_code(texels->type);
    texels->levels = luar_allocate((size_t)largest + 1, sizeof *texels->levels);
    for (int code = 0; texels->levels && code <= largest; code++) {
        double share = (double)code / largest;
        texels->levels[code] = (float)(gamma > 0 ? pow(share, gamma) : srgb_to_linear(share));
    }
    return texels->levels;
}

bool luar_decoded_image_orient(luar_decoded_image *decoded, int orientation) {
    if (orientation <= 1) return true;
    /* Whether the stored columns and rows run backwards, and whether they then change places. */
    bool flips_x = orientation == 2 || orientation == 3 || orientation >= 7;
    bool flips_y = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;
    bool transposes = orientation >= 5;
    luar_image *image = &decoded->image;
    luar_texels *texels = &decoded->texture.texels;
    size_t width = (size_t)image->width, height = (size_t)image->height, size = texel_size(texels);
    uint8_t *upright = luar_allocate(width * height, size);
    if (!upright) return false;
    const uint8_t *from = texels->values;
    for (size_t y = 0; y < height; y++)
        for (size_t x = 0; x < width; x++, from += size) {
            size_t column = flips_x ? width - 1 - x : x, row = flips_y ? height - 1 - y : y;
            memcpy(upright + size * (transposes ? column * height + row : row * width + column), from, size);
        }
    luar_free(texels->values);
    texels->values = upright;
    if (transposes) *image = (luar_image){.width = (int)height, .height = (int)width};
    return true;
}

bool luar_decoded_image_copy(luar_decoded_image *copy, const luar_texture *texture, bool is_linear) {
    copy->image = (luar_image){.width = texture->width, .height = texture->height};
    size_t size = image_pixel_count(&copy->image) * texel_size(&texture->texels);
    void *values = luar_allocate(size, 1);
    if (!values) return false;
    copy->texture.texels = (luar_texels){memcpy(values, texture->texels.values, size), texture->texels.type,
                                         .channels = texture->texels.channels};
    copy->texture.mode = texture->mode;
    return luar_decoded_image_add_levels(copy, is_linear ? 1 : 0);
}

/* Gives 0 if some value is not a half. */
static int channels_as_halves(const luar_image *image) {
    bool has_color = false, has_alpha = false;
    for (const float *p = image->rgba, *end = p + 4 * image_pixel_count(image); p < end; p += 4) {
        for (int i = 0; i < 4; i++)
            if (float_of_half(half_of_float(p[i])) != p[i]) return 0;
        has_color |= p[0] != p[1] || p[0] != p[2];
        has_alpha |= p[3] != 1;
    }
    return (has_color ? 3 : 1) + has_alpha;
}

bool luar_decoded_image_compact(luar_decoded_image *decoded) {
    luar_image *image = &decoded->image;
    luar_texels texels = {.type = LUAR_TEXEL_HALF, .channels = channels_as_halves(image)};
    if (texels.channels == 0) return true;
    uint16_t *half = texels.values = luar_allocate(image_pixel_count(image), texel_size(&texels));
    if (!half) return false;
    for (const float *p = image->rgba, *end = p + 4 * image_pixel_count(image); p < end; p += 4) {
        for (int i = 0; i < (texels.channels < 3 ? 1 : 3); i++) *half++ = half_of_float(p[i]);
        if (texels_have_alpha(&texels)) *half++ = half_of_float(p[3]);
    }
    luar_free(image->rgba);
    image->rgba = NULL;
    decoded->texture.texels = texels;
    return true;
}

bool luar_decoded_image_expand(luar_decoded_image *decoded, luar_error *error) {
    if (decoded->image.rgba) return true;
    size_t count = image_pixel_count(&decoded->image);
    float *rgba = decoded->image.rgba = luar_allocate(count, sizeof(float[4]));
    if (!rgba) return luar_out_of_memory(error);
    luar_texels texels = decoded->texture.texels;
    for (size_t i = 0; i < count; i++) texel_rgba(&texels, i, rgba + 4 * i);
    return true;
}

luar_texture *luar_decoded_image_texture(luar_decoded_image *decoded) {
    luar_texture *texture = &decoded->texture;
    if (texture->width > 0 && texture->texels.values) return texture;
    texture->width = decoded->image.width;
    texture->height = decoded->image.height;
    if (!texture->texels.values)
        texture->texels = (luar_texels){decoded->image.rgba, LUAR_TEXEL_FLOAT, .channels = 4};
    return texture;
}

void luar_decoded_image_free(luar_decoded_image *decoded) {
    luar_texture *texture = &decoded->texture;
    if (texture->texels.values != decoded->image.rgba) luar_free(texture->texels.values);
    luar_free(texture->texels.levels);
    luar_free(texture->mipmaps.texels.values);
    luar_free(decoded->image.rgba);
    decoded->image.rgba = NULL;
    *texture = (luar_texture){0};
}
