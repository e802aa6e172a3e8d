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

/* A shadow ray must stop short of the emitter's own surface, and of a wall that the emitter is flush with. */
INLINE vfloat short_of(const emitters *l, vfloat distance, vfloat cosine) {
    vfloat margin = LUAR_ROUNDING * (distance + v3_magnitude(l->position) + l->radius);
    return vmax(distance - 2 * margin / vmax(cosine, 1e-3F), 0);
}

INLINE void set_sample(light_sample *in, vmask lanes, v3 direction, v3 light, vfloat distance, vfloat pdf) {
    in->wi = v3_select(lanes, direction, in->wi);
    in->light = v3_select(lanes, light, in->light);
    in->distance = vselect(lanes, distance, in->distance);
    in->pdf = vselect(lanes, pdf, in->pdf);
}

/* The irradiance from a point or spot of unit intensity, which lies that way and that far squared. */
INLINE vfloat point_irradiance(const emitters *l, v3 direction, vfloat square) {
    vfloat strength = 1 / (l->v.x + l->v.y * square);
    if (vany(vgreater(l->edge_cosine + l->fade, -1))) {
        vfloat inside = vclamp((-v3_dot(direction, l->u) - l->edge_cosine) / l->fade, 0, 1);
        strength *= inside * inside * (3 - 2 * inside);
    }
    return strength;
}

INLINE void sample_point(const emitters *l, v3 from, vmask lanes, light_sample *in) {
    v3 to = v3_sub(l->position, from);
    vfloat square = v3_dot(to, to), distance = vsqrt(square);
    v3 direction = v3_scale(to, 1 / distance);
    vfloat strength = point_irradiance(l, direction, square);
    set_sample(in, lanes, direction, v3_scale(l->color, strength), short_of(l, distance, wide(0.25F)),
               wide(0));
}

INLINE void sample_sun(const emitters *l, sample2 r, vmask lanes, light_sample *in) {
    v3 direction = l->u;
    vmask is_wide = vgreater(l->radius, 0);
    if (vany(is_wide)) {
        v3_frame frame = frame_around(l->u);
        direction = out_of_frame(&frame, sample_cap(r, l->radius));
    }
    set_sample(in, lanes, direction, l->color, wide(INFINITY), vselect(is_wide, (0.5F / PI) / l->radius, 0));
}

/* The depth of the cap of directions that a sphere covers; from within, or on it, that is all of them. */
INLINE vfloat cap_of(const emitters *l, vfloat square) {
    vfloat sine_squared = l->radius * l->radius / square;
    return vselect(vless(sine_squared, 1), sine_squared / (1 + vsqrt(1 - sine_squared)), 2);
}

/* A light's cone and falloff go by its centre, which is `to` away, so its radius changes no brightness. */
INLINE v3 sphere_radiance(const emitters *l, v3 to, vfloat square, vmask lanes) {
    vmask lights = lanes & vflagged(l->kind, LUAR_EMITTER_SIZED);
    if (!vany(lights)) return l->color;
    vfloat outside = vmax(square, l->radius * l->radius);
    vfloat share = outside * point_irradiance(l, v3_scale(to, 1 / vsqrt(square)), outside);
    return v3_scale(l->color, vselect(lights, share, 1));
}

/* How far along its line a ray meets a sphere whose centre is `to` away. The half chord is 0 if it misses. */
INLINE vfloat sphere_distance(const emitters *l, v3 to, v3 direction, vfloat cap, vfloat *half_chord) {
    vfloat middle = v3_dot(to, direction);
    v3 miss = v3_along(to, direction, -middle);
    *half_chord = vsqrt(vmax(l->radius * l->radius - v3_dot(miss, miss), 0));
    return middle + vselect(vequal(cap, 2), *half_chord, -*half_chord);
}

INLINE void sample_sphere(const emitters *l, v3 from, sample2 r, vmask lanes, light_sample *in) {
    v3 to = v3_sub(l->position, from);
    vfloat square = vmax(v3_dot(to, to), 1e-30F), distance = vsqrt(square), cap = cap_of(l, square);
    v3_frame frame = frame_around(v3_select(vequal(cap, 2), v3_of(0, 1, 0), v3_scale(to, 1 / distance)));
    v3 direction = out_of_frame(&frame, sample_cap(r, cap));
    vfloat half_chord;
    distance = sphere_distance(l, to, direction, cap, &half_chord);
    set_sample(in, lanes, direction, v3_scale(sphere_radiance(l, to, square, lanes), (2 * PI) * cap),
               short_of(l, distance, half_chord / l->radius), (0.5F / PI) / cap);
    if (in->is_for_volume) in->light = v3_keep(~is_within_light(l->kind, l->radius, square), in->light);
}

/* The emitter's area as seen from a direction, and the cosine there. */
INLINE vfloat projected_area(const emitters *l, v3 direction, vfloat *cosine) {
    v3 normal = v3_cross(l->u, l->v);
    vfloat projected = -v3_dot(normal, direction);
    projected = vselect(vflagged(l->kind, LUAR_EMITTER_ONE_SIDED), vmax(projected, 0), vabs(projected));
    *cosine = projected / v3_length(normal);
    return vselect(vflagged(l->kind, LUAR_EMITTER_TRIANGLE), 0.5F * projected, projected);
}

INLINE void sample_flat(const emitters *l, v3 from, sample2 r, vmask lanes, light_sample *in) {
    /* Heitz, "A Low-Distortion Map Between Triangle and Square" (2019). */
    vfloat shift = vselect(vflagged(l->kind, LUAR_EMITTER_TRIANGLE), 0.5F * vmin(r.a, r.b), 0);
    v3 to = v3_along(v3_along(v3_sub(l->position, from), l->u, r.a - shift), l->v, r.b - shift);
    vfloat square = v3_dot(to, to), distance = vsqrt(square), cosine;
    v3 direction = v3_scale(to, 1 / distance);
    vfloat solid_angle = projected_area(l, direction, &cosine) / square;
    set_sample(in, lanes, direction, v3_scale(l->color, solid_angle), short_of(l, distance, cosine),
               1 / solid_angle);
}

/* `kinds` are those that the emitters may be: a sun is always alone. */
INLINE void sample_emitters(const emitters *l, v3 from, sample2 r, int kinds, light_sample *in) {
    vmask lanes = in->lanes, points = lanes & vflagged(l->kind, LUAR_EMITTER_POINT),
          flats = lanes & vflagged(l->kind, FLAT);
    vmask spheres = lanes & vflagged(l->kind, LUAR_EMITTER_SPHERE);
    if (kinds == LUAR_EMITTER_SUN) sample_sun(l, r, ~no_lanes(), in);
    if (kinds == LUAR_EMITTER_POINT || (kinds & LUAR_EMITTER_POINT && vany(points)))
        sample_point(l, from, ~no_lanes(), in);
    if (kinds & FLAT && vany(flats)) sample_flat(l, from, r, flats, in);
    if (kinds & LUAR_EMITTER_SPHERE && vany(spheres)) sample_sphere(l, from, r, spheres, in);
    vfloat brightness = v3_largest(in->light);
    in->lanes = lanes & vgreater(brightness, 0) & vless(brightness, INFINITY);
}

INLINE emitters in_every_lane(const luar_emitter *emitter) {
    return (emitters){{v3_from(emitter->position), wide_int(emitter->kind), v3_from(emitter->color),
                       wide(emitter->radius), v3_from(emitter->u), wide(emitter->edge_cosine),
                       v3_from(emitter->v), wide(emitter->fade)}};
}

void sample_light(const luar_emitter *emitter, const v3 *from, const sample2 *r, light_sample *in) {
    emitters l = in_every_lane(emitter);
    if (emitter->kind & LUAR_EMITTER_SUN)
        sample_emitters(&l, *from, *r, LUAR_EMITTER_SUN, in);
    else if (emitter->kind & LUAR_EMITTER_SIZED)
        sample_emitters(&l, *from, *r, LUAR_EMITTER_SPHERE | FLAT, in);
    else
        sample_emitters(&l, *from, *r, LUAR_EMITTER_POINT, in);
    in->emitter = wide_int(LUAR_NONE);
}

INLINE void fetch_emitters(const luar_emitters *all, const light_choice *choice, vmask lanes, emitters *l) {
    fetch_rows(l->fields, 4, all->many.items, sizeof(luar_emitter), choice->emitter, lanes);
    vmask instanced = lanes & ~vint_equal(choice->instance, LUAR_NONE);
    if (!vany(instanced)) return;
    const luar_emitter_instance *instances = all->instances.items;
    vfloat header[4], rows[16];
    fetch_rows(header, 1, instances, sizeof *instances, choice->instance, instanced);
    fetch_rows(rows, 4, instances->to_world, sizeof *instances, choice->instance, instanced);
    l->kind |= vint_select(instanced, (vint)header[3], 0);
    l->position = v3_select(instanced, apply_rows(rows, l->position, 1), l->position);
    l->u = v3_select(instanced, apply_rows(rows, l->u, 0), l->u);
    l->v = v3_select(instanced, apply_rows(rows, l->v, 0), l->v);
    l->color = v3_select(instanced, v3_mul(l->color, v3_of(rows[12], rows[13], rows[14])), l->color);
    l->radius *= vselect(instanced, rows[15], 1);
}

/* A sphere round a long capsule is nearly all empty. So where it is the smaller, a capsule is sampled through
 * a rectangle that faces the point and just covers it. Returns those lanes. */
OUT_OF_LINE unsigned face_capsules(emitters *l, const v3 *from, unsigned bits) {
    vfloat radius = l->fade * l->radius, half_line = v3_length(l->u), reach = half_line + radius;
    v3 axis = v3_scale(l->u, 1 / half_line), offset = v3_sub(*from, l->position),
       across = v3_cross(axis, offset);
    vfloat height = v3_dot(offset, axis), distance = v3_length(across);
    /* The capsule's near side looks longer than its axis, and its far side shorter. */
    vfloat near = radius / (distance - radius), far = -radius / (distance + radius);
    vfloat low = -reach - vmax((reach + height) * near, (reach + height) * far);
    vfloat high = reach + vmax((reach - height) * near, (reach - height) * far);
    vfloat half_width = radius * distance / vsqrt(distance * distance - radius * radius);
    vmask lanes =
        vmask_of(bits) & vgreater(distance, 2 * radius) & vgreater(radius, 0) &
        vless(2 * half_width * (high - low) * distance, PI * l->radius * l->radius * v3_length(offset));
    v3 side = v3_scale(across, half_width / distance);
    l->position = v3_select(lanes, v3_sub(v3_along(l->position, axis, low), side), l->position);
    l->u = v3_select(lanes, v3_scale(axis, high - low), l->u);
    l->v = v3_select(lanes, v3_scale(side, 2), l->v);
    l->kind ^= vint_select(lanes, LUAR_EMITTER_SPHERE | LUAR_EMITTER_PARALLELOGRAM, 0);
    return vbits(lanes);
}

INLINE vmask face_any_capsules(emitters *l, v3 from, vmask lanes) {
    lanes &= vflagged(l->kind, LUAR_EMITTER_CAPSULE);
    if (!vany(lanes)) return lanes;
    emitters copy = *l; /* so that the caller's stays in registers */
    lanes = vmask_of(face_capsules(&copy, &from, vbits(lanes)));
    *l = copy;
    return lanes;
}

void sample_chosen_light(const luar_emitters *all, const light_choice *choice, const vfloat *chance,
                         const v3 *from, const sample2 *given, light_sample *in) {
    if (!vany(in->lanes &= vgreater(*chance, 0))) return;
    sample2 r = *given;
    /* Choosing among very many uses up the digits of r.a, so the last ones of r.b are added. */
    if (all->many.count > 256) r.a += r.b * 4096 - vfloor(r.a + r.b * 4096);
    emitters l;
    fetch_emitters(all, choice, in->lanes, &l);
    face_any_capsules(&l, *from, in->lanes);
    vmask proxies = vflagged(l.kind, LUAR_EMITTER_PROXY);
    l.color = v3_scale(v3_select(proxies, v3_all(1), l.color), 1 / *chance);
    sample_emitters(&l, *from, r, LUAR_EMITTER_POINT | LUAR_EMITTER_SPHERE | FLAT, in);
    in->pdf *= *chance;
    in->emitter = vint_select(proxies, emitter_identity(all, choice), LUAR_NONE);
}

void sample_light_bvh(const luar_emitters *all, const v3 *from, const sample2 *given, light_sample *in) {
    sample2 r = *given;
    light_choice choice = {.cluster = wide_int(LUAR_NONE)};
    choose_emitter(all, &(receiver){*from, v3_all(0)}, vbits(in->lanes), &r.a, &choice);
    vfloat chance = choice.cluster_chance * choice.inner_chance;
    sample_chosen_light(all, &choice, &chance, from, &r, in);
}

unsigned chosen_light_pdf(const luar_emitters *all, const light_choice *choice, const interaction *at,
                          const vfloat *length, unsigned lanes, vfloat *pdf) {
    emitters l;
    fetch_emitters(all, choice, vmask_of(lanes), &l);
    v3 from = v3_along(at->position, at->wo, *length);
    vmask faced = face_any_capsules(&l, from, vmask_of(lanes));
    v3 to = v3_sub(l.position, from), normal = v3_cross(l.u, l.v);
    vfloat distance =
        vany(faced) ? vselect(faced, v3_dot(to, normal) / v3_dot(at->wo, normal), *length) : *length;
    vfloat cosine, flat = distance * distance / projected_area(&l, v3_negate(at->wo), &cosine);
    *pdf = vselect(vflagged(l.kind, FLAT), flat, (0.5F / PI) / cap_of(&l, v3_dot(to, to)));
    return lanes & vbits(vflagged(l.kind, LUAR_EMITTER_PROXY));
}

INLINE vmask intersect_sphere(const emitters *l, v3 to, v3 direction, light_hit *hit) {
    vfloat square = vmax(v3_dot(to, to), 1e-30F), cap = cap_of(l, square), half_chord;
    hit->distance = sphere_distance(l, to, direction, cap, &half_chord);
    vmask lanes = vgreater(half_chord, 0);
    hit->radiance = sphere_radiance(l, to, square, lanes);
    hit->pdf = (0.5F / PI) / cap;
    return lanes;
}

/* Moller and Trumbore's test. */
INLINE vmask intersect_parallelogram(const emitters *l, v3 to, v3 direction, light_hit *hit) {
    vfloat cosine, projected = projected_area(l, direction, &cosine), inverse = 1 / projected;
    v3 across = v3_cross(direction, to);
    vfloat a = v3_dot(across, l->v) * inverse, b = -v3_dot(across, l->u) * inverse;
    hit->distance = -v3_dot(v3_cross(l->u, l->v), to) * inverse;
    hit->radiance = l->color;
    hit->pdf = hit->distance * hit->distance * inverse;
    return vgreater(projected, 0) & vgreater_equal(vmin(a, b), 0) & vless(vmax(a, b), 1);
}

unsigned intersect_light(const luar_emitter *emitter, const v3 *from, const v3 *direction, light_hit *hit) {
    emitters l = in_every_lane(emitter);
    v3 to = v3_sub(l.position, *from);
    return vbits(emitter->kind & LUAR_EMITTER_SPHERE ? intersect_sphere(&l, to, *direction, hit)
                                                     : intersect_parallelogram(&l, to, *direction, hit));
}
