#include "geometry/distance/build.h"
#include "base/stop.h"
#include "geometry/csg/tree.h"
#include "geometry/frame.h"
#include "geometry/primitive.h"
#include "geometry/shape_ops.h"

#include <string.h>

#define NEGLIGIBLE 1e-12

static double least_of(luar_vec3 v) { return fmin(v.x, fmin(v.y, v.z)); }

static double least_stretch(const luar_affine *a) {
    return least_of(luar_affine_stretches(a, (luar_vec3[3]){0}));
}

void luar_place_distance(luar_distance_sink *sink, luar_vec3 origin, luar_vec3 up) {
    sink->to_world = frame_about(&sink->to_world, vec3_unit(up), origin).to_world;
}

luar_vec3 luar_take_stretch(luar_distance_sink *sink, bool is_revolved) {
    luar_vec3 stretch;
    for (int j = 0; j < 3; j++) stretch.axis[j] = vec3_length(affine_column(&sink->to_world, j));
    if (is_revolved) stretch.x = stretch.z = fmin(stretch.x, stretch.z);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) sink->to_world.m[i][j] /= stretch.axis[j];
    return stretch;
}

double luar_distance_within_box(luar_box box, luar_vec3 p, double nearest) {
    double depth = least_of(vec3_min(vec3_sub(p, box.min), vec3_sub(box.max, p)));
    return depth > 0 ? fmax(nearest, -depth)
                     : hypot(vec3_length(vec3_sub(p, box_nearest(box, p))), fmax(nearest, 0));
}

/* For a body that has no distance of its own: that of its box, and within the box only a sign. */
static double coarse_distance(const luar_distance_leaf *leaf, luar_vec3 p) {
    luar_box box = shape_ops(leaf->shape)->box(leaf->shape);
    if (box_is_empty(box)) return LUAR_FAR_AWAY;
    bool inside = false;
    luar_error error;
    luar_body_contains(leaf->shape, p, (luar_effort){LUAR_ISA_BASELINE, 1}, &inside, &error);
    double least = NEGLIGIBLE * luar_box_size(box);
    return inside ? -least : fmax(vec3_length(vec3_sub(p, box_nearest(box, p))), least);
}

typedef struct builder {
    luar_distance_field *field;
    LUAR_ARRAY(luar_distance_node) nodes;
    luar_effort effort;
    luar_error *error;
} builder;

/* The coordinates of the innermost blend. Its leaves are described in them, however it is stretched later, so
 * that its fillets have the same form in every field. */
typedef struct space {
    luar_affine from_field;
    double scale; /* the least that a length in it can be in the field */
} space;

static void round_numbers(luar_distance_leaf *leaf) {
    for (int i = 0; i < 12; i++)
        leaf->rounded.to_local[i / 4][i % 4] = (float)leaf->exact.to_local[i / 4][i % 4];
    for (int i = 0; i < LUAR_DISTANCE_SIZES; i++) leaf->rounded.sizes[i] = (float)leaf->exact.sizes[i];
    leaf->rounded.scale = (float)leaf->exact.scale;
}

typedef struct leaf_sink {
    luar_distance_sink sink;
    builder *builder;
    const luar_csg_node *from;
    const space *in;
} leaf_sink;

static bool add_leaf(const leaf_sink *to, luar_distance_kind kind, const double *sizes,
                     double (*measure)(const luar_distance_leaf *, luar_vec3)) {
    const luar_csg_node *from = to->from;
    luar_box solid = from->inverted ? from->outside : from->inside;
    luar_field_part part = {{.program = to->sink.program, .measure = measure, .shape = from->shape},
                            from->placement,
                            box_is_empty(solid) ? vec3_all(INFINITY) : vec3_sub(solid.max, solid.min)};
    luar_affine from_space = luar_affine_inverse(&to->sink.to_world),
                to_local = luar_affine_multiply(&from_space, &to->in->from_field);
    memcpy(part.leaf.exact.to_local, to_local.m, sizeof to_local.m);
    memcpy(part.leaf.exact.sizes, sizes, sizeof part.leaf.exact.sizes);
    part.leaf.exact.scale = (from->inverted ? -1 : 1) * to->in->scale * least_stretch(&to->sink.to_world);
    round_numbers(&part.leaf);
    luar_distance_field *field = to->builder->field;
    field->can_change |= part.leaf.program || shape_ops(from->shape)->is_deformable;
    field->least_size = fmin(field->least_size, least_of(part.extent));
    luar_distance_node node = {.kind = kind,
                               .size = 1,
                               .leaf = luar_arena_copy(&field->arena, &part, sizeof part),
                               .arcs = to->sink.arcs,
                               .arcs_end = to->sink.arcs_end};
    return (node.leaf && LUAR_PUSH(to->builder->nodes, node)) || luar_out_of_memory(to->sink.error);
}

bool luar_add_distance(luar_distance_sink *sink, luar_distance_kind kind, const double *sizes) {
    return add_leaf((const leaf_sink *)sink, kind, sizes, NULL);
}

bool luar_add_body_distance(luar_distance_sink *sink,
                            double (*measure)(const luar_distance_leaf *, luar_vec3), const double *sizes) {
    return add_leaf((const leaf_sink *)sink, LUAR_DISTANCE_BODY, sizes, measure);
}

static bool add_primitive(builder *b, const luar_csg_node *from, const space *in) {
    const luar_shape_ops *ops = shape_ops(from->shape);
    leaf_sink to = {{luar_affine_multiply(&in->from_field, &from->placement.to_world),
                     .arena = &b->field->arena, .error = b->error},
                    b,
                    from,
                    in};
    size_t start = b->nodes.count;
    luar_distance_node all = {.kind = from->inverted ? LUAR_DISTANCE_INTERSECTION : LUAR_DISTANCE_UNION};
    if (!LUAR_PUSH(b->nodes, all)) return luar_out_of_memory(b->error);
    if (ops->prepare && !ops->prepare(from->shape, b->effort, b->error)) return false;
    if (!(ops->distance ? ops->distance(from->shape, &to.sink)
                        : luar_add_body_distance(&to.sink, coarse_distance, LUAR_SIZES(0))))
        return false;
    b->nodes.items[start].size = (uint32_t)(b->nodes.count - start);
    if (b->nodes.count == start + 2) b->nodes.items[start] = b->nodes.items[--b->nodes.count];
    return true;
}

static bool add_node(builder *b, const luar_csg_node *from, space in) {
    if (from->kind == LUAR_CSG_LEAF) return luar_check_stop(b->error) && add_primitive(b, from, &in);
    luar_distance_node node = {.kind = from->kind == LUAR_CSG_UNION ? LUAR_DISTANCE_UNION
                                                                    : LUAR_DISTANCE_INTERSECTION};
    size_t count = from->count, start = b->nodes.count;
    if (count == 1) return add_node(b, from->operands, in);
    if (count > 0 && shape_ops(from->operands[count - 1].shape)->fillet_radius) {
        const luar_csg_node *fillet = &from->operands[--count];
        luar_affine to_outer = luar_affine_multiply(&in.from_field, &fillet->placement.to_world);
        in = (space){luar_affine_inverse(&fillet->placement.to_world), in.scale * least_stretch(&to_outer)};
        node.radius = in.scale * shape_ops(fillet->shape)->fillet_radius(fillet->shape);
    }
    if (!LUAR_PUSH(b->nodes, node)) return luar_out_of_memory(b->error);
    for (size_t i = 0; i < count; i++)
        if (!add_node(b, from->operands + i, in)) return false;
    b->nodes.items[start].size = (uint32_t)(b->nodes.count - start);
    return true;
}

bool luar_build_distance_field(luar_distance_field *field, const luar_shape *solid, luar_vec3 origin,
                               luar_effort effort, luar_error *error) {
    luar_affine to_field = luar_affine_translation(vec3_scale(origin, -1));
    luar_placement placement = luar_placement_at(&to_field);
    luar_csg_node root;
    builder b = {field, .effort = effort, .error = error};
    field->least_size = INFINITY;
    bool ok =
        luar_csg_build(&root, solid, &placement, error) && add_node(&b, &root, (space){affine_identity(), 1});
    if (ok && distance_node_is_leaf(b.nodes.items)) {
        luar_distance_node leaf = b.nodes.items[0];
        b.nodes.items[0] = (luar_distance_node){.kind = LUAR_DISTANCE_UNION, .size = 2};
        ok = LUAR_PUSH(b.nodes, leaf) || luar_out_of_memory(error);
    }
    if (ok)
        field->root = luar_arena_copy(&field->arena, b.nodes.items, b.nodes.count * sizeof *b.nodes.items);
    if (isinf(field->least_size)) field->least_size = 1;
    luar_csg_free(&root);
    luar_free(b.nodes.items);
    return ok && (field->root || luar_out_of_memory(error));
}
