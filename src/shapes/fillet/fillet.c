/* The fillets of a blend, in doubles. */
#include "shapes/fillet/fillet.h"
#include "geometry/frame.h"
#include "geometry/primitive.h"
#include "geometry/shape_ops.h"

/* Of the radius, for forward differences. Programs give only floats. */
#define GRADIENT_STEP 2e-7
#define PROGRAM_GRADIENT_STEP 2e-3

static const luar_fillet_cell *cell_of(const luar_shape *shape) { return (const luar_fillet_cell *)shape; }

static luar_box shifted(luar_box box, luar_vec3 by) {
    return (luar_box){vec3_add(box.min, by), vec3_add(box.max, by)};
}

static luar_box box(const luar_shape *shape) {
    return shifted(cell_of(shape)->box, fillet_of(shape)->origin);
}

static bool emit_cell(const luar_fillet_cell *cell, luar_face_sink *sink, const luar_affine *to_chart) {
    luar_placement *placement = &sink->face.placement, inherited = *placement;
    const luar_placement *own = &cell->materials[0]->placement;
    placement->visibility = luar_visibility_within(inherited.visibility, own->visibility);
    if (cell->material_count == 1) *placement = luar_fillet_placement(cell, 0, placement);
    bool ok = box_is_empty(cell->box) || luar_emit_body(sink, &cell->shape, LUAR_CHART_SPHERE, to_chart);
    *placement = inherited;
    return ok;
}

luar_placement luar_fillet_placement(const luar_fillet_cell *cell, int material,
                                     const luar_placement *outer) {
    const luar_placement *own = &cell->materials[material]->placement;
    luar_placement placement = *outer;
    if (outer->painted || !own->material) return placement;
    luar_affine field = frame_scaled(&outer->to_world, vec3_all(1), cell->whole->origin).to_world;
    placement.material = own->material;
    placement.pattern_to_world = luar_affine_multiply(&field, &own->pattern_to_world);
    return placement;
}

static bool emit_cells(const luar_fillet_node *node, luar_face_sink *sink, const luar_affine *to_chart) {
    if (node->cell) return emit_cell(node->cell, sink, to_chart);
    return emit_cells(node->below, sink, to_chart) && emit_cells(node->above, sink, to_chart);
}

static bool emit_faces(const luar_shape *shape, luar_face_sink *sink) {
    const luar_fillet *fillet = fillet_of(shape);
    luar_frame chart = frame_scaled(&sink->face.placement.to_world, vec3_all(1), fillet->origin);
    return !fillet->tree || emit_cells(fillet->tree, sink, &chart.from_world);
}

static bool reaches(const luar_fillet_node *node, luar_box box) {
    return node && box_touches(node->box, box) &&
           (node->cell || reaches(node->below, box) || reaches(node->above, box));
}

/* Faces that are away from the joints get no test. */
static luar_cover write_region(luar_region *out, const luar_shape *shape, const luar_affine *to_world,
                               luar_box within, const luar_face *face) {
    (void)face;
    const luar_fillet *fillet = fillet_of(shape);
    luar_term body = {.kind = LUAR_TERM_BODY, .size = 1, .body = {shape, luar_affine_inverse(to_world)}};
    luar_box local = shifted(luar_affine_box(&body.body.to_local, within), vec3_scale(fillet->origin, -1));
    return reaches(fillet->tree, local) ? luar_region_write(out, &body) : LUAR_NOWHERE;
}

/* For a point in the field's coordinates. NULL away from the joints. */
static const luar_fillet_cell *cell_at(const luar_fillet *fillet, luar_vec3 p) {
    const luar_fillet_node *node = fillet->tree;
    while (node && !node->cell) node = p.axis[node->axis] < node->position ? node->below : node->above;
    return node && box_holds(node->box, (luar_box){p, p}) ? node->cell : NULL;
}

static bool contains(const luar_shape *shape, luar_vec3 p, luar_effort effort, bool *inside,
                     luar_error *error) {
    (void)effort, (void)error;
    p = vec3_sub(p, fillet_of(shape)->origin);
    const luar_fillet_cell *cell = cell_at(fillet_of(shape), p);
    double second = 0;
    *inside = cell && luar_distance_at(cell->root, p, &second) <= 0 && second < cell->radius;
    return true;
}

static bool coincides(const luar_shape *a, const luar_shape *b, const luar_affine *b_to_a, double tolerance) {
    return fillet_of(a) == fillet_of(b) && luar_is_near_identity(b_to_a, tolerance);
}

static double fillet_radius(const luar_shape *shape) { return cell_of(shape)->radius; }

static luar_program *program(const luar_shape *shape, int index) { return fillet_of(shape)->programs[index]; }

/* The surface of the whole blend, which is also defined beyond the cell. */
static luar_implicit implicit(const luar_shape *shape, size_t item, luar_vec3 p) {
    (void)item;
    const luar_fillet *fillet = fillet_of(shape);
    p = vec3_sub(p, fillet->origin);
    const luar_fillet_cell *cell = cell_at(fillet, p);
    const luar_distance_node *root = cell ? cell->root : fillet->all.root;
    luar_implicit at = {.value = luar_distance_at(root, p, NULL)};
    double step = (fillet->programs[0] ? PROGRAM_GRADIENT_STEP : GRADIENT_STEP) * root->radius;
    for (int i = 0; i < 3; i++) {
        luar_vec3 beside = vec3_along(p, vec3(i == 0, i == 1, i == 2), step);
        at.gradient.axis[i] =
            (luar_distance_at(root, beside, NULL) - at.value) / (beside.axis[i] - p.axis[i]);
    }
    return at;
}

/* The field's coordinates. The parameters are the corners of the cell's box. */
static luar_affine to_unit(const luar_shape *shape, float parameters[LUAR_ANALYTIC_PARAMETERS]) {
    for (int i = 0; i < 3; i++) {
        parameters[i] = (float)cell_of(shape)->box.min.axis[i];
        parameters[3 + i] = (float)cell_of(shape)->box.max.axis[i];
    }
    return luar_affine_translation(vec3_scale(fillet_of(shape)->origin, -1));
}

const luar_shape_ops luar_fillet_ops = {
    .faces = emit_faces,
    .region = write_region,
    .box = box,
    .contains = contains,
    .coincides = coincides,
    .program = program,
    .implicit = implicit,
    .fillet_radius = fillet_radius,
    .to_unit = to_unit,
    .add = luar_add_fillet_cell,
};
