#include "formats/images/tone_map.h"
#include "formats/srgb.h"
#include "math/elementary.h"
#include "math/v3.h"

luar_tone_mapper apply_tone_map KERNEL(apply_tone_map);

static const float MID_GREY = 0.18F, CONTRAST = 1.4F, CROSSTALK = 0.12F;

/* The Michaelis-Menten response of film and of the eye: a toe, a shoulder that never reaches white,
 * and mid grey left where it is. */
INLINE vfloat s_curve(vfloat light) {
    vfloat level = vexp2(CONTRAST * vlog2(vclamp(light * (1 / MID_GREY), 1e-12F, 1e12F)));
    return level / (level + (1 / MID_GREY - 1));
}

/* Crosstalk between the channels, as in film, makes even a pure colour go to white as it brightens. Undoing
 * it after the curve restores the saturation of darker colours. */
INLINE v3 filmic(v3 light) {
    light = v3_of(vclamp(light.x, 0, 1e12F), vclamp(light.y, 0, 1e12F), vclamp(light.z, 0, 1e12F));
    v3 mixed = v3_mix(light, v3_all(v3_mean(light)), CROSSTALK);
    v3 shown = v3_of(s_curve(mixed.x), s_curve(mixed.y), s_curve(mixed.z));
    return v3_mix(shown, v3_all(v3_mean(shown)), -CROSSTALK / (1 - CROSSTALK));
}

/* srgb_to_linear on vectors, so that saving gives the value back. */
INLINE vfloat vsrgb_to_linear(vfloat value) {
    vfloat base = (value + (float)SRGB_OFFSET) * (1 / (float)SRGB_SCALE);
    vfloat curve = vexp2((float)SRGB_GAMMA * vlog2(vmax(base, 0.01F)));
    return vselect(vless(value, (float)SRGB_ENCODED_KNEE), value * (1 / (float)SRGB_SLOPE), curve);
}

INLINE v3 v3_srgb_to_linear(v3 value) {
    return v3_of(vsrgb_to_linear(value.x), vsrgb_to_linear(value.y), vsrgb_to_linear(value.z));
}

/* Clipping would make flat patches of pure yellow. So it is averaged with a scaling that keeps the hue, and
 * desaturates with brightness. */
INLINE v3 compress_highlights(v3 value) {
    vfloat scale = 1 / vclamp(v3_largest(value), 1, 1e12F);
    v3 clipped = v3_of(vmin(value.x, 1), vmin(value.y, 1), vmin(value.z, 1));
    return v3_mix(clipped, v3_mix(v3_all(1), v3_scale(value, scale), vsqrt(scale)), 0.5F);
}

/* Linear in 1 / depth, which keeps detail in the foreground when a floor runs to the horizon. */
INLINE vfloat depth_grey(const luar_tone_map *tone_map, vfloat depth) {
    float range = 1 / tone_map->nearest - 1 / tone_map->farthest;
    vfloat distant = (1 / tone_map->nearest - 1 / depth) * (range > 0 ? 1 / range : 0);
    return vselect(vgreater(depth, 0), vsrgb_to_linear(1 - 0.8F * distant), 0);
}

/* An irrational step for each channel gives successive ids very different colours. */
INLINE v3 id_color(vfloat number) {
    static const uint32_t steps[3] = {0xD1B54A33, 0x5413CD00, 0x8CB92BA7};
    v3 color;
    for (int i = 0; i < 3; i++) {
        vint level = (vint)((vuint)vtruncate(number) * steps[i] >> 24);
        color.axis[i] = vsrgb_to_linear(0.2F + vto_float(level) * (0.8F / 255));
    }
    return v3_keep(vgreater(number, 0), color);
}

INLINE v3 map_pixels(const luar_tone_map *tone_map, v3 value, float gain) {
    switch (tone_map->kind) {
    case LUAR_TONE_MAP_FILMIC: return filmic(v3_scale(value, gain));
    case LUAR_TONE_MAP_DEPTH: return v3_all(depth_grey(tone_map, value.x));
    case LUAR_TONE_MAP_RAW: return v3_srgb_to_linear(compress_highlights(v3_scale(value, gain)));
    case LUAR_TONE_MAP_NORMALS: return v3_srgb_to_linear(v3_along(v3_all(0.5F), value, 0.5F));
    case LUAR_TONE_MAP_IDS: return id_color(value.x);
    case LUAR_TONE_MAP_NONE: break;
    }
    return v3_scale(value, gain);
}

void apply_tone_map(const luar_tone_map *tone_map, float *rgba, size_t count) {
    static const uint32_t in_order[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    float gain = exp2f(tone_map->exposure);
    for (size_t i = 0; i < 4 * count; i += (size_t)4 * LANES) {
        vrecord pixels = vload_records(rgba + i, sizeof(float[4]), in_order);
        v3 color = map_pixels(tone_map, v3_from_record(pixels), gain);
        vstore_records(rgba + i, sizeof(float[4]), (vrecord){color.x, color.y, color.z, pixels.w});
    }
}
