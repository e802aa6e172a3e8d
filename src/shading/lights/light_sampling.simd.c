#include "shading/lights/light_sampling.h"

/* A luar_emitter in each lane. */
typedef union emitters {
    struct {
        v3 position;
        vint kind;
        v3 color;
        vfloat radius;
        v3 u;
        vfloat edge_cosine;
        v3 v;
        vfloat fade;
    };
    vfloat fields[16];
} emitters;

enum { FLAT = LUAR_EMITTER_PARALLELOGRAM | LUAR_EMITTER_TRIANGLE };

/* A shadow ray must stop short of the lamp's own surface, and of a wall that the lamp is flush with. */
INLINE vfloat short_of(const emitters *l, vfloat distance, vfloat cosine) {
    vfloat margin = LUAR_ROUNDING * (distance + v3_magnitude(l->position) + l->radius);
    return vmax(distance - 2 * margin / vmax(cosine, 1e-3F), 0);
}

INLINE void aimed(light_sample *in, vmask lanes, v3 direction, v3 light, vfloat distance, vfloat pdf) {
    in->wi = v3_select(lanes, direction, in->wi);
    in->light = v3_select(lanes, light, in->light);
    in->distance = vselect(lanes, distance, in->distance);
    in->pdf = vselect(lanes, pdf, in->pdf);
}

INLINE void aim_at_point(const emitters *l, v3 from, vmask lanes, light_sample *in) {
    v3 to = v3_sub(l->position, from);
    vfloat square = v3_dot(to, to), distance = vsqrt(square);
    v3 direction = v3_scale(to, 1 / distance);
    vfloat strength = 1 / (l->v.x + l->v.y * square);
    if (vany(vgreater(l->edge_cosine + l->fade, -1))) {
        vfloat inside = vclamp((-v3_dot(direction, l->u) - l->edge_cosine) / l->fade, 0, 1);
        strength *= inside * inside * (3 - 2 * inside);
    }
    aimed(in, lanes, direction, v3_scale(l->color, strength), short_of(l, distance, wide(0.25F)), wide(0));
}

INLINE void aim_at_sun(const emitters *l, sample2 r, vmask lanes, light_sample *in) {
    v3 direction = l->u;
    vmask is_wide = vgreater(l->radius, 0);
    if (vany(is_wide)) {
        v3_frame frame = frame_around(l->u);
        direction = out_of_frame(&frame, sample_cap(r, l->radius));
    }
    aimed(in, lanes, direction, l->color, wide(INFINITY), vselect(is_wide, (0.5F / PI) / l->radius, 0));
}

/* The depth of the cap of directions that a sphere covers; from within, or on it, that is all of them. */
INLINE vfloat cap_of(const emitters *l, vfloat square) {
    vfloat sine_squared = l->radius * l->radius / square;
    return vselect(vless(sine_squared, 1), sine_squared / (1 + vsqrt(1 - sine_squared)), 2);
}

INLINE void aim_at_sphere(const emitters *l, v3 from, sample2 r, vmask lanes, light_sample *in) {
    v3 to = v3_sub(l->position, from);
    vfloat square = vmax(v3_dot(to, to), 1e-30F), distance = vsqrt(square), cap = cap_of(l, square);
    v3_frame frame = frame_around(v3_select(vequal(cap, 2), v3_of(0, 1, 0), v3_scale(to, 1 / distance)));
    v3 direction = out_of_frame(&frame, sample_cap(r, cap));
    vfloat middle = v3_dot(to, direction);
    v3 miss = v3_along(to, direction, -middle);
    vfloat half_chord = vsqrt(vmax(l->radius * l->radius - v3_dot(miss, miss), 0));
    distance = middle + vselect(vequal(cap, 2), half_chord, -half_chord);
    aimed(in, lanes, direction, v3_scale(l->color, (2 * PI) * cap),
          short_of(l, distance, half_chord / l->radius), (0.5F / PI) / cap);
}

/* The lamp's area as seen from a direction, and the cosine there. */
INLINE vfloat shown_area(const emitters *l, v3 direction, vfloat *cosine) {
    v3 normal = v3_cross(l->u, l->v);
    vfloat shown = -v3_dot(normal, direction);
    shown = vselect(vflagged(l->kind, LUAR_EMITTER_ONE_SIDED), vmax(shown, 0), vabs(shown));
    *cosine = shown / v3_length(normal);
    return vselect(vflagged(l->kind, LUAR_EMITTER_TRIANGLE), 0.5F * shown, shown);
}

INLINE void aim_at_flat(const emitters *l, v3 from, sample2 r, vmask lanes, light_sample *in) {
    /* Heitz, "A Low-Distortion Map Between Triangle and Square" (2019). */
    vfloat shift = vselect(vflagged(l->kind, LUAR_EMITTER_TRIANGLE), 0.5F * vmin(r.a, r.b), 0);
    v3 to = v3_along(v3_along(v3_sub(l->position, from), l->u, r.a - shift), l->v, r.b - shift);
    vfloat square = v3_dot(to, to), distance = vsqrt(square), cosine;
    v3 direction = v3_scale(to, 1 / distance);
    vfloat solid_angle = shown_area(l, direction, &cosine) / square;
    aimed(in, lanes, direction, v3_scale(l->color, solid_angle), short_of(l, distance, cosine),
          1 / solid_angle);
}

/* `kinds` are those that the lamps may be: a sun is always alone. */
INLINE void aim(const emitters *l, v3 from, sample2 r, int kinds, light_sample *in) {
    vmask lanes = in->lanes, points = lanes & vflagged(l->kind, LUAR_EMITTER_POINT),
          flats = lanes & vflagged(l->kind, FLAT);
    vmask spheres = lanes & vflagged(l->kind, LUAR_EMITTER_SPHERE);
    if (kinds == LUAR_EMITTER_SUN) aim_at_sun(l, r, ~no_lanes(), in);
    if (kinds == LUAR_EMITTER_POINT || (kinds & LUAR_EMITTER_POINT && vany(points)))
        aim_at_point(l, from, ~no_lanes(), in);
    if (kinds & FLAT && vany(flats)) aim_at_flat(l, from, r, flats, in);
    if (kinds & LUAR_EMITTER_SPHERE && vany(spheres)) aim_at_sphere(l, from, r, spheres, in);
    vfloat brightness = v3_largest(in->light);
    in->lanes = lanes & vgreater(brightness, 0) & vless(brightness, INFINITY);
}

void sample_light(const luar_emitter *emitter, const v3 *from, const sample2 *r, light_sample *in) {
    emitters l = {{v3_from(emitter->position), wide_int(emitter->kind), v3_from(emitter->color),
                   wide(emitter->radius), v3_from(emitter->u), wide(emitter->edge_cosine),
                   v3_from(emitter->v), wide(emitter->fade)}};
    if (emitter->kind & LUAR_EMITTER_SUN)
        aim(&l, *from, *r, LUAR_EMITTER_SUN, in);
    else
        aim(&l, *from, *r, LUAR_EMITTER_POINT, in);
    in->emitter = wide_int(LUAR_NONE);
}

INLINE vfloat importance(const vfloat side[4], vfloat radius_squared, v3 from) {
    v3 to = v3_sub(v3_of(side[0], side[1], side[2]), from);
    return side[3] / (v3_dot(to, to) + radius_squared);
}

/* Goes down the tree by *u, or if that is NULL to the lamps that *numbers names. Gives the chance of that
 * way. */
INLINE vfloat descend(const luar_emitters *all, v3 from, vmask lanes, vfloat *u, vint *numbers) {
    vint first = wide_int(0), end = wide_int((int32_t)all->many.count);
    vfloat chance = wide(1);
    while (vany(lanes &= vint_less(first + 1, end))) {
        vint middle = (first + end) >> 1;
        vfloat fork[12];
        fetch_rows(fork, 3, all->forks, sizeof *all->forks, middle, lanes);
        vfloat low = importance(&fork[0], fork[8], from),
               share = vclamp(low / (low + importance(&fork[4], fork[9], from)), 1e-4F, 1 - 1e-4F);
        vmask goes_low = u ? choose_and_remap(u, share) : vint_less(*numbers, middle);
        chance = vselect(lanes, chance * vselect(goes_low, share, 1 - share), chance);
        first = vint_select(lanes & ~goes_low, middle, first);
        end = vint_select(lanes & goes_low, middle, end);
    }
    if (u) *numbers = first;
    return chance;
}

void sample_light_bvh(const luar_emitters *all, const v3 *from, const sample2 *given, light_sample *in) {
    sample2 r = *given;
    vint numbers;
    vfloat chance = descend(all, *from, in->lanes, &r.a, &numbers);
    /* Choosing among very many uses up the roll's digits, so the other's last ones are added. */
    if (all->many.count > 256) r.a += r.b * 4096 - vfloor(r.a + r.b * 4096);
    emitters l;
    fetch_rows(l.fields, 4, all->many.items, sizeof(luar_emitter), numbers, in->lanes);
    vmask sought = vflagged(l.kind, LUAR_EMITTER_PROXY);
    l.color = v3_select(sought, v3_all(1 / chance), v3_scale(l.color, 1 / chance));
    aim(&l, *from, r, LUAR_EMITTER_POINT | LUAR_EMITTER_SPHERE | FLAT, in);
    in->pdf *= chance;
    in->emitter = vint_select(sought, numbers, LUAR_NONE);
    in->distance = vselect(sought, INFINITY, in->distance);
}

void find_emitters(const luar_emitters *all, const chunk *c, const surface *s, unsigned lanes,
                   vint *numbers) {
    *numbers = wide_int(LUAR_NONE);
    FOR_EACH_BIT (lane, lanes) {
        int32_t primitive = s->at.primitive[lane];
        bool is_instance = primitive_kind(&c->world->tables.primitives.items[primitive]) == LUAR_INSTANCE;
        (*numbers)[lane] =
            all->places.items[all->first_places[primitive] + (is_instance ? s->at.element[lane] : 0)];
    }
}

void light_pdf(const luar_emitters *all, const interaction *at, const vfloat *length, unsigned bits,
               const vint *numbers, vfloat *pdf) {
    vmask lanes = vmask_of(bits);
    vfloat distance = *length, cosine;
    v3 from = v3_along(at->position, at->wo, distance);
    vint wanted = *numbers;
    emitters l;
    fetch_rows(l.fields, 4, all->many.items, sizeof(luar_emitter), wanted, lanes);
    v3 to = v3_sub(l.position, from);
    vfloat flat = distance * distance / shown_area(&l, v3_negate(at->wo), &cosine),
           round = (0.5F / PI) / cap_of(&l, v3_dot(to, to));
    *pdf = vselect(vflagged(l.kind, FLAT), flat, round) * descend(all, from, lanes, NULL, &wanted);
}
