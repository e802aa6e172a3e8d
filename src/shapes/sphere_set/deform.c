#include "shapes/sphere_set/deform.h"

#include "base/memory.h"
#include "base/workers.h"
#include "geometry/bvh/refit.h"
#include "math/blend.h"

#include <string.h>

enum {
    SPHERES_A_JOB = 1 << 15,
    BATCH = 512, /* spheres that are filled and then measured, while they are in the nearest cache */
    PREFETCH_DISTANCE = 48,
    STRIDE = sizeof(luar_sphere_data) / sizeof(double),
};

#define REBUILD_PRICE 0.5 /* in frames */

typedef struct extremes {
    luar_box bounds;
    double least_radius, greatest_radius;
} extremes;

static inline extremes widened(extremes e, luar_box bounds, double least, double greatest) {
    return (extremes){box_union(e.bounds, bounds), e.least_radius < least ? e.least_radius : least,
                      e.greatest_radius > greatest ? e.greatest_radius : greatest};
}

typedef struct filling {
    const luar_sphere_set *set;
    const luar_sphere_data *before; /* NULL if none of it is needed */
    luar_sphere_changes changes;
    extremes *found; /* by each job */
} filling;

static void fill_batch(const filling *job, size_t first, size_t count) {
    luar_sphere_data *spheres = job->set->spheres + first;
    luar_sphere_changes changes = job->changes;
    if (job->before) memcpy(spheres, job->before + first, count * sizeof *spheres);
    if (changes.centers) luar_array_widen(changes.centers, 3, first, count, spheres->center.axis, STRIDE);
    if (changes.radii) luar_array_widen(changes.radii, 1, first, count, &spheres->radius, STRIDE);
    for (size_t i = 0; changes.radius > 0 && i < count; i++) spheres[i].radius = changes.radius;
}

static bool fill_and_measure(void *context, size_t index, int worker) {
    (void)worker;
    const filling *job = context;
    size_t end =
        (index + 1) * SPHERES_A_JOB < job->set->count ? (index + 1) * SPHERES_A_JOB : job->set->count;
    extremes found = {box_empty(), INFINITY, 0};
    for (size_t first = index * SPHERES_A_JOB; first < end; first += BATCH) {
        size_t count = end - first < BATCH ? end - first : BATCH;
        fill_batch(job, first, count);
        const luar_sphere_data *spheres = job->set->spheres + first;
        for (const luar_sphere_data *s = spheres; s < spheres + count; s++)
            found = widened(found, box_around(s->center, vec3_all(s->radius)), s->radius, s->radius);
    }
    job->found[index] = found;
    return true;
}

/* Does what luar_sphere_set_finish does, and leaves it to that to say what is wrong. */
static bool fill_spheres(luar_sphere_set *set, filling job, int threads, luar_error *error) {
    size_t job_count = set->count / SPHERES_A_JOB + 1;
    job.found = luar_allocate(job_count, sizeof *job.found);
    if (!job.found) return luar_out_of_memory(error);
    luar_run_jobs(fill_and_measure, &job, job_count, threads);
    extremes all = job.found[0];
    for (const extremes *e = job.found + 1; e < job.found + job_count; e++)
        all = widened(all, e->bounds, e->least_radius, e->greatest_radius);
    luar_free(job.found);
    if (!luar_is_in_range(all.bounds.min) || !luar_is_in_range(all.bounds.max))
        return luar_sphere_set_finish(set, error);
    set->bounds = all.bounds;
    set->center = box_center(all.bounds);
    set->least_radius = all.least_radius;
    set->greatest_radius = all.greatest_radius;
    return true;
}

static void fit_leaves(const void *context, const luar_bvh_leaf *leaves, size_t count) {
    typedef double double4 __attribute__((vector_size(sizeof(luar_sphere_data)), may_alias));
    const luar_sphere_set *set = context;
    const double4 *spheres = (const double4 *)set->spheres,
                  center = {set->center.x, set->center.y, set->center.z};
    const uint32_t *order = set->bvh.order;
    luar_float4 *rounded = (luar_float4 *)set->leaves;
    for (size_t i = 0; i < count; i++) {
        if (i + PREFETCH_DISTANCE < count)
            __builtin_prefetch(&spheres[order[leaves[i + PREFETCH_DISTANCE].first]]);
        luar_float4 sphere = __builtin_convertvector(spheres[order[leaves[i].first]] - center, luar_float4);
        rounded[leaves[i].first] = sphere;
        luar_fit_leaf(&leaves[i], (luar_box4){sphere - sphere[3], sphere + sphere[3]});
    }
}

static bool refit(luar_sphere_set *set, luar_sphere_set *from, luar_effort effort, luar_error *error) {
    if (!luar_sphere_set_prepare(from, effort, error)) return false;
    set->leaves = luar_allocate(set->count, sizeof *set->leaves);
    if (!set->leaves) return luar_out_of_memory(error);
    if (!luar_bvh_refit(&set->bvh, &from->bvh, fit_leaves, set, effort.threads, error)) return false;
    if (!luar_bvh_is_worn(&set->bvh, REBUILD_PRICE)) return true;
    luar_bvh_free(&set->bvh);
    return luar_bvh_link_points(&set->bvh, set->spheres->center.axis, STRIDE, set->count, set->bounds,
                                error) &&
           luar_bvh_refit(&set->bvh, &set->bvh, fit_leaves, set, effort.threads, error);
}

static void keep_spheres(luar_sphere_set *set, const luar_sphere_set *from) {
    float(*colors)[3] = set->colors;
    *set = *from;
    set->colors = colors;
    set->spheres = luar_share(from->spheres);
    set->bvh = luar_bvh_share(&from->bvh);
    set->leaves = luar_share(from->leaves);
    set->overlaps = luar_share(from->overlaps);
}

bool luar_sphere_set_update(luar_sphere_set *set, luar_sphere_set *from, luar_sphere_changes changes,
                            luar_effort effort, luar_error *error) {
    if (!set->colors) set->colors = luar_share(from->colors);
    bool has_radii = changes.radii || changes.radius > 0;
    if (!changes.centers && !has_radii) return keep_spheres(set, from), true;
    if (!has_radii && from->least_radius == from->greatest_radius) changes.radius = from->least_radius;
    bool is_all_new = changes.centers && (changes.radii || changes.radius > 0);
    set->count = from->count;
    set->spheres = luar_allocate(set->count, sizeof *set->spheres);
    if (!set->spheres) return luar_out_of_memory(error);
    return fill_spheres(set, (filling){set, is_all_new ? NULL : from->spheres, .changes = changes},
                        effort.threads, error) &&
           refit(set, from, effort, error);
}

bool luar_sphere_set_blend(luar_sphere_set *set, luar_sphere_set *from, luar_sphere_set *to, double share,
                           luar_effort effort, luar_error *error) {
    luar_sphere_set *nearer = share < 0.5 ? from : to;
    bool ok = true;
    set->count = to->count;
    set->spheres = luar_blend_doubles(from->spheres, to->spheres, STRIDE * set->count, share, &ok);
    set->colors = luar_blend_floats(from->colors, to->colors, 3 * set->count, share, &ok);
    if (!ok) return luar_out_of_memory(error);
    if (!set->colors) set->colors = luar_share(nearer->colors);
    return fill_spheres(set, (filling){.set = set}, effort.threads, error) &&
           refit(set, nearer, effort, error);
}
