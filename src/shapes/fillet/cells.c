/* Finds a blend's joints, by halving space and pruning the distance field in each half. */
#include "base/stop.h"
#include "geometry/csg/tree.h"
#include "geometry/shape_ops.h"
#include "scene/material.h"
#include "shapes/fillet/fillet.h"

#include <string.h>

#define REACH 4096.0        /* in radii: how far beyond the finite parts an endless joint is followed */
#define CELL_WIDTH 2.0      /* in radii: the widest cell, where the parts are not much larger than that */
#define CROWDED 7           /* nodes, beyond which a cell is half as wide */
#define CELLS_A_PART 8.0    /* the most cells across a part */
#define BOX_DETAIL 4.0      /* a cell's box is fitted to this share of the widest */
#define STEP_SHARE 0.25     /* of the radius, or of a thinner part */
#define THINNEST (1.0 / 64) /* of the radius, for the step */
#define BALL_MARGIN 1.02    /* rays go a little beyond a cell */

typedef struct splitter {
    luar_fillet *fillet;
    luar_arena *arena;
    LUAR_ARRAY(luar_distance_node) nodes; /* a stack of ever smaller trees */
    luar_distance_range *ranges;
    double widest; /* stands for the size of an endless part */
    luar_error *error;
    bool failed;
} splitter;

static bool has_memory(splitter *s, bool is_allocated) {
    if (!is_allocated) s->failed = !luar_out_of_memory(s->error);
    return is_allocated;
}

/* In the arena. NULL when memory runs out. */
static void *keep(splitter *s, const void *block, size_t size) {
    void *copy = luar_arena_copy(s->arena, block, size);
    return has_memory(s, copy) ? copy : NULL;
}

/* Pushes the tree at `from`, pruned to the box. Returns false, and pushes nothing, if the box has no fillet.
 */
static bool push_pruned(splitter *s, size_t from, luar_box box) {
    if (s->failed || !has_memory(s, LUAR_RESERVE(s->nodes, s->nodes.items[from].size))) return false;
    const luar_distance_node *root = s->nodes.items + from;
    double radius = BALL_MARGIN * vec3_length(vec3_sub(box.max, box.min)) / 2;
    luar_bound_distances(root, box_center(box), radius, s->ranges);
    int near = 0;
    FOR_EACH_DISTANCE_OPERAND(part, root) {
        if (s->ranges[part - root].high < 0) return false;
        near += s->ranges[part - root].low < root->radius;
    }
    if (near < 2 || s->ranges->low > 0) return false;
    luar_distance_node *pruned = s->nodes.items + s->nodes.count;
    luar_prune_distances(root, s->ranges, box_center(box), radius, pruned);
    s->nodes.count += pruned->size;
    return true;
}

/* Across its longest side, whose axis it returns. */
static int halve(luar_box box, luar_box halves[2]) {
    luar_vec3 size = vec3_sub(box.max, box.min);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    halves[0] = halves[1] = box;
    halves[0].max.axis[axis] = halves[1].min.axis[axis] = box_center(box).axis[axis];
    return axis;
}

/* Grows the boxes around the solid and around its surface. */
static void fit_boxes(splitter *s, size_t from, luar_box box, double detail, luar_box *solid,
                      luar_box *surface) {
    size_t pruned = s->nodes.count;
    if (box_holds(*surface, box) || !push_pruned(s, from, box)) return;
    if (luar_box_size(box) > detail) {
        luar_box halves[2];
        halve(box, halves);
        for (int i = 0; i < 2; i++) fit_boxes(s, pruned, halves[i], detail, solid, surface);
    } else {
        *solid = box_union(*solid, box);
        if (s->ranges->high >= 0) *surface = box_union(*surface, box);
    }
    s->nodes.count = pruned;
}

static bool look_alike(const luar_placement *a, const luar_placement *b) {
    if (a->material != b->material) return false;
    for (int i = 0; luar_material_is_mapped(a->material) && i < 12; i++)
        if (a->pattern_to_world.m[i / 4][i % 4] != b->pattern_to_world.m[i / 4][i % 4]) return false;
    return true;
}

static void tag_materials(luar_fillet_cell *cell, luar_distance_node *root) {
    for (luar_distance_node *node = root; node < root + root->size; node++) {
        if (!distance_node_is_leaf(node)) continue;
        int place = 0;
        while (place < cell->material_count &&
               !look_alike(&cell->materials[place]->placement, &part_of(node)->placement))
            place++;
        if (place == LUAR_FILLET_MOST_MATERIALS) continue;
        if (place == cell->material_count) cell->materials[cell->material_count++] = part_of(node);
        node->tag = (uint8_t)(place + 1);
    }
}

/* The least of the leaves' longest sides, and of their shortest. */
static luar_range smallest_part(const splitter *s, const luar_distance_node *root) {
    luar_range sides = {s->widest, s->widest};
    for (const luar_distance_node *node = root; node < root + root->size; node++) {
        if (!distance_node_is_leaf(node)) continue;
        luar_vec3 extent = part_of(node)->extent;
        sides.low = fmin(sides.low, fmin(extent.x, fmin(extent.y, extent.z)));
        sides.high = fmin(sides.high, vec3_magnitude(extent));
    }
    return sides;
}

static double farthest_origin(const luar_distance_node *root) {
    double most = 0;
    for (const luar_distance_node *node = root; node < root + root->size; node++)
        for (int i = 0; distance_node_is_leaf(node) && i < 3; i++)
            most = fmax(most, fabs(node->leaf->exact.to_local[i][3] * node->leaf->exact.scale));
    return most;
}

static luar_fillet_node make_cell(splitter *s, size_t from, luar_box box, double detail, double thinnest) {
    luar_fillet_node leaf = {.box = box_empty()};
    luar_box surface = box_empty();
    fit_boxes(s, from, box, detail, &leaf.box, &surface);
    if (box_is_empty(leaf.box)) return leaf;
    const luar_distance_node *pruned = s->nodes.items + from;
    luar_distance_node *root = keep(s, pruned, pruned->size * sizeof *pruned);
    if (!root) return leaf;
    luar_fillet_cell cell = s->fillet->all;
    cell.root = root;
    cell.box = surface;
    cell.least_step = STEP_SHARE * fmax(fmin(root->radius, thinnest), THINNEST * root->radius);
    cell.reach = farthest_origin(root);
    tag_materials(&cell, root);
    s->fillet->all.shape.face_count++;
    leaf.cell = keep(s, &cell, sizeof cell);
    return leaf;
}

static const luar_fillet_node *split(splitter *s, size_t from, luar_box box) {
    size_t pruned = s->nodes.count;
    s->failed = s->failed || !luar_check_stop(s->error);
    if (!push_pruned(s, from, box)) return NULL;
    luar_range sides = smallest_part(s, s->nodes.items + pruned);
    luar_fillet_node node = {.box = box_empty()};
    double width = fmax(CELL_WIDTH * s->fillet->all.radius, sides.high / CELLS_A_PART);
    if (luar_box_size(box) > (s->nodes.items[pruned].size > CROWDED ? width / 2 : width)) {
        luar_box halves[2];
        node.axis = halve(box, halves);
        node.position = halves[0].max.axis[node.axis];
        node.below = split(s, pruned, halves[0]);
        node.above = split(s, pruned, halves[1]);
        if (node.below) node.box = node.below->box;
        if (node.above) node.box = box_union(node.box, node.above->box);
    } else {
        node = make_cell(s, pruned, box, width / BOX_DETAIL, sides.low);
    }
    s->nodes.count = pruned;
    if (s->failed || box_is_empty(node.box)) return NULL;
    if (!node.cell && !(node.below && node.above)) return node.below ? node.below : node.above;
    return keep(s, &node, sizeof node);
}

static void add_finite_sides(const luar_csg_node *node, luar_box *hull) {
    luar_box box = box_overlap(node->inside, node->outside);
    if (box_is_finite(box)) *hull = box_union(*hull, box);
    for (size_t i = 0; !box_is_finite(box) && i < node->count; i++)
        add_finite_sides(node->operands + i, hull);
}

/* A box around the surfaces that are finite, or else the origin. */
static bool find_hull(const luar_shape *blend, luar_box *hull, luar_error *error) {
    luar_affine in_place = affine_identity();
    luar_placement placement = luar_placement_at(&in_place);
    luar_csg_node root;
    bool ok = luar_csg_build(&root, blend, &placement, error);
    *hull = box_empty();
    if (ok) add_finite_sides(&root, hull);
    if (box_is_empty(*hull)) *hull = (luar_box){0};
    luar_csg_free(&root);
    return ok;
}

static bool list_programs(luar_fillet *fillet, luar_arena *arena, luar_error *error) {
    const luar_distance_node *root = fillet->all.root;
    luar_program **next = fillet->programs = luar_arena_allocate(arena, root->size * sizeof(luar_program *));
    if (!next) return luar_out_of_memory(error);
    for (const luar_distance_node *node = root; node < root + root->size; node++) {
        if (!distance_node_is_leaf(node)) continue;
        if (!shape_ops(node->leaf->shape)->distance)
            return luar_fail(error, "water changes its form, so it cannot be blended; join it with |");
        if (node->leaf->program) *next++ = node->leaf->program;
    }
    return true;
}

void luar_fillet_init(luar_fillet *fillet, double radius) {
    *fillet = (luar_fillet){
        .all = {{.kind = LUAR_SHAPE_FILLET, .face_count = 1}, radius, fillet, .box = box_empty()}};
}

bool luar_fillet_build(luar_fillet *fillet, const luar_compound *blend, luar_distance_field *field,
                       luar_effort effort, luar_error *error) {
    luar_box hull;
    if (!find_hull(&blend->shape, &hull, error)) return false;
    double radius = fillet->all.radius, size = vec3_magnitude(vec3_sub(hull.max, hull.min));
    fillet->origin = box_center(hull);
    if (!luar_build_distance_field(field, &blend->shape, fillet->origin, effort, error)) return false;
    fillet->all.root = field->root;
    if (!list_programs(fillet, &field->arena, error)) return false;
    /* A power of two times the width of a cell. It is off centre, where a symmetrical view has no seam. */
    double reach = 0.99 * CELL_WIDTH * radius * exp2(ceil(log2((REACH + size / radius) / CELL_WIDTH)));
    luar_box space = box_around(vec3_scale(vec3(0.37, 0.43, 0.47), CELL_WIDTH * radius), vec3_all(reach));
    splitter s = {fillet, &field->arena, .widest = reach, .error = error};
    s.ranges = luar_allocate(field->root->size, sizeof *s.ranges);
    if (has_memory(&s, s.ranges && LUAR_RESERVE(s.nodes, field->root->size))) {
        s.nodes.count = field->root->size;
        memcpy(s.nodes.items, field->root, s.nodes.count * sizeof *field->root);
        fillet->tree = split(&s, 0, space);
    }
    if (fillet->tree) fillet->all.box = fillet->tree->box;
    luar_free(s.nodes.items);
    luar_free(s.ranges);
    return !s.failed;
}
