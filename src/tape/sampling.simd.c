/* Anisotropic filtering as in McCormack and others, "Feline" (1999): the footprint's minor axis picks the
 * mipmap level, and several taps cover its major axis. */
#include "tape/sampling.h"

#include "math/elementary.h"
#include "math/lanes.h"
#include "tape/texel_loads.h"

#define MOST_UNBLENDED_TAPS 8 /* a pixel with so few taps to a sample has many samples */

/* The two rows or columns on either side of a coordinate, and how much each counts. */
typedef struct texel_pair {
    vint index[2];
    vfloat weight[2];
} texel_pair;

/* A level for each lane. They are all the texture itself, or all among its mipmaps. */
typedef struct mip_level {
    const luar_texels *texels;
    vint start, width, height;
    vmask is_nearest;
} mip_level;

/* Colours are weighed by alpha as well, and `color_weight` is the sum of those weights. */
typedef struct texel_sum {
    vrecord value;
    vfloat color_weight, alpha_weight;
} texel_sum;

INLINE vfloat wrapped(vfloat t, luar_wrap wrap) {
    if (wrap == LUAR_WRAP_REPEAT) t -= vfloor(t);
    if (wrap == LUAR_WRAP_MIRROR) t = vabs(t - 2 * vfloor(0.5F * t + 0.5F));
    return vclamp(t, 0.0F, 1.0F); /* NaN becomes 0 */
}

INLINE texel_pair texels_around(vfloat t, vint size, luar_wrap wrap, vmask is_nearest) {
    vint last = size - 1, zero = {0};
    vfloat place = wrapped(t, wrap) * vto_float(size);
    place = vselect(is_nearest, vmin(vfloor(place), vto_float(last)), place - 0.5F);
    vfloat whole = vfloor(place);
    vint before = vtruncate(whole), after = before + 1;
    bool repeats = wrap == LUAR_WRAP_REPEAT;
    return (texel_pair){{vint_select(vint_less(before, 0), repeats ? last : zero, before),
                         vint_select(vint_less(after, size), after, repeats ? zero : last)},
                        {1 - (place - whole), place - whole}};
}

INLINE vfloat add_weighted(vfloat sum, vfloat value, vfloat weight, vmask lanes) {
    return vselect(lanes, vfma(weight, value, sum), sum);
}

/* Adds a bilinear or nearest look-up. Texels that no lane gives any weight are not loaded. */
static void add_tap(texel_sum *sum, const luar_texture_mode *mode, const mip_level *level, vfloat u, vfloat v,
                    vfloat weight) {
    texel_pair columns = texels_around(u, level->width, mode->wrap_u, level->is_nearest);
    texel_pair rows = texels_around(v, level->height, mode->wrap_v, level->is_nearest);
    texel_sum s = *sum;
    for (int j = 0; j < 2; j++) {
        vint row_start = level->start + (level->height - 1 - rows.index[j]) * level->width;
        for (int i = 0; i < 2; i++) {
            vfloat share = weight * rows.weight[j] * columns.weight[i];
            vmask lanes = vgreater(share, 0);
            if (!vany(lanes)) continue;
            vrecord texel = load_texels(level->texels, vint_select(lanes, row_start + columns.index[i], 0));
            vfloat seen = share * vmax(texel.w, LUAR_LEAST_TEXEL_WEIGHT);
            s.value = (vrecord){add_weighted(s.value.x, texel.x, seen, lanes),
                                add_weighted(s.value.y, texel.y, seen, lanes),
                                add_weighted(s.value.z, texel.z, seen, lanes),
                                add_weighted(s.value.w, texel.w, share, lanes)};
            s.color_weight = vselect(lanes, s.color_weight + seen, s.color_weight);
            s.alpha_weight += share;
        }
    }
    *sum = s;
}

INLINE vrecord mean_of(const texel_sum *sum) {
    vfloat scale = 1 / sum->color_weight;
    return (vrecord){sum->value.x * scale, sum->value.y * scale, sum->value.z * scale,
                     sum->value.w / sum->alpha_weight};
}

INLINE mip_level base_level(const luar_texture *texture) {
    return (mip_level){&texture->texels, wide_int(0), wide_int(texture->width), wide_int(texture->height),
                       vmask_of(texture->mode.is_nearest ? ALL_LANES : 0)};
}

INLINE vint side_at(int side, vint level) {
    vint halved = wide_int(side) >> level;
    return vint_select(vint_less(0, halved), halved, 1);
}

INLINE mip_level smaller_level(const luar_texture *texture, vfloat number, vmask is_nearest) {
    const luar_mipmaps *mipmaps = &texture->mipmaps;
    vint level = vtruncate(vclamp(number, (float)mipmaps->first_level, (float)mipmaps->last_level));
    return (mip_level){&mipmaps->texels, vint_gather(mipmaps->starts, level), side_at(texture->width, level),
                       side_at(texture->height, level), is_nearest};
}

void fetch_texel(const luar_texture *texture, const vfloat place[2], vrecord *result) {
    vint column = vtruncate(vclamp(place[0], 0.0F, (float)(texture->width - 1)));
    vint row = vtruncate(vclamp(place[1], 0.0F, (float)(texture->height - 1)));
    *result = load_texels(&texture->texels, row * texture->width + column);
}

void sample_texture(const luar_texture *texture, const vfloat uv[2], vrecord *result) {
    texel_sum sum = {0};
    mip_level level = base_level(texture);
    add_tap(&sum, &texture->mode, &level, uv[0], uv[1], wide(1));
    *result = mean_of(&sum);
}

/* Where a footprint's taps go. */
typedef struct tap_line {
    vfloat u, v;           /* the middle */
    vfloat span_u, span_v; /* the major axis */
    vfloat count;
    vfloat level;   /* with a fraction, between two that are blended; below 1, between 0 and the first */
    vmask is_rough; /* one texel will do */
} tap_line;

INLINE tap_line plan_taps(const luar_texture *texture, const texture_footprint *f) {
    float width = (float)texture->width, height = (float)texture->height;
    vfloat ax = f->axes[0][0] * width, ay = f->axes[0][1] * height;
    vfloat bx = f->axes[1][0] * width, by = f->axes[1][1] * height;
    /* The principal axes, in texels, from the eigenvalues of the ellipse's 2 x 2 matrix. */
    vfloat xx = ax * ax + bx * bx, yy = ay * ay + by * by, xy = ax * ay + bx * by;
    vfloat half = 0.5F * (xx - yy), radius = vsqrt(half * half + xy * xy);
    vfloat major = vsqrt(0.5F * (xx + yy) + radius);
    vmask is_minified = vgreater(major, 1) & vless(major, INFINITY);
    tap_line line = {f->u, f->v, .count = wide(1), .is_rough = is_minified & vless(f->max_taps, 1)};
    if (!vany(is_minified)) return line;

    vfloat minor = vselect(is_minified, vmax(vabs(ax * by - ay * bx) / major, 1), 1);
    vfloat level = vlog2(minor);
    if (texture->mipmaps.first_level == 2) level = vselect(vless(minor, 4), (minor - 1) / 3, level);
    level = vselect(vgreater(f->max_taps, MOST_UNBLENDED_TAPS), level, vfloor(level));
    /* One texel of the next level spans about as much as four interpolated ones. */
    line.level = vmin(vselect(line.is_rough, level + 1, level), (float)texture->mipmaps.last_level);
    line.count = vselect(is_minified, vmax(vmin(vfloor(major / minor + 0.75F), vfloor(f->max_taps)), 1), 1);
    vmask has_line = vgreater(line.count, 1);
    if (!vany(has_line)) return line;

    vmask is_wide = vgreater(half, 0);
    vfloat x = vselect(is_wide, radius + half, xy), y = vselect(is_wide, xy, radius - half);
    vfloat scale = major / vsqrt(x * x + y * y);
    line.span_u = vselect(has_line, x * scale / width, 0);
    line.span_v = vselect(has_line, y * scale / height, 0);
    return line;
}

static void add_taps(texel_sum *sum, const luar_texture *texture, const tap_line *line,
                     const mip_level *level, vfloat weight) {
    vmask lanes = vgreater(weight, 0);
    for (int tap = 0; vany(lanes &= vless((float)tap, line->count)); tap++) {
        vfloat offset = ((float)tap + 0.5F) / line->count - 0.5F;
        add_tap(sum, &texture->mode, level, vfma(offset, line->span_u, line->u),
                vfma(offset, line->span_v, line->v), vselect(lanes, weight, 0));
    }
}

static void add_levels(texel_sum *sum, const luar_texture *texture, const tap_line *line, vmask lanes) {
    vfloat whole = vfloor(line->level), fraction = line->level - whole;
    vmask has_base = vless(whole, 1);
    mip_level level = base_level(texture);
    add_taps(sum, texture, line, &level, vselect(lanes & has_base, 1 - fraction, 0));
    if (!vany(lanes & vgreater(line->level, 0))) return;
    level = smaller_level(texture, whole, line->is_rough);
    add_taps(sum, texture, line, &level, vselect(lanes, vselect(has_base, fraction, 1 - fraction), 0));
    if (!vany(lanes & ~has_base & vgreater(fraction, 0))) return;
    level = smaller_level(texture, whole + 1, line->is_rough);
    add_taps(sum, texture, line, &level, vselect(lanes & ~has_base, fraction, 0));
}

void filter_texture(const luar_texture *texture, const texture_footprint *footprint, unsigned lanes,
                    bool uses_alpha, vrecord *result) {
    const vfloat middle[2] = {footprint->u, footprint->v};
    if (texture->mipmaps.last_level == 0) {
        sample_texture(texture, middle, result);
        return;
    }
    tap_line line = plan_taps(texture, footprint);
    texel_sum sum = {0};
    add_levels(&sum, texture, &line, vmask_of(lanes));
    *result = mean_of(&sum);
    if (uses_alpha || !texels_have_alpha(&texture->texels)) return;

    vmask is_weighed =
        vmask_of(lanes) & vless(result->w, 0.999F) & (vgreater(line.level, 0) | vgreater(line.count, 1));
    if (!vany(is_weighed)) return;
    vrecord point;
    sample_texture(texture, middle, &point);
    result->x = vselect(is_weighed, point.x, result->x);
    result->y = vselect(is_weighed, point.y, result->y);
    result->z = vselect(is_weighed, point.z, result->z);
}
