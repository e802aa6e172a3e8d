#include "geometry/cloud.h"

#include "base/memory.h"

bool luar_cloud_finish(luar_cloud *cloud, luar_error *error) {
    if (cloud->count > LUAR_MAX_BALLS)
        return luar_fail(error, "there may be %d spheres at most", LUAR_MAX_BALLS);
    for (size_t i = 0; i < cloud->count; i++) {
        luar_ball ball = cloud->balls[i];
        if (!luar_is_within_reach(ball.center))
            return luar_fail(error, "the centre of sphere %zu must be finite, and within %g of the origin",
                             i + 1, LUAR_MAX_COORDINATE);
        if (!(ball.radius > 0 && ball.radius <= LUAR_MAX_COORDINATE))
            return luar_fail(error, "the radius of sphere %zu must be positive, and %g at most", i + 1,
                             LUAR_MAX_COORDINATE);
        const float *color = cloud->colors ? cloud->colors[i] : NULL;
        if (color && !vec3_is_finite(vec3(color[0], color[1], color[2])))
            return luar_fail(error, "the colour of sphere %zu is not finite", i + 1);
    }
    luar_affine in_place = affine_identity();
    cloud->bounds = luar_cloud_bounds(cloud, &in_place);
    return true;
}

static bool build_tree(luar_cloud *cloud, luar_vec3 center, luar_effort effort, luar_error *error) {
    luar_bvh_item *items = luar_allocate(cloud->count, sizeof *items);
    if (!items) return luar_out_of_memory(error);
    for (uint32_t i = 0; i < cloud->count; i++) {
        luar_ball ball = cloud->balls[i];
        items[i] = luar_bvh_item_of(box_around(vec3_sub(ball.center, center), vec3_all(ball.radius)), i);
    }
    bool ok = luar_bvh_build(&cloud->bvh, items, cloud->count, 1, effort, error);
    luar_free(items);
    return ok;
}

bool luar_cloud_prepare(luar_cloud *cloud, luar_effort effort, luar_error *error) {
    if (cloud->leaves) return true;
    luar_vec3 center = box_center(cloud->bounds);
    if (!cloud->bvh.nodes && !build_tree(cloud, center, effort, error)) return false;
    cloud->leaves = luar_allocate(cloud->count, sizeof *cloud->leaves);
    if (!cloud->leaves) return luar_out_of_memory(error);
    for (size_t i = 0; i < cloud->count; i++) {
        const luar_ball *ball = &cloud->balls[cloud->bvh.order[i]];
        for (int axis = 0; axis < 3; axis++)
            cloud->leaves[i][axis] = (float)(ball->center.axis[axis] - center.axis[axis]);
        cloud->leaves[i][3] = (float)ball->radius;
    }
    return true;
}

typedef struct probe {
    const luar_ball *balls;
    luar_vec3 p;
} probe;

static bool is_outside(void *context, uint32_t index) {
    const probe *at = context;
    return vec3_length(vec3_sub(at->p, at->balls[index].center)) > at->balls[index].radius;
}

bool luar_cloud_contains(const luar_cloud *cloud, luar_vec3 p) {
    luar_vec3 centered = vec3_sub(p, box_center(cloud->bounds));
    probe at = {cloud->balls, p};
    return !luar_bvh_query(&cloud->bvh, (luar_box){centered, centered}, is_outside, &at);
}

luar_box luar_cloud_bounds(const luar_cloud *cloud, const luar_affine *to) {
    luar_vec3 stretch =
        vec3(vec3_length(affine_row(to, 0)), vec3_length(affine_row(to, 1)), vec3_length(affine_row(to, 2)));
    luar_box bounds = box_empty();
    for (const luar_ball *ball = cloud->balls; ball < cloud->balls + cloud->count; ball++)
        bounds =
            box_union(bounds, box_around(affine_point(to, ball->center), vec3_scale(stretch, ball->radius)));
    return bounds;
}

void luar_cloud_free(luar_cloud *cloud) {
    luar_free(cloud->balls);
    luar_free(cloud->colors);
    luar_free(cloud->leaves);
    luar_bvh_free(&cloud->bvh);
    *cloud = (luar_cloud){0};
}
