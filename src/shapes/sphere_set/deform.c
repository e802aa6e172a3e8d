/* Moving spheres are bound by memory traffic. So a version reads its arrays where they lie, and its BVH has
 * several spheres in a leaf, which leaves a fifth as many nodes to refit. */
#include "shapes/sphere_set/deform.h"

#include "base/memory.h"
#include "base/workers.h"
#include "geometry/bvh/refit.h"
#include "math/lerp.h"

#include <string.h>

enum { SPHERES_A_JOB = 1 << 16, PREFETCH_DISTANCE = 64 };

/* The fourth lane is whatever follows. */
static inline luar_float4 load_center(const float *centers, size_t i) {
    luar_float4 center;
    memcpy(&center, centers + 3 * i, sizeof center);
    return center;
}

typedef struct measurement {
    const luar_sphere_set *set;
    luar_box *bounds; /* found by each job */
} measurement;

static bool bound_some(void *context, size_t index, int worker) {
    (void)worker;
    const measurement *job = context;
    const luar_sphere_set set = *job->set;
    size_t first = index * SPHERES_A_JOB,
           end = first + SPHERES_A_JOB < set.count ? first + SPHERES_A_JOB : set.count;
    luar_box bounds = box_empty();
    if (set.centers.type == LUAR_FLOAT && !set.radii.data) {
        luar_box4 box = EMPTY_BOX;
        for (size_t i = first; i < end; i++) {
            luar_float4 center = load_center(set.centers.data, i);
            box = box4_union(box, (luar_box4){center, center});
        }
        luar_vec3 reach = vec3_all(set.least_radius);
        bounds = (luar_box){vec3_sub(vec3(box.min[0], box.min[1], box.min[2]), reach),
                            vec3_add(vec3(box.max[0], box.max[1], box.max[2]), reach)};
    } else {
        for (size_t i = first; i < end; i++) {
            luar_sphere_data sphere = sphere_at(&set, i);
            bounds = box_union(bounds, box_around(sphere.center, vec3_all(sphere.radius)));
        }
    }
    job->bounds[index] = bounds;
    return true;
}

/* Does what luar_sphere_set_finish does, and leaves it to that to say what is wrong. */
static bool find_bounds(luar_sphere_set *set, int threads, luar_error *error) {
    size_t job_count = set->count / SPHERES_A_JOB + 1;
    measurement job = {set, luar_allocate(job_count, sizeof *job.bounds)};
    if (!job.bounds) return luar_out_of_memory(error);
    luar_run_jobs(bound_some, &job, job_count, threads);
    set->bounds = box_empty();
    for (size_t i = 0; i < job_count; i++) set->bounds = box_union(set->bounds, job.bounds[i]);
    set->center = box_center(set->bounds);
    luar_free(job.bounds);
    return (luar_is_in_range(set->bounds.min) && luar_is_in_range(set->bounds.max)) ||
           luar_sphere_set_finish(set, error);
}

static inline luar_float4 rounded_sphere(const luar_sphere_set *set, size_t i, bool has_floats) {
    typedef double double4 __attribute__((vector_size(sizeof(double[4]))));
    luar_vec3 p = has_floats ? vec3_all(0) : array_point(&set->centers, i);
    double4 exact = has_floats ? __builtin_convertvector(load_center(set->centers.data, i), double4)
                               : (double4){p.x, p.y, p.z};
    luar_float4 sphere =
        __builtin_convertvector(exact - (double4){set->center.x, set->center.y, set->center.z}, luar_float4);
    sphere[3] = (float)radius_at(set, i);
    return sphere;
}

static inline __attribute__((always_inline)) void gather_as(const luar_sphere_set set, bool has_floats,
                                                            size_t first) {
    size_t center_size = 3 * element_size(set.centers.type), radius_size = element_size(set.radii.type);
    for (size_t i = first; i < first + SPHERES_A_JOB && i < set.count; i++) {
        size_t later = set.bvh.order[i + PREFETCH_DISTANCE < set.count ? i + PREFETCH_DISTANCE : i];
        __builtin_prefetch((const char *)set.centers.data + later * center_size, 0, 2);
        if (set.radii.data) __builtin_prefetch((const char *)set.radii.data + later * radius_size, 0, 2);
        ((luar_float4 *)set.leaves)[i] = rounded_sphere(&set, set.bvh.order[i], has_floats);
    }
}

/* Puts spheres in the BVH's order. This is a pass of its own, so that many loads can be under way at once. */
static bool gather_some(void *context, size_t index, int worker) {
    (void)worker;
    const luar_sphere_set *set = context;
    if (set->centers.type == LUAR_FLOAT)
        gather_as(*set, true, index * SPHERES_A_JOB);
    else
        gather_as(*set, false, index * SPHERES_A_JOB);
    return true;
}

/* Takes the last sphere again in place of those that a leaf lacks, since its size would be guessed wrong. */
static void fit_leaves(const void *context, const luar_bvh_leaf *leaves, size_t count) {
    for (const luar_bvh_leaf *leaf = leaves; leaf < leaves + count; leaf++) {
        const luar_float4 *spheres = (const luar_float4 *)context + leaf->first;
        __builtin_prefetch(spheres + 4 * (size_t)PREFETCH_DISTANCE);
        luar_box4 box = EMPTY_BOX;
#pragma GCC unroll 8
        for (uint32_t i = 0; i < LUAR_BVH_MAX_LEAF; i++) {
            luar_float4 sphere = spheres[i < leaf->size ? i : leaf->size - 1];
            box = box4_union(box, (luar_box4){sphere - sphere[3], sphere + sphere[3]});
        }
        luar_fit_leaf(leaf, box);
    }
}

static bool refit_from(luar_sphere_set *set, const luar_bvh *from, int threads, luar_error *error) {
    luar_sphere_set ordered = *set;
    ordered.bvh.order = from->order;
    luar_run_jobs(gather_some, &ordered, set->count / SPHERES_A_JOB + 1, threads);
    return luar_bvh_refit(&set->bvh, from, fit_leaves, set->leaves, threads, error);
}

/* The BVH of a first version is not worth refitting: its leaves have one sphere each. */
static bool refit(luar_sphere_set *set, const luar_sphere_set *from, int threads, luar_error *error) {
    if (!find_bounds(set, threads, error)) return false;
    set->leaves = luar_allocate(set->count, sizeof *set->leaves);
    if (!set->leaves) return luar_out_of_memory(error);
    double price = luar_bvh_build_price(set->count) / 5; /* a Morton order is that much quicker */
    if (!from->spheres && !luar_bvh_is_wearing_out(&from->bvh, price)) {
        if (!refit_from(set, &from->bvh, threads, error)) return false;
        if (!luar_bvh_is_worn(&set->bvh, price)) return true;
        luar_bvh_free(&set->bvh);
    }
    return luar_bvh_link_points(&set->bvh, &set->centers, set->bounds, error) &&
           refit_from(set, &set->bvh, threads, error);
}

static luar_array shared(const luar_array *array) {
    luar_share(array->data);
    return *array;
}

static double *allocate_doubles(luar_array *array, size_t count) {
    *array = (luar_array){LUAR_DOUBLE, count, .data = luar_allocate(count, sizeof(double))};
    return array->data;
}

static bool keep_centers(luar_sphere_set *set, const luar_sphere_set *from) {
    if (!from->spheres) return set->centers = shared(&from->centers), true;
    luar_vec3 *centers = (luar_vec3 *)allocate_doubles(&set->centers, 3 * set->count);
    for (size_t i = 0; centers && i < set->count; i++) centers[i] = from->spheres[i].center;
    return centers;
}

static bool keep_radii(luar_sphere_set *set, const luar_sphere_set *from) {
    set->least_radius = from->least_radius;
    set->greatest_radius = from->greatest_radius;
    if (from->least_radius == from->greatest_radius) return true;
    if (!from->spheres) return set->radii = shared(&from->radii), true;
    double *radii = allocate_doubles(&set->radii, set->count);
    for (size_t i = 0; radii && i < set->count; i++) radii[i] = from->spheres[i].radius;
    return radii;
}

static void measure_radii(luar_sphere_set *set) {
    const luar_array radii = set->radii;
    double least = INFINITY, greatest = 0;
    for (size_t i = 0; i < radii.count; i++) {
        double radius = array_number(&radii, i);
        least = radius < least ? radius : least, greatest = radius > greatest ? radius : greatest;
    }
    set->least_radius = least, set->greatest_radius = greatest;
}

static void keep_spheres(luar_sphere_set *set, const luar_sphere_set *from) {
    float(*colors)[3] = set->colors;
    *set = *from;
    set->colors = colors;
    set->bvh = luar_bvh_share(&from->bvh);
    const void *blocks[] = {from->spheres, from->centers.data, from->radii.data, from->leaves,
                            from->overlaps};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) luar_share(blocks[i]);
}

bool luar_sphere_set_update(luar_sphere_set *set, const luar_sphere_set *from, int threads,
                            luar_error *error) {
    if (!set->colors) set->colors = luar_share(from->colors);
    bool has_radii = set->radii.data || set->least_radius > 0;
    if (!set->centers.data && !has_radii) return keep_spheres(set, from), true;
    set->count = from->count;
    set->greatest_radius = set->least_radius;
    if (set->radii.data) measure_radii(set);
    if ((!set->centers.data && !keep_centers(set, from)) || (!has_radii && !keep_radii(set, from)))
        return luar_out_of_memory(error);
    return refit(set, from, threads, error);
}

bool luar_sphere_set_interpolate(luar_sphere_set *set, const luar_sphere_set *from, const luar_sphere_set *to,
                                 double share, const bool *jumps, int threads, luar_error *error) {
    bool ok = true;
    set->colors = luar_lerp_floats(from->colors, to->colors, 3 * to->count, share, &ok);
    luar_vec3 *centers = (luar_vec3 *)allocate_doubles(&set->centers, 3 * to->count);
    double *radii = allocate_doubles(&set->radii, to->count);
    if (!ok || !centers || !radii) return luar_out_of_memory(error);
    for (size_t i = 0; i < to->count; i++) {
        luar_sphere_data a = sphere_at(from, i), b = jumps && jumps[i] ? a : sphere_at(to, i);
        centers[i] = vec3_along(a.center, vec3_sub(b.center, a.center), share);
        radii[i] = a.radius + (b.radius - a.radius) * share;
    }
    return luar_sphere_set_update(set, share < 0.5 && !from->spheres ? from : to, threads, error);
}
