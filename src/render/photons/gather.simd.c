/* The irradiance at a point is estimated from the photons whose rays cross a disc in its tangent plane, under
 * Epanechnikov's kernel. Counting rays and not hits keeps edges and corners from going dark, as in Havran and
 * others, "Ray Maps for Global Illumination" (2005). The BSDF is evaluated once, for their mean direction. */
#include "render/photons/gather.h"

#include "render/photons/irradiance_grid.h"

/* These are in radii of the disc. */
#define SEARCH_DISTANCE 1.5F  /* from the point to a photon's hit */
#define SHARING_DISTANCE 0.3F /* between points that use one estimate, as the samples of a pixel do */
#define PLANE_TOLERANCE 0.05F

#define MOST_BUMP_GAIN 4.0F /* of the shading normal's cosine over the true one's */

/* A highlight needs enough photons, from nearly one direction. It fades out between these counts, and between
 * these lengths of the mean of their directions. */
#define FEW_PHOTONS 6.0F
#define ENOUGH_PHOTONS 12.0F
#define SPREAD_LENGTH 0.98F
#define PARALLEL_LENGTH 0.995F

/* The points of a vector that gather. */
typedef struct query {
    const interaction *at;
    vint depth_left;
    vmask two_sided;  /* these take light from behind too */
    bool directional; /* whether the last two sums of an estimate are needed */
} query;

/* Sums over photons, each weighted by the kernel. */
typedef struct estimate {
    v3 irradiance;
    vfloat variance; /* summed over the colours */
    v3 wi;           /* times the mean of the colours */
    vfloat delta;    /* the mean of the colours, from delta photons alone */
} estimate;

/* A disc touches at most two cells along each axis. Those along x are one run in the table, so that is four
 * runs. */
typedef struct runs {
    vint first[4], end[4];
} runs;

INLINE vmask find_runs(const luar_photon_grid *grid, v3 position, vmask lanes, runs *found) {
    v3 corner = v3_keep(lanes, v3_add(v3_scale(position, 0.5F / grid->radius), v3_all(-0.5F)));
    lanes &= vless(v3_magnitude(corner), 0x1p30F);
    vuint cell = (vuint)vtruncate(vfloor(corner.x)) + (vuint)vtruncate(vfloor(corner.y)) * LUAR_CELL_Y +
                 (vuint)vtruncate(vfloor(corner.z)) * LUAR_CELL_Z;
    vmask any = no_lanes();
    for (uint32_t k = 0; k < 4; k++) {
        vrecord starts = vfetch(grid->starts, sizeof *grid->starts,
                                (vint)((cell + (k % 2 * LUAR_CELL_Y + k / 2 * LUAR_CELL_Z)) & grid->mask));
        found->first[k] = (vint)starts.x;
        found->end[k] = (vint)starts.z;
        any |= vint_less(found->first[k], found->end[k]);
    }
    return lanes & any;
}

INLINE const float *row_of(const luar_photon_grid *grid, size_t offset) {
    return grid->fields + offset / sizeof(float) * grid->count;
}

INLINE v3 three_fields(const luar_photon_grid *grid, size_t offset, int32_t first) {
    const float *row = row_of(grid, offset) + first;
    return v3_of(vload(row), vload(row + grid->count), vload(row + 2 * grid->count));
}

INLINE v3 lane_of(v3 v, int lane) { return v3_of(v.x[lane], v.y[lane], v.z[lane]); }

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

/* For the point in one lane. Each lane of *sum takes some of the photons. False if there are none. */
INLINE bool sum_photons(const luar_photon_grid *grid, const runs *r, const query *q, int lane,
                        estimate *sum) {
    v3 p = lane_of(q->at->position, lane), normal = lane_of(q->at->normal, lane);
    bool two_sided = vbits(q->two_sided) >> lane & 1, found = false;
    float reach = SEARCH_DISTANCE * grid->radius, depth_left = (float)q->depth_left[lane];
    for (int k = 0; k < 4; k++) {
        for (int32_t i = r->first[k][lane], end = r->end[k][lane]; i < end; i += LANES) {
            v3 offset = v3_sub(three_fields(grid, offsetof(luar_photon, position), i), p);
            v3 wi = three_fields(grid, offsetof(luar_photon, wi), i);
            vfloat weight = kernel_weight(grid, i, offset, wi, normal, two_sided);
            vfloat depth = vload(row_of(grid, offsetof(luar_photon, depth)) + i);
            vmask near = vfirst(end - i) & vless(v3_dot(offset, offset), reach * reach) &
                         vgreater(weight, 0) & vless_equal(vabs(depth), depth_left);
            v3 power = v3_keep(near, v3_scale(three_fields(grid, offsetof(luar_photon, power), i), weight));
            sum->irradiance = v3_add(sum->irradiance, power);
            sum->variance += v3_dot(power, power);
            found |= vany(near);
            if (!q->directional) continue;
            sum->wi = v3_along(sum->wi, v3_keep(near, wi), v3_mean(power));
            sum->delta += vselect(vless(depth, 0), v3_mean(power), 0);
        }
    }
    return found;
}

/* Adds the sums across the lanes of `xyz` and `w`, times `scale`, to some lanes of the totals. Four sums cost
 * little more than one. */
INLINE void add_lane_sums(v3 *xyz_total, vfloat *w_total, vmask lanes, v3 xyz, vfloat w, float scale) {
    vfloat four = pair_sums(pair_sums(xyz.x, xyz.y), pair_sums(xyz.z, w));
    for (int left = LANES / 4; left > 1; left /= 2) four = pair_sums(four, four);
    *xyz_total = v3_along(*xyz_total, v3_of(four[0], four[1], four[2]), vselect(lanes, scale, 0));
    *w_total += vselect(lanes, four[3] * scale, 0);
}

/* One point at a time, against a vector of photons at a time. */
static void gather_grid(const luar_photon_grid *grid, const query *q, vmask lanes, estimate *total) {
    runs r;
    const interaction *at = q->at;
    float per_area = 1 / (grid->radius * grid->radius), scale = 2 / PI * per_area;
    for (vmask rest = find_runs(grid, at->position, lanes, &r); vany(rest);) {
        int lane = first_lane(rest);
        v3 apart = v3_sub(at->position, lane_of(at->position, lane));
        vmask alike = rest & vless(v3_dot(apart, apart) * per_area, SHARING_DISTANCE * SHARING_DISTANCE) &
                      vgreater(v3_dot(at->normal, lane_of(at->normal, lane)), 0.98F) &
                      vint_equal(q->depth_left, q->depth_left[lane]) &
                      (vbits(q->two_sided) >> lane & 1 ? q->two_sided : ~q->two_sided);
        alike |= vmask_of(1U << lane);
        rest &= ~alike;
        estimate sum = {0};
        if (!sum_photons(grid, &r, q, lane, &sum)) continue;
        add_lane_sums(&total->irradiance, &total->variance, alike, sum.irradiance, sum.variance * scale,
                      scale);
        if (q->directional) add_lane_sums(&total->wi, &total->delta, alike, sum.wi, sum.delta, scale);
    }
}

/* The lanes where the direction of the light changes what is reflected of a given irradiance. */
INLINE vmask depends_on_direction(const surface *s) {
    vmask tilted = vless(v3_dot(s->shading_normal, s->at.normal), 1 - 1e-5F);
    return (tilted | has_flag(s, LUAR_LOBE_BITS & ~(1 << LUAR_LOBE_DIFFUSE))) &
           ~has_lobe(s, LUAR_LOBE_CUSTOM);
}

INLINE vfloat ramp(vfloat x, float from, float to) { return vclamp((x - from) * (1 / (to - from)), 0, 1); }

/* The BSDF times the cosine, of some lobes. */
static v3 evaluate(const chunk *c, const surface *s, v3 wi, lobe_classes classes) {
    light_sample light = {.wi = wi, .light = v3_all(1), .lanes = classes.specular | classes.other};
    vfloat pdf;
    if (vany(light.lanes)) bsdf_eval_surface(c, s, &classes, &light, &pdf);
    return v3_keep(light.lanes, light.light);
}

/* What is reflected of each unit of the estimate's irradiance. Without a clear direction, lobes that are not
 * specular reflect as Lambert's would, and specular ones reflect nothing. */
static v3 directional_response(const chunk *c, const surface *s, const estimate *found,
                               lobe_classes classes) {
    vfloat mean = v3_mean(found->irradiance), length = vsqrt(vmax(v3_dot(found->wi, found->wi), 1e-36F));
    v3 wi = v3_scale(found->wi, 1 / length);
    vfloat count = v3_dot(found->irradiance, found->irradiance) / found->variance;
    vfloat clarity =
        ramp(length / mean, SPREAD_LENGTH, PARALLEL_LENGTH) * ramp(count, FEW_PHOTONS, ENOUGH_PHOTONS);
    vmask clear = vgreater(clarity, 0);
    v3 exact = v3_along(
        evaluate(c, s, wi, (lobe_classes){no_lanes(), classes.other & clear}),
        evaluate(c, s, wi, (lobe_classes){classes.specular & clear & vgreater(found->delta, 0), no_lanes()}),
        found->delta / mean);
    vfloat shading_cosine = v3_dot(s->shading_normal, wi);
    vfloat cosine = vmax(vabs(v3_dot(s->at.normal, wi)), vabs(shading_cosine) * (1 / MOST_BUMP_GAIN));
    v3 lambert = v3_scale(bsdf_albedo(s), vmax(shading_cosine, 0) * (1 / PI));
    return v3_scale(v3_mix(lambert, exact, clarity), 1 / vmax(cosine, 1e-6F));
}

static void gather_for_camera(luar_worker *w, const surface *s, const path_state *path,
                              lobe_classes classes) {
    const luar_photon_grid *grids = w->shared->photons->grids;
    vmask lanes = classes.other | classes.specular, directional = lanes & depends_on_direction(s);
    query q = {&s->at, w->job->depth - depth_of(path->flags), classes.specular & bsdf_transmits(s),
               vany(directional)};
    estimate found = {0};
    for (const luar_photon_grid *grid = grids; grid < grids + LUAR_GRID_COUNT; grid++)
        if (grid->count > 0) gather_grid(grid, &q, lanes, &found);
    lanes &= vgreater(v3_mean(found.irradiance), 0);
    if (!vany(lanes)) return;
    v3 response = v3_scale(bsdf_albedo(s), 1 / PI);
    if (vany(lanes & directional))
        response = v3_select(directional, directional_response(&w->chunk, s, &found, classes), response);
    response = v3_mul(response, path->throughput);
    add_radiance(w, path->slot, v3_mul(found.irradiance, response), lanes);
    /* A round's samples all see the same photons, so they cannot show this noise by differing. */
    vfloat variance = found.variance * v3_dot(response, response) * ((float)w->round_size / 3);
    FOR_EACH_BIT (lane, vbits(lanes)) w->variances[path->slot[lane] % WAVE] += variance[lane];
}

static void gather_for_diffused(luar_worker *w, const surface *s, const path_state *path, vmask lanes) {
    v3 irradiance = v3_all(0);
    vint depth_left = w->job->depth - depth_of(path->flags);
    read_irradiance_grid(&w->shared->photons->irradiance, &s->at, &depth_left, vbits(lanes), &irradiance);
    v3 response = v3_scale(v3_mul(bsdf_albedo(s), path->throughput), 1 / PI);
    add_radiance(w, path->slot, v3_mul(irradiance, response), lanes & vgreater(v3_largest(irradiance), 0));
}

void gather_photons(luar_worker *w, const surface *s, const path_state *path) {
    const luar_photon_map *map = w->shared->photons;
    if (map->irradiance.shells == 0) return; /* there are no photons */
    vmask diffused = is_diffused(path);
    lobe_classes classes = {bsdf_classes(s, true).specular, bsdf_classes(s, false).other};
    if (vany(classes.other & diffused)) gather_for_diffused(w, s, path, classes.other & diffused);
    classes = (lobe_classes){map->has_delta_photons ? classes.specular & ~diffused : no_lanes(),
                             classes.other & ~diffused};
    if (vany(classes.other | classes.specular)) gather_for_camera(w, s, path, classes);
}
