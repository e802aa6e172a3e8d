#include "geometry/cloud.h"

#include "base/memory.h"
#include "base/stop.h"

enum { FEW_BALLS = 1024 }; /* a tree of so few costs next to nothing */

bool luar_cloud_finish(luar_cloud *cloud, luar_error *error) {
    if (cloud->count > LUAR_MAX_BALLS)
        return luar_fail(error, "there may be %d spheres at most", LUAR_MAX_BALLS);
    cloud->least_radius = INFINITY;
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
        if (ball.radius < cloud->least_radius) cloud->least_radius = ball.radius;
        if (ball.radius > cloud->greatest_radius) cloud->greatest_radius = ball.radius;
    }
    luar_affine in_place = affine_identity();
    cloud->bounds = luar_cloud_bounds(cloud, &in_place);
    cloud->center = box_center(cloud->bounds);
    return true;
}

bool luar_cloud_needs_anchor(const luar_cloud *cloud, luar_vec3 origin) {
    double least = cloud->count <= FEW_BALLS ? 0 : cloud->least_radius / LUAR_ANCHOR_SHARE;
    double gap = vec3_magnitude(vec3_sub(box_nearest(cloud->bounds, origin), origin));
    if (cloud->greatest_radius <= least || gap > LUAR_ANCHOR_SHARE * cloud->greatest_radius) return false;
    for (const luar_ball *ball = cloud->balls; ball < cloud->balls + cloud->count; ball++)
        if (ball->radius > least && luar_ball_is_anchored(ball, origin)) return true;
    return false;
}

static double radius_in_tree(const luar_cloud *cloud, const luar_ball *ball) {
    return cloud->omits_anchored && luar_ball_is_anchored(ball, cloud->center) ? 0 : ball->radius;
}

static bool build_tree(luar_cloud *cloud, luar_effort effort, luar_error *error) {
    luar_bvh_item *items = luar_allocate(cloud->count, sizeof *items);
    if (!items) return luar_out_of_memory(error);
    for (uint32_t i = 0; i < cloud->count; i++) {
        luar_ball ball = cloud->balls[i];
        items[i] = luar_bvh_item_of(
            box_around(vec3_sub(ball.center, cloud->center), vec3_all(radius_in_tree(cloud, &ball))), i);
    }
    bool ok = luar_bvh_build(&cloud->bvh, items, cloud->count, 1, effort, error);
    luar_free(items);
    return ok;
}

bool luar_cloud_prepare(luar_cloud *cloud, luar_effort effort, luar_error *error) {
    if (cloud->leaves) return true;
    if (!cloud->bvh.nodes && !build_tree(cloud, effort, error)) return false;
    cloud->leaves = luar_allocate(cloud->count, sizeof *cloud->leaves);
    if (!cloud->leaves) return luar_out_of_memory(error);
    for (size_t i = 0; i < cloud->count; i++) {
        const luar_ball *ball = &cloud->balls[cloud->bvh.order[i]];
        for (int axis = 0; axis < 3; axis++)
            cloud->leaves[i][axis] = (float)(ball->center.axis[axis] - cloud->center.axis[axis]);
        cloud->leaves[i][3] = (float)radius_in_tree(cloud, ball);
    }
    return true;
}

typedef struct query {
    const luar_ball *balls;
    luar_ball ball;
    uint32_t ignored;
} query;

static bool is_apart(void *context, uint32_t index) {
    const query *q = context;
    const luar_ball *other = &q->balls[index];
    return index == q->ignored ||
           vec3_length(vec3_sub(q->ball.center, other->center)) > other->radius + q->ball.radius;
}

/* Whether a ball touches any sphere but the ignored one. With a negative radius, it is a point that must be
 * that deep inside. */
static bool touches(const luar_cloud *cloud, luar_ball ball, uint32_t ignored) {
    luar_box box =
        box_around(vec3_sub(ball.center, cloud->center), vec3_all(ball.radius > 0 ? ball.radius : 0));
    return !luar_bvh_query(&cloud->bvh, box, is_apart, &(query){cloud->balls, ball, ignored});
}

bool luar_cloud_find_overlaps(luar_cloud *cloud, luar_error *error) {
    if (cloud->overlaps) return true;
    bool *overlaps = luar_allocate(cloud->count, sizeof *overlaps);
    if (!overlaps) return luar_out_of_memory(error);
    for (size_t i = 0; i < cloud->count; i++) {
        if (i % 1024 == 0 && !luar_check_stop(error)) {
            luar_free(overlaps);
            return false;
        }
        uint32_t index = cloud->bvh.order[i]; /* neighbours in turn, whose nodes are still in the cache */
        overlaps[index] = touches(cloud, cloud->balls[index], index);
        cloud->has_overlaps |= overlaps[index];
    }
    cloud->overlaps = overlaps;
    return true;
}

bool luar_cloud_hides(const luar_cloud *cloud, uint32_t index, luar_vec3 p, double depth) {
    return cloud->overlaps[index] && touches(cloud, (luar_ball){p, -depth}, index);
}

bool luar_cloud_contains(const luar_cloud *cloud, luar_vec3 p) {
    return touches(cloud, (luar_ball){p, 0}, UINT32_MAX);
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
    luar_free(cloud->overlaps);
    luar_bvh_free(&cloud->bvh);
    *cloud = (luar_cloud){0};
}
