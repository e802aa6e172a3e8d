/* Puts every sampler to the chi-square test. It is built once for each instruction set. */
#include "chi_square.h"
#include "shading/lights/equal_area.h"
#include "shading/lights/light_sampling.h"
#include "shading/lights/sky.h"

static drawn draw_cosine(void *unused, sample2 r) {
    (void)unused;
    v3 direction = sample_cosine(r);
    return (drawn){direction, direction.z / PI, ~no_lanes()};
}

/* A disc that is evenly covered lifts to a hemisphere that is covered by the cosine. */
static drawn draw_disc(void *unused, sample2 r) {
    (void)unused;
    v3 point = sample_disc(r);
    point.z = vsqrt(vmax(1 - v3_dot(point, point), 0));
    return (drawn){point, point.z / PI, ~no_lanes()};
}

static vfloat cosine_density(void *unused, v3 direction) {
    (void)unused;
    return vmax(direction.z, 0) / PI;
}

static drawn draw_cap(void *depth, sample2 r) {
    return (drawn){sample_cap(r, wide(*(float *)depth)), wide(1 / (2 * PI * *(float *)depth)), ~no_lanes()};
}

static vfloat cap_density(void *depth, v3 direction) {
    return vselect(vgreater(direction.z, 1 - *(float *)depth), 1 / (2 * PI * *(float *)depth), 0);
}

static drawn draw_sun(void *sun, sample2 r) {
    light_sample in = {.lanes = ~no_lanes()};
    sample_light(sun, &(v3){0}, &r, &in);
    return (drawn){in.wi, in.pdf, in.lanes};
}

static vfloat sun_density(void *subject, v3 direction) {
    luar_emitter *sun = subject;
    return cap_density(&sun->radius, v3_of(0, 0, v3_dot(direction, v3_from(sun->u))));
}

static drawn draw_lamps(void *emitters, sample2 r) {
    light_sample in = {.lanes = ~no_lanes()};
    sample_light_bvh(emitters, &(v3){0}, &r, &in);
    return (drawn){in.wi, in.pdf, in.lanes};
}

/* The lanes where a ray from the origin meets the lamp. Only a flat one's density needs the distance. */
static vmask meets(const luar_emitter *emitter, v3 direction, vfloat *distance) {
    v3 p = v3_from(emitter->position), u = v3_from(emitter->u), v = v3_from(emitter->v);
    if (emitter->kind & LUAR_EMITTER_SPHERE) {
        *distance = wide(1);
        vfloat clearance = v3_dot(p, p) - emitter->radius * emitter->radius;
        return vless(clearance, 0) | vgreater(v3_dot(p, direction), vsqrt(clearance));
    }
    vfloat slant = v3_dot(direction, v3_cross(u, v)); /* Cramer's rule */
    vfloat a = v3_dot(direction, v3_cross(v, p)) / slant, b = v3_dot(direction, v3_cross(p, u)) / slant;
    *distance = v3_dot(p, v3_cross(u, v)) / slant;
    return vgreater(vmin(vmin(a, b), *distance), 0) &
           vless(emitter->kind & LUAR_EMITTER_TRIANGLE ? a + b : vmax(a, b), 1);
}

static vfloat lamps_density(void *subject, v3 direction) {
    const luar_emitters *emitters = subject;
    static surface s;
    vfloat sum = wide(0), pdf;
    for (int i = 0; i < (int)emitters->many.count; i++) {
        vmask lanes = meets(&emitters->many.items[i], direction, &s.at.distance);
        if (!vany(lanes)) continue;
        s.at.position = v3_scale(direction, s.at.distance);
        s.at.wo = v3_negate(direction);
        light_choice choice = {.emitter = wide_int(i), .instance = wide_int(LUAR_NONE)};
        find_chances(emitters, &(receiver){0}, vbits(lanes), &choice);
        chosen_light_pdf(emitters, &choice, &s.at, &s.at.distance, vbits(lanes), &pdf);
        sum += vselect(lanes, pdf * choice.cluster_chance * choice.inner_chance, 0);
    }
    return sum;
}

static void test_many(const char *name, const luar_emitter *list, size_t count) {
    luar_emitters emitters = {0};
    bool ok = true;
    for (size_t i = 0; i < count; i++) ok = ok && LUAR_PUSH(emitters.many, list[i]);
    if (ok && luar_emitters_finish(&emitters, 0, NULL))
        test(name, (distribution){&emitters, draw_lamps, lamps_density});
    luar_emitters_free(&emitters);
}

static void test_lamps(void) {
    luar_emitter sun = {.kind = LUAR_EMITTER_SUN, .color = {1, 1, 1}, .radius = 0.3F, .u = {0.6F, 0.8F, 0}};
    test("a sun", (distribution){&sun, draw_sun, sun_density});
    /* From the origin, none of the first five hides another. */
    static const luar_emitter emitters[] = {
        {{2, 0, 0.3F}, LUAR_EMITTER_SPHERE, {1, 2, 3}, .radius = 1.2F},
        {{-1, 1.5F, -1},
         LUAR_EMITTER_PARALLELOGRAM | LUAR_EMITTER_ONE_SIDED,
         {4, 4, 4},
         .u = {2, 0, 0},
         .v = {0.2F, 0.3F, 2}},
        {{-1.2F, -1, -1}, LUAR_EMITTER_TRIANGLE, {9, 1, 1}, .u = {0, 2, 0.3F}, .v = {-0.2F, 0.5F, 2}},
        {{0, -3, 0}, LUAR_EMITTER_SPHERE, {5, 5, 5}, .radius = 1.5F},
        {{-1, -1, 3}, LUAR_EMITTER_PARALLELOGRAM, {2, 2, 2}, .u = {2, 0, 0}, .v = {0, 2, 0}},
        {{1, 0, 0}, LUAR_EMITTER_SPHERE, {1, 1, 1}, .radius = 2},
    };
    test_many("a sphere", &emitters[0], 1);
    test_many("a parallelogram", &emitters[1], 1);
    test_many("a triangle", &emitters[2], 1);
    test_many("a sphere from within", &emitters[5], 1);
    test_many("a tree of lamps", emitters, 5);
}

static drawn draw_sky(void *sky, sample2 r) {
    light_sample in;
    sample_sky(sky, &r, &in, 1);
    return (drawn){in.wi, in.pdf, ~no_lanes()};
}

static vfloat mapped_density(void *sky, v3 direction) {
    vfloat pdf;
    sky_pdf(sky, &direction, &pdf);
    return pdf;
}

/* Weighs the tree's cells unevenly, at coarse and fine scales, or by their patches, of which some have a
 * patch in turn. Gives its whole weight. */
static float weigh(luar_sky_map *map, int root, int node, int depth) {
    int cell = node - (depth == 0 ? LUAR_SKY_NODES : LUAR_PATCH_NODES);
    if (cell >= 0 && depth < 2 && cell % 300 == 7) {
        int patch = map->patches[4 * root + node - 1] =
            LUAR_SKY_NODES + map->patch_count++ * LUAR_PATCH_NODES;
        return weigh(map, patch, 0, depth + 1) / LUAR_PATCH_CELLS;
    }
    if (cell >= 0) return (float)(1 + cell % 3 + (cell >> 9) % 7);
    float sum = 0;
    for (int i = 0; i < 4; i++) sum += map->nodes[root + node][i] = weigh(map, root, 4 * node + 1 + i, depth);
    return sum;
}

int main(void) {
    test("the cosine", (distribution){NULL, draw_cosine, cosine_density});
    test("a disc", (distribution){NULL, draw_disc, cosine_density});
    test("a cap", (distribution){&(float){0.3F}, draw_cap, cap_density});
    test("the whole sphere", (distribution){&(float){2}, draw_cap, cap_density});
    test_lamps();
    enum { NODES = LUAR_SKY_NODES + 512 * LUAR_PATCH_NODES };
    static float nodes[NODES][4];
    static int32_t patches[4 * NODES];
    luar_sky_map map = {nodes, patches, 0};
    luar_sky sky = {.map = &map, .total = weigh(&map, 0, 0, 0)};
    test("a sky", (distribution){&sky, draw_sky, mapped_density});
    return 0;
}
