#include "geometry/sphere_set.h"

#include "base/memory.h"
#include "base/stop.h"

enum { FEW_SPHERES = 1024 }; /* a BVH of so few costs next to nothing */

bool luar_sphere_set_finish(luar_sphere_set *set, luar_error *error) {
    if (set->count > LUAR_MAX_SPHERES)
        return luar_fail(error, "there may be %d spheres at most", LUAR_MAX_SPHERES);
    double least = INFINITY, greatest = 0;
    for (size_t i = 0; i < set->count; i++) {
        luar_sphere_data sphere = sphere_at(set, i);
        if (!luar_is_in_range(sphere.center))
            return luar_fail(error, "the centre of sphere %zu must be finite, and within %g of the origin",
                             i + 1, LUAR_MAX_COORDINATE);
        if (!(sphere.radius > 0 && sphere.radius <= LUAR_MAX_COORDINATE))
            return luar_fail(error, "the radius of sphere %zu must be positive, and %g at most", i + 1,
                             LUAR_MAX_COORDINATE);
        const float *color = set->colors ? set->colors[i] : NULL;
        if (color && !vec3_is_finite(vec3(color[0], color[1], color[2])))
            return luar_fail(error, "the colour of sphere %zu is not finite", i + 1);
        if (sphere.radius < least) least = sphere.radius;
        if (sphere.radius > greatest) greatest = sphere.radius;
    }
    set->least_radius = least, set->greatest_radius = greatest;
    luar_affine in_place = affine_identity();
    set->bounds = luar_sphere_set_bounds(set, &in_place);
    set->center = box_center(set->bounds);
    return true;
}

bool luar_sphere_set_needs_anchor(const luar_sphere_set *set, luar_vec3 origin) {
    double least = set->count <= FEW_SPHERES ? 0 : set->least_radius / LUAR_ANCHOR_SHARE;
    double gap = vec3_magnitude(vec3_sub(box_nearest(set->bounds, origin), origin));
    if (set->greatest_radius <= least || gap > LUAR_ANCHOR_SHARE * set->greatest_radius) return false;
    for (size_t i = 0; i < set->count; i++) {
        luar_sphere_data sphere = sphere_at(set, i);
        if (sphere.radius > least && luar_sphere_is_anchored(&sphere, origin)) return true;
    }
    return false;
}

static double radius_in_bvh(const luar_sphere_set *set, const luar_sphere_data *sphere) {
    return set->omits_anchored && luar_sphere_is_anchored(sphere, set->center) ? 0 : sphere->radius;
}

static bool build_bvh(luar_sphere_set *set, luar_effort effort, luar_error *error) {
    luar_bvh_item *items = luar_allocate(set->count, sizeof *items);
    if (!items) return luar_out_of_memory(error);
    for (uint32_t i = 0; i < set->count; i++) {
        luar_sphere_data sphere = sphere_at(set, i);
        items[i] = luar_bvh_item_of(
            box_around(vec3_sub(sphere.center, set->center), vec3_all(radius_in_bvh(set, &sphere))), i);
    }
    bool ok = luar_bvh_build(&set->bvh, items, set->count, 1, effort, error);
    luar_free(items);
    return ok;
}

bool luar_sphere_set_prepare(luar_sphere_set *set, luar_effort effort, luar_error *error) {
    if (set->leaves) return true;
    if (!set->bvh.nodes && !build_bvh(set, effort, error)) return false;
    set->leaves = luar_allocate(set->count, sizeof *set->leaves);
    if (!set->leaves) return luar_out_of_memory(error);
    for (size_t i = 0; i < set->count; i++) {
        luar_sphere_data sphere = sphere_at(set, set->bvh.order[i]);
        for (int axis = 0; axis < 3; axis++)
            set->leaves[i][axis] = (float)(sphere.center.axis[axis] - set->center.axis[axis]);
        set->leaves[i][3] = (float)radius_in_bvh(set, &sphere);
    }
    return true;
}

typedef struct query {
    const luar_sphere_set *set;
    luar_sphere_data sphere;
    uint32_t ignored;
} query;

static bool is_apart(void *context, uint32_t index) {
    const query *q = context;
    luar_sphere_data other = sphere_at(q->set, index);
    return index == q->ignored ||
           vec3_length(vec3_sub(q->sphere.center, other.center)) > other.radius + q->sphere.radius;
}

/* Whether a sphere touches any sphere but the ignored one. With a negative radius, it is a point that must be
 * that deep inside. */
static bool touches(const luar_sphere_set *set, luar_sphere_data sphere, uint32_t ignored) {
    luar_box box =
        box_around(vec3_sub(sphere.center, set->center), vec3_all(sphere.radius > 0 ? sphere.radius : 0));
    return !luar_bvh_query(&set->bvh, box, is_apart, &(query){set, sphere, ignored});
}

bool luar_sphere_set_find_overlaps(luar_sphere_set *set, luar_error *error) {
    if (set->overlaps) return true;
    bool *overlaps = luar_allocate(set->count, sizeof *overlaps);
    if (!overlaps) return luar_out_of_memory(error);
    for (size_t i = 0; i < set->count; i++) {
        if (i % 1024 == 0 && !luar_check_stop(error)) {
            luar_free(overlaps);
            return false;
        }
        uint32_t index = set->bvh.order[i]; /* neighbours in turn, whose nodes are still in the cache */
        overlaps[index] = touches(set, sphere_at(set, index), index);
        set->has_overlaps |= overlaps[index];
    }
    set->overlaps = overlaps;
    return true;
}

bool luar_sphere_set_hides(const luar_sphere_set *set, uint32_t index, luar_vec3 p, double depth) {
    return set->overlaps[index] && touches(set, (luar_sphere_data){p, -depth}, index);
}

bool luar_sphere_set_contains(const luar_sphere_set *set, luar_vec3 p) {
    return touches(set, (luar_sphere_data){p, 0}, UINT32_MAX);
}

static luar_sphere_data read_sphere(const void *set, size_t i) { return sphere_at(set, i); }

luar_box luar_sphere_set_bounds(const luar_sphere_set *set, const luar_affine *to) {
    return bound_spheres(set, set->count, read_sphere, to);
}

void luar_sphere_set_free(luar_sphere_set *set) {
    luar_free(set->centers.data);
    luar_free(set->radii.data);
    luar_free(set->spheres);
    luar_free(set->colors);
    luar_free(set->leaves);
    luar_free(set->overlaps);
    luar_bvh_free(&set->bvh);
    *set = (luar_sphere_set){0};
}
