#include "formats/images/look.h"
#include "math/elementary.h"
#include "math/v3.h"

luar_look_applier apply_look KERNEL(apply_look);

static const float MID_GREY = 0.18F, CONTRAST = 1.4F, CROSSTALK = 0.12F;

/* Michaelis and Menten's curve, as film and the eye follow it: a toe, a shoulder that never reaches white,
 * and mid grey left where it is. */
INLINE vfloat respond(vfloat light) {
    vfloat level = vexp2(CONTRAST * vlog2(vclamp(light * (1 / MID_GREY), 1e-12F, 1e12F)));
    return level / (level + (1 / MID_GREY - 1));
}

/* Each channel is first given a share of the others, as a film's layers overlap. So even a pure colour goes
 * to white as it brightens, and taking the share back afterwards leaves darker colours as rich as
 * they were. */
INLINE v3 filmic(v3 light) {
    light = v3_of(vclamp(light.x, 0, 1e12F), vclamp(light.y, 0, 1e12F), vclamp(light.z, 0, 1e12F));
    v3 mixed = v3_mix(light, v3_all(v3_mean(light)), CROSSTALK);
    v3 shown = v3_of(respond(mixed.x), respond(mixed.y), respond(mixed.z));
    return v3_mix(shown, v3_all(v3_mean(shown)), -CROSSTALK / (1 - CROSSTALK));
}

/* The light that a screen shows for this value, so that saving gives the value back. */
INLINE vfloat as_light(vfloat value) {
    vfloat curve = vexp2(2.4F * vlog2(vmax((value + 0.055F) * (1 / 1.055F), 0.01F)));
    return vselect(vless(value, 0.04045F), value * (1 / 12.92F), curve);
}

INLINE v3 as_lights(v3 value) { return v3_of(as_light(value.x), as_light(value.y), as_light(value.z)); }

/* Clipping would make flat patches of pure yellow. Half of this keeps the hue, and pales as it brightens. */
INLINE v3 within_range(v3 value) {
    vfloat scale = 1 / vclamp(v3_largest(value), 1, 1e12F);
    v3 clipped = v3_of(vmin(value.x, 1), vmin(value.y, 1), vmin(value.z, 1));
    return v3_mix(clipped, v3_mix(v3_all(1), v3_scale(value, scale), vsqrt(scale)), 0.5F);
}

/* Even in the reciprocal, which keeps detail in the foreground when a floor runs to the horizon. */
INLINE vfloat depth_grey(const luar_look *look, vfloat depth) {
    float range = 1 / look->nearest - 1 / look->farthest;
    vfloat distant = (1 / look->nearest - 1 / depth) * (range > 0 ? 1 / range : 0);
    return vselect(vgreater(depth, 0), as_light(1 - 0.8F * distant), 0);
}

/* Steps of irrational size round each channel keep successive numbers far apart. */
INLINE v3 number_color(vfloat number) {
    static const uint32_t steps[3] = {0xD1B54A33, 0x5413CD00, 0x8CB92BA7};
    v3 color;
    for (int i = 0; i < 3; i++) {
        vint level = (vint)((vuint)vtruncate(number) * steps[i] >> 24);
        color.axis[i] = as_light(0.2F + vto_float(level) * (0.8F / 255));
    }
    return v3_keep(vgreater(number, 0), color);
}

INLINE v3 show(const luar_look *look, v3 value, float gain) {
    switch (look->kind) {
    case LUAR_LOOK_FILMIC: return filmic(v3_scale(value, gain));
    case LUAR_LOOK_DEPTH: return v3_all(depth_grey(look, value.x));
    case LUAR_LOOK_RAW: return as_lights(within_range(v3_scale(value, gain)));
    case LUAR_LOOK_NORMALS: return as_lights(v3_along(v3_all(0.5F), value, 0.5F));
    case LUAR_LOOK_NUMBERS: return number_color(value.x);
    case LUAR_LOOK_PLAIN: break;
    }
    return v3_scale(value, gain);
}

void apply_look(const luar_look *look, float *rgba, size_t count) {
    static const uint32_t in_order[16] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    float gain = exp2f(look->exposure);
    for (size_t i = 0; i < 4 * count; i += (size_t)4 * LANES) {
        vrecord pixels = vload_records(rgba + i, sizeof(float[4]), in_order);
        v3 color = show(look, v3_from_record(pixels), gain);
        vstore_records(rgba + i, sizeof(float[4]), (vrecord){color.x, color.y, color.z, pixels.w});
    }
}
