/* The irradiance at a point is estimated from the photons whose rays cross a disc in its tangent plane, under
 * Epanechnikov's kernel. Counting rays and not hits keeps edges and corners from going dark, as in Havran and
 * others, "Ray Maps for Global Illumination" (2005). The BSDF is evaluated once, for their mean direction. */
#include "render/photons/gather.h"

#include "render/photons/irradiance_grid.h"

/* These are in radii of the disc. */
#define SEARCH_DISTANCE 1.5F  /* from the point to a photon's hit */
#define SHARING_DISTANCE 0.5F /* between points that use one estimate, as the samples of a pixel do */
#define REUSE_DISTANCE 0.15F  /* from the last estimate, within which it serves again */
#define PLANE_TOLERANCE 0.05F

#define MOST_BUMP_GAIN 4.0F /* of the shading normal's cosine over the true one's */

/* A highlight needs light from nearly one direction. The spread of the photons is 1 less the length of their
 * mean direction. The wider it is, the more photons it takes for that mean to hold still. */
#define WIDEST_SPREAD 0.02F
#define FEWEST_PHOTONS 3.0F
#define PHOTONS_PER_SPREAD 3000.0F
#define MOST_UNSURE_GAIN 4.0F /* over a Lambertian lobe of the same albedo */
#define DIFFUSE_SPREAD 0.25F  /* even light from a whole hemisphere has 1/3 */

/* The points of a vector that gather. */
typedef struct query {
    v3 position, normal;
    vint depth_left;
    vint options;
} query;

enum {
    TWO_SIDED = 1,   /* it takes light from behind too */
    DIRECTIONAL = 2, /* it needs the last two sums of an estimate */
    DELTA_ONLY = 4,  /* it has only specular lobes */
};

/* Sums over photons, each weighted by the kernel. */
typedef struct estimate {
    v3 irradiance;
    vfloat variance; /* summed over the colours */
    v3 wi;           /* times the mean of the colours */
    vfloat delta;    /* the mean of the colours, from delta photons alone */
} estimate;

/* The last estimate from a grid. Neighbouring vectors often hold samples of the same pixel. */
typedef struct last_estimate {
    query query;             /* the same in all lanes */
    vfloat light, direction; /* the first four sums of an estimate and the last four, in a lane each */
} last_estimate;

/* A disc touches at most two cells along each axis. Those along x are one run in the table, so that is four
 * runs. */
typedef struct runs {
    int32_t first[4], end[4];
} runs;

/* For a point that is the same in all lanes. False if the runs are all empty. */
INLINE bool find_runs(const luar_photon_grid *grid, v3 point, runs *found) {
    v3 corner = v3_add(v3_scale(point, 0.5F / grid->radius), v3_all(-0.5F));
    if (!vany(vless(v3_magnitude(corner), 0x1p30F))) return false;
    vuint cell = (vuint)vtruncate(vfloor(corner.x)) + (vuint)vtruncate(vfloor(corner.y)) * LUAR_CELL_Y +
                 (vuint)vtruncate(vfloor(corner.z)) * LUAR_CELL_Z;
    bool any = false;
#pragma GCC unroll 4
    for (uint32_t k = 0; k < 4; k++) {
        const uint32_t *starts =
            &grid->starts[(cell[0] + k % 2 * LUAR_CELL_Y + k / 2 * LUAR_CELL_Z) & grid->mask];
        found->first[k] = (int32_t)starts[0];
        found->end[k] = (int32_t)starts[2];
        any |= starts[0] < starts[2];
    }
    return any;
}

INLINE const float *row_of(const luar_photon_grid *grid, size_t offset) {
    return grid->fields + offset / sizeof(float) * grid->count;
}

INLINE v3 three_fields(const luar_photon_grid *grid, size_t offset, int32_t first) {
    const float *row = row_of(grid, offset) + first;
    return v3_of(vload(row), vload(row + grid->count), vload(row + 2 * grid->count));
}

/* The kernel's weight for a vector of photons, whose hits are at `offset` from the point. */
INLINE vfloat kernel_weight(const luar_photon_grid *grid, int32_t first, v3 offset, v3 wi, v3 normal,
                            bool two_sided) {
    vfloat height = v3_dot(offset, normal), cosine = v3_dot(wi, normal);
    v3 crossing = v3_along(offset, wi, -height / cosine);
    vmask counts = vgreater(two_sided ? vabs(cosine) : cosine, 0);
    /* A ray that stopped above the plane is extended, unless the point is behind the surface that it hit. */
    float tolerance = PLANE_TOLERANCE * grid->radius;
    vmask above = counts & vgreater(height, tolerance);
    if (vany(above))
        counts &= ~above |
                  vless(v3_dot(offset, three_fields(grid, offsetof(luar_photon, normal), first)), tolerance);
    return vselect(counts, 1 - v3_dot(crossing, crossing) * (1 / (grid->radius * grid->radius)), 0);
}

/* For a query that is the same in all lanes. Each lane of *sum takes some of the photons. False if there are
 * none. */
INLINE bool sum_photons(const luar_photon_grid *grid, const query *q, estimate *sum) {
    runs r;
    if (!find_runs(grid, q->position, &r)) return false;
    bool two_sided = q->options[0] & TWO_SIDED, directional = q->options[0] & DIRECTIONAL, found = false;
    float reach = SEARCH_DISTANCE * grid->radius, depth_limit = q->options[0] & DELTA_ONLY ? 0 : INFINITY;
    for (int k = 0; k < 4; k++) {
        for (int32_t i = r.first[k], end = r.end[k]; i < end; i += LANES) {
            v3 offset = v3_sub(three_fields(grid, offsetof(luar_photon, position), i), q->position);
            v3 wi = three_fields(grid, offsetof(luar_photon, wi), i);
            vfloat weight = kernel_weight(grid, i, offset, wi, q->normal, two_sided);
            vfloat depth = vload(row_of(grid, offsetof(luar_photon, depth)) + i);
            vmask near = vfirst(end - i) & vless(v3_dot(offset, offset), reach * reach) &
                         vgreater(weight, 0) & vless_equal(vabs(depth), vto_float(q->depth_left)) &
                         vless(depth, depth_limit);
            v3 power = v3_keep(near, v3_scale(three_fields(grid, offsetof(luar_photon, power), i), weight));
            sum->irradiance = v3_add(sum->irradiance, power);
            sum->variance += v3_dot(power, power);
            found |= vany(near);
            if (!directional) continue;
            sum->wi = v3_along(sum->wi, v3_keep(near, wi), v3_mean(power));
            sum->delta += vselect(vless(depth, 0), v3_mean(power), 0);
        }
    }
    return found;
}

/* The first four lanes of the result hold the sums across the lanes of x, y, z and w. That costs little more
 * than one sum. */
INLINE vfloat four_sums(v3 xyz, vfloat w) {
    vfloat four = pair_sums(pair_sums(xyz.x, xyz.y), pair_sums(xyz.z, w));
    for (int left = LANES / 4; left > 1; left /= 2) four = pair_sums(four, four);
    return four;
}

INLINE void add_to_lanes(v3 *xyz, vfloat *w, vmask lanes, vfloat four) {
    *xyz = v3_add(*xyz, v3_keep(lanes, v3_of(four[0], four[1], four[2])));
    *w += vselect(lanes, four[3], 0);
}

/* The lanes where two queries are alike, with positions so near. */
INLINE vmask are_alike(const query *a, const query *b, float distance) {
    v3 apart = v3_sub(a->position, b->position);
    return vless(v3_dot(apart, apart), distance * distance) & vgreater(v3_dot(a->normal, b->normal), 0.98F) &
           vint_equal(a->depth_left, b->depth_left) & vint_equal(a->options, b->options);
}

INLINE void estimate_at(const luar_photon_grid *grid, const query *q, last_estimate *last) {
    if (vany(are_alike(q, &last->query, REUSE_DISTANCE * grid->radius))) return;
    *last = (last_estimate){.query = *q};
    estimate sum = {0};
    if (!sum_photons(grid, q, &sum)) return;
    float scale = 2 / (PI * grid->radius * grid->radius);
    last->light = four_sums(sum.irradiance, sum.variance * scale) * scale;
    if (q->options[0] & DIRECTIONAL) last->direction = four_sums(sum.wi, sum.delta) * scale;
}

/* Points that lie close together share one estimate, at their centroid. */
static void gather_grid(const luar_photon_grid *grid, const query *q, vmask lanes, last_estimate *last,
                        estimate *total) {
    while (vany(lanes)) {
        int lane = first_lane(lanes);
        query one = {v3_lane(q->position, lane), v3_lane(q->normal, lane), wide_int(q->depth_left[lane]),
                     wide_int(q->options[lane])};
        vmask alike = (lanes & are_alike(q, &one, SHARING_DISTANCE * grid->radius)) | vmask_of(1U << lane);
        lanes &= ~alike;
        if (vcount(alike) > 1) {
            vfloat shift = four_sums(v3_keep(alike, v3_sub(q->position, one.position)), wide(0));
            one.position =
                v3_along(one.position, v3_of(shift[0], shift[1], shift[2]), 1 / (float)vcount(alike));
        }
        estimate_at(grid, &one, last);
        add_to_lanes(&total->irradiance, &total->variance, alike, last->light);
        add_to_lanes(&total->wi, &total->delta, alike, last->direction);
    }
}

/* The lanes where the direction of the light changes what is reflected of a given irradiance. */
INLINE vmask depends_on_direction(const surface *s) {
    vmask tilted = vless(v3_dot(s->shading_normal, s->at.normal), 1 - 1e-5F);
    return (tilted | has_flag(s, LUAR_LOBE_BITS & ~(1 << LUAR_LOBE_DIFFUSE))) &
           ~has_lobe(s, LUAR_LOBE_CUSTOM);
}

INLINE vfloat ramp(vfloat x, float from, float to) { return vclamp((x - from) * (1 / (to - from)), 0, 1); }

INLINE v3 front_albedo(const surface *s) { return v3_sub(bsdf_albedo(s), bsdf_back_albedo(s)); }

/* The BSDF times the cosine, of some lobes. */
static v3 evaluate(const chunk *c, const surface *s, v3 wi, lobe_classes classes) {
    light_sample light = {.wi = wi, .light = v3_all(1), .lanes = classes.specular | classes.other};
    vfloat pdf;
    if (vany(light.lanes)) bsdf_eval_surface(c, s, &classes, &light, &pdf);
    return v3_keep(light.lanes, light.light);
}

/* What is reflected of each unit of the estimate's irradiance. Where the direction is unsure, specular lobes
 * reflect nothing, and the peaks of the others are cut off. Where there is none, those reflect as Lambert's.
 */
static v3 directional_response(const chunk *c, const surface *s, const estimate *found,
                               lobe_classes classes) {
    vfloat mean = v3_mean(found->irradiance), length = vsqrt(vmax(v3_dot(found->wi, found->wi), 1e-36F));
    v3 wi = v3_scale(found->wi, 1 / length);
    vfloat count = v3_dot(found->irradiance, found->irradiance) / found->variance;
    vfloat spread = vmax(1 - length / mean, 0);
    vfloat clarity = ramp(spread, WIDEST_SPREAD, WIDEST_SPREAD / 2) *
                     ramp(count / (FEWEST_PHOTONS + PHOTONS_PER_SPREAD * spread), 0.5F, 1);
    vmask has_highlight = classes.specular & vgreater(clarity, 0) & vgreater(found->delta, 0);
    v3 other = evaluate(c, s, wi, (lobe_classes){no_lanes(), classes.other});
    v3 exact =
        v3_along(other, evaluate(c, s, wi, (lobe_classes){has_highlight, no_lanes()}), found->delta / mean);
    vfloat shading_cosine = v3_dot(s->shading_normal, wi);
    vfloat cosine = vmax(vabs(v3_dot(s->at.normal, wi)), vabs(shading_cosine) * (1 / MOST_BUMP_GAIN));
    v3 lambert = v3_scale(front_albedo(s), vmax(shading_cosine, 0) * (1 / PI));
    v3 rough = v3_mix(lambert, v3_min(other, v3_scale(lambert, MOST_UNSURE_GAIN)),
                      ramp(spread, DIFFUSE_SPREAD, DIFFUSE_SPREAD / 2));
    return v3_scale(v3_mix(rough, exact, clarity), 1 / vmax(cosine, 1e-6F));
}

INLINE v3 position_in_map(const luar_worker *w, const surface *s) {
    return v3_sub(s->at.position, v3_of_vec3(w->shared->photons->view.center));
}

static void gather_for_camera(luar_worker *w, const surface *s, const path_state *path, lobe_classes classes,
                              last_estimate last[LUAR_GRID_COUNT]) {
    const luar_photon_grid *grids = w->shared->photons->grids;
    vmask lanes = classes.other | classes.specular;
    vmask directional = w->shared->photons->ignores_directions ? no_lanes() : lanes & depends_on_direction(s);
    query q = {position_in_map(w, s), s->at.normal, w->job->depth - depth_of(path->flags),
               vint_select(classes.specular & bsdf_transmits(s), TWO_SIDED, 0) |
                   vint_select(directional, DIRECTIONAL, 0) | vint_select(classes.other, 0, DELTA_ONLY)};
    estimate found = {0};
    for (int i = 0; i < LUAR_GRID_COUNT; i++)
        if (grids[i].count > 0) gather_grid(&grids[i], &q, lanes, &last[i], &found);
    lanes &= vgreater(v3_mean(found.irradiance), 0);
    if (!vany(lanes)) return;
    v3 response = v3_scale(front_albedo(s), 1 / PI);
    if (vany(lanes & directional))
        response = v3_select(directional, directional_response(&w->chunk, s, &found, classes), response);
    response = v3_mul(response, path->throughput);
    add_radiance(w, path->slot, v3_mul(found.irradiance, response), lanes);
    /* A round's samples all see the same photons, so they cannot show this noise by differing. */
    vfloat variance = found.variance * v3_dot(response, response) * ((float)w->round_size / 3);
    FOR_EACH_BIT (lane, vbits(lanes)) w->variances[path->slot[lane] % WAVE] += variance[lane];
}

static void gather_for_diffused(luar_worker *w, const surface *s, const path_state *path, vmask lanes) {
    v3 position = position_in_map(w, s), irradiance = v3_all(0);
    vint depth_left = w->job->depth - depth_of(path->flags);
    read_irradiance_grid(&w->shared->photons->irradiance, &position, &s->at.normal, &depth_left, vbits(lanes),
                         &irradiance);
    v3 response = v3_scale(v3_mul(front_albedo(s), path->throughput), 1 / PI);
    add_radiance(w, path->slot, v3_mul(irradiance, response), lanes & vgreater(v3_largest(irradiance), 0));
}

/* A translucent surface shows the photons that land on its other side. */
static void gather_from_behind(luar_worker *w, const surface *s, const path_state *path, vmask lanes,
                               last_estimate last[LUAR_GRID_COUNT]) {
    const luar_photon_map *map = w->shared->photons;
    query q = {position_in_map(w, s), v3_negate(s->at.normal), w->job->depth - depth_of(path->flags),
               wide_int(0)};
    vmask diffused = lanes & is_diffused(path);
    estimate found = {0};
    if (vany(diffused))
        read_irradiance_grid(&map->irradiance, &q.position, &q.normal, &q.depth_left, vbits(diffused),
                             &found.irradiance);
    for (int i = 0; vany(lanes & ~diffused) && i < LUAR_GRID_COUNT; i++)
        if (map->grids[i].count > 0) gather_grid(&map->grids[i], &q, lanes & ~diffused, &last[i], &found);
    v3 response = v3_scale(v3_mul(bsdf_back_albedo(s), path->throughput), 1 / PI);
    add_radiance(w, path->slot, v3_mul(found.irradiance, response), lanes);
}

void gather_photons(luar_worker *w) {
    const luar_photon_map *map = w->shared->photons;
    if (map->irradiance.shells == 0) return; /* there are no photons */
    last_estimate last[LUAR_GRID_COUNT];
    for (int i = 0; i < LUAR_GRID_COUNT; i++) last[i].query = (query){0};
    for (int i = 0; i < w->chunk.vectors; i++) {
        const surface *s = &w->chunk.surfaces[i];
        const path_state *path = &w->shaded.paths[i];
        vmask diffused = is_diffused(path), other = bsdf_classes(s, false).other;
        if (vany(other & diffused)) gather_for_diffused(w, s, path, other & diffused);
        lobe_classes classes = {map->has_delta_photons ? bsdf_classes(s, true).specular & ~diffused
                                                       : no_lanes(),
                                other & ~diffused};
        if (vany(classes.other | classes.specular)) gather_for_camera(w, s, path, classes, last);
        vmask translucent = has_lobe(s, LUAR_LOBE_TRANSLUCENT);
        if (vany(translucent)) gather_from_behind(w, s, path, translucent, last);
    }
}
