#include "render/photons/gather.h"

#include "render/photons/photon_map.h"

typedef struct estimate {
    v3 irradiance;
    vfloat variance; /* of its mean colour */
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

INLINE v3 three_fields(const luar_photon_grid *grid, size_t offset, int32_t first) {
    const float *row = grid->fields + offset / sizeof(float) * grid->count + first;
    return v3_of(vload(row), vload(row + grid->count), vload(row + 2 * grid->count));
}

/* One point at a time, against a vector of photons at a time, under Epanechnikov's kernel. */
static void gather_grid(const luar_photon_grid *grid, const interaction *at, vint depth, vmask lanes,
                        int most_depth, estimate *total) {
    if (grid->count == 0 || !vany(lanes)) return;
    runs r;
    float per_area = 1 / (grid->radius * grid->radius), scale = 2 / PI * per_area;
    for (vmask rest = find_runs(grid, at->position, lanes, &r); vany(rest);) {
        int lane = first_lane(rest);
        v3 p = v3_of(at->position.x[lane], at->position.y[lane], at->position.z[lane]);
        v3 normal = v3_of(at->normal.x[lane], at->normal.y[lane], at->normal.z[lane]);
        float bounces_left = (float)(most_depth - depth[lane]);
        /* The samples of a pixel land so close together that one estimate serves them. */
        v3 apart = v3_sub(at->position, p);
        vmask alike = rest & vless(v3_dot(apart, apart) * per_area, 0.05F) &
                      vgreater(v3_dot(at->normal, normal), 0.95F) & vint_equal(depth, depth[lane]);
        alike |= vmask_of(1U << lane);
        rest &= ~alike;
        estimate sum = {0};
        for (int k = 0; k < 4; k++) {
            for (int32_t i = r.first[k][lane], end = r.end[k][lane]; i < end; i += LANES) {
                v3 offset = v3_sub(three_fields(grid, offsetof(luar_photon, position), i), p);
                vfloat weight = 1 - v3_dot(offset, offset) * per_area;
                vmask near =
                    vfirst(end - i) & vgreater(weight, 0) &
                    vgreater(v3_dot(three_fields(grid, offsetof(luar_photon, normal), i), normal), 0.3F) &
                    vless(three_fields(grid, offsetof(luar_photon, bounces), i).x, bounces_left);
                v3 power =
                    v3_keep(near, v3_scale(three_fields(grid, offsetof(luar_photon, power), i), weight));
                sum = (estimate){v3_add(sum.irradiance, power), sum.variance + v3_dot(power, power)};
            }
        }
        /* Four sums across the lanes, for the price of one. */
        vfloat four = pair_sums(pair_sums(sum.irradiance.x, sum.irradiance.y),
                                pair_sums(sum.irradiance.z, sum.variance));
        for (int left = LANES / 4; left > 1; left /= 2) four = pair_sums(four, four);
        four *= scale;
        total->irradiance = v3_add(total->irradiance, v3_keep(alike, v3_of(four[0], four[1], four[2])));
        total->variance += vselect(alike, four[3] * scale, 0);
    }
}

void gather_photons(luar_worker *w, const surface *s, const path_state *path) {
    const luar_photon_grid *grids = w->shared->photons->grids;
    vmask lanes = bsdf_classes(s, false).other, diffused = is_diffused(path);
    estimate found = {0};
    for (int name = 0; name < LUAR_GRID_COUNT; name++)
        gather_grid(&grids[name], &s->at, depth_of(path->flags),
                    name > LUAR_FEW ? lanes : lanes & (name == LUAR_FEW ? diffused : ~diffused),
                    w->job->depth, &found);
    lanes &= vgreater(found.variance, 0);
    if (!vany(lanes)) return;
    v3 reflectance = v3_scale(v3_mul(bsdf_albedo(s), path->throughput), 1 / PI);
    add_radiance(w, path->slot, v3_mul(found.irradiance, reflectance), lanes);
    /* A round's samples all see the same photons, so they cannot show this noise by differing. */
    vfloat variance = found.variance * v3_dot(reflectance, reflectance) * ((float)w->round_size / 3);
    FOR_EACH_BIT (lane, vbits(lanes & ~diffused)) w->variances[path->slot[lane] % WAVE] += variance[lane];
}
