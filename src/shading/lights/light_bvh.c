#include "shading/lights/light_bvh.h"

#include "scene/rounding.h"

enum { DEEPEST_SPATIAL_SPLIT = 32 };
#define CLUSTER_SIZE (1.0 / 48) /* of the whole tree's diagonal */

typedef struct build {
    luar_light_bvh *bvh;
    luar_light_bounds *lights;
    int32_t first_leaf;
    double cluster_size;
} build;

static double diagonal_of(luar_box box) { return vec3_length(vec3_sub(box.max, box.min)); }

/* The narrowest cone around both. */
static void merge_cones(luar_light_bounds *a, const luar_light_bounds *b) {
    if (a->angle >= LUAR_PI) return;
    double cosine = fmax(fmin(vec3_dot(a->axis, b->axis), 1), -1), between = acos(cosine);
    if (between + b->angle <= a->angle) return;
    if (between + a->angle <= b->angle) {
        a->axis = b->axis;
        a->angle = b->angle;
        return;
    }
    double angle = (a->angle + between + b->angle) / 2, turn = angle - a->angle;
    luar_vec3 aside = vec3_along(b->axis, a->axis, -cosine);
    if (vec3_length(aside) > 1e-6)
        a->axis = vec3_along(vec3_scale(a->axis, cos(turn)), vec3_unit(aside), sin(turn));
    else
        angle = between + fmax(a->angle, b->angle);
    a->angle = fmin(angle, LUAR_PI);
}

/* Splits at the middle of the widest spread of centres, which keeps the parts of one lamp together. Gives the
 * first light of the second half. */
static int32_t split(luar_light_bounds *lights, int32_t first, int32_t end, luar_box centers, int depth) {
    luar_vec3 size = vec3_sub(centers.max, centers.min);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    double plane = box_center(centers).axis[axis];
    int32_t middle = first;
    for (int32_t i = first; depth < DEEPEST_SPATIAL_SPLIT && i < end; i++) {
        if (!(box_center(lights[i].box).axis[axis] < plane)) continue;
        luar_light_bounds moved = lights[i];
        lights[i] = lights[middle];
        lights[middle++] = moved;
    }
    return middle > first && middle < end ? middle : (first + end) / 2;
}

static void describe_child(luar_light_node *node, int side, const luar_light_bounds *child) {
    round_vec3(node->children[side].center, box_center(child->box));
    round_vec3(node->children[side].axis, child->axis);
    node->children[side].intensity = (float)fmin(child->intensity, 1e30);
    node->children[side].cosine = (float)cos(child->angle) - 1e-6F;
    node->radii[side] = (float)(diagonal_of(child->box) / 2);
}

/* Gives the link to the subtree over these lights. */
static int32_t build_subtree(const build *b, int32_t first, int32_t end, int depth, bool in_cluster,
                             luar_light_bounds *whole) {
    luar_box centers = box_empty();
    for (int32_t i = first; i < end; i++) centers = box_with_point(centers, box_center(b->lights[i].box));
    if (!in_cluster && diagonal_of(centers) <= b->cluster_size) {
        in_cluster = true;
        b->bvh->clusters.items[b->bvh->clusters.count++] = b->first_leaf + first;
        b->bvh->cluster_hash = (b->bvh->cluster_hash + (uint32_t)(b->first_leaf + first) + 1) * 0x9E3779B1U;
    }
    int32_t flag = in_cluster ? LUAR_IN_CLUSTER : 0;
    if (end - first == 1) {
        *whole = b->lights[first];
        return flag;
    }
    int32_t middle = split(b->lights, first, end, centers, depth);
    luar_light_node *node = &b->bvh->nodes.items[b->first_leaf + middle];
    luar_light_bounds second;
    node->links[0] = build_subtree(b, first, middle, depth + 1, in_cluster, whole);
    node->links[1] = build_subtree(b, middle, end, depth + 1, in_cluster, &second);
    describe_child(node, 0, whole);
    describe_child(node, 1, &second);
    whole->box = box_union(whole->box, second.box);
    whole->intensity += second.intensity;
    merge_cones(whole, &second);
    return (b->first_leaf + middle) | flag;
}

bool luar_light_bvh_add(luar_light_bvh *bvh, luar_light_bounds *lights, size_t count, luar_light_tree *tree,
                        luar_light_bounds *whole) {
    size_t first = bvh->items.count;
    bvh->clusters.count = bvh->cluster_hash = 0;
    if (first + count >= LUAR_IN_CLUSTER || !LUAR_RESERVE(bvh->nodes, count) ||
        !LUAR_RESERVE(bvh->items, count) || !LUAR_RESERVE(bvh->clusters, count))
        return false;
    luar_box centers = box_empty();
    for (size_t i = 0; i < count; i++) centers = box_with_point(centers, box_center(lights[i].box));
    build b = {bvh, lights, (int32_t)first, CLUSTER_SIZE * diagonal_of(centers)};

    *tree = (luar_light_tree){b.first_leaf, (int32_t)(first + count),
                              build_subtree(&b, 0, (int32_t)count, 0, false, whole)};
    for (size_t i = 0; i < count; i++) bvh->items.items[first + i] = lights[i].item;
    bvh->nodes.count = bvh->items.count = first + count;
    return true;
}

void luar_light_bvh_free(luar_light_bvh *bvh) {
    luar_free(bvh->nodes.items);
    luar_free(bvh->items.items);
    luar_free(bvh->clusters.items);
}
