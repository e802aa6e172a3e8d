#include "meshing/scanning/survey.h"

enum {
    GRID_LINES = 30000,      /* through the bounds, along the three axes */
    BODY_LINES = 300,        /* likewise, through the box of each body */
    AIMS_AT_QUADRIC = 24,    /* lines */
    MAX_ITEM_AIMS = 1 << 18, /* at the spheres or triangles of one body */
    LINES_PER_SCAN = 1 << 14,
};

typedef struct surveyor {
    luar_scanner *scanner;
    luar_solid_survey *survey;
    luar_meshing_stage stage;
    luar_error *error;
    LUAR_ARRAY(luar_line) lines;
    LUAR_ARRAY(double) reaches;
    luar_crossings found;
    double line_area; /* that each of the lines stands for, while they measure the solid */
} surveyor;

/* The R3 sequence, which fills a cube evenly (Roberts, 2018). */
static luar_vec3 even_point(size_t index) {
    luar_vec3 p = vec3_scale(vec3(0.8191725133961645, 0.6710436067037893, 0.5497004779019703), (double)index);
    return vec3(p.x - floor(p.x), p.y - floor(p.y), p.z - floor(p.z));
}

static bool keep_samples(surveyor *s, luar_line line, double reach, luar_crossing_run run) {
    luar_solid_survey *survey = s->survey;
    for (uint32_t i = 0; i < run.count; i++) {
        const luar_crossing *at = &s->found.items[run.first + i];
        double t = vec3_dot(vec3_sub(at->position, line.point), line.direction);
        /* Each axis measures the volume once. On average the three cross a surface 1.5 times. */
        survey->volume += s->line_area * (i % 2 ? t : -t) / 3;
        survey->area += s->line_area / 1.5;
        if (fabs(t) > reach) continue;
        if (!LUAR_PUSH(survey->samples, *at)) return false;
        survey->bounds = box_with_point(survey->bounds, affine_point(&s->scanner->to_shape, at->position));
    }
    return true;
}

static bool scan_lines(surveyor *s) {
    luar_crossing_run *runs = luar_allocate(s->lines.count + 1, sizeof *runs);
    if (!runs) return luar_out_of_memory(s->error);
    s->found.count = 0;
    bool ok = luar_scan(s->scanner, s->lines.items, s->lines.count, runs, &s->found, s->error);
    for (size_t i = 0; ok && i < s->lines.count; i++)
        ok = keep_samples(s, s->lines.items[i], s->reaches.items[i], runs[i]) || luar_out_of_memory(s->error);
    luar_free(runs);
    s->lines.count = s->reaches.count = 0;
    return ok && stage_report(s->stage, 0, s->error);
}

/* In the scanner's coordinates. Only the crossings within `reach` of the line's point are kept. */
static bool add_line(surveyor *s, luar_line line, double reach) {
    if (!LUAR_PUSH(s->lines, line) || !LUAR_PUSH(s->reaches, reach)) return luar_out_of_memory(s->error);
    return s->lines.count < LINES_PER_SCAN || scan_lines(s);
}

/* In the shape's coordinates. */
static bool aim_at(surveyor *s, luar_vec3 point, luar_vec3 direction, double reach) {
    const luar_affine *to = &s->scanner->from_shape;
    luar_line line = {affine_point(to, point), vec3_unit(affine_direction(to, direction))};
    return !vec3_is_finite(line.point) || !vec3_is_finite(line.direction) || add_line(s, line, reach);
}

/* Jittered grids of about `count` lines in all, along the scanner's axes. */
static bool scan_box(surveyor *s, luar_box box, double count, bool measures) {
    box = luar_affine_box(&s->scanner->from_shape, box);
    luar_vec3 size = vec3_sub(box.max, box.min);
    double spacing = sqrt(luar_box_area(box) / count);
    s->line_area = measures ? spacing * spacing : 0;
    size_t number = 0;
    for (int axis = 0; axis < 3 && spacing > 0; axis++) {
        int u = (axis + 1) % 3, v = (axis + 2) % 3;
        luar_line line = {box_center(box), vec3(axis == 0, axis == 1, axis == 2)};
        for (int i = 0; i * spacing < size.axis[u]; i++)
            for (int j = 0; j * spacing < size.axis[v]; j++) {
                luar_vec3 jitter = even_point(++number);
                line.point.axis[u] = box.min.axis[u] + (i + jitter.x) * spacing;
                line.point.axis[v] = box.min.axis[v] + (j + jitter.y) * spacing;
                if (!add_line(s, line, measures ? INFINITY : size.axis[axis] / 2)) return false;
            }
    }
    return true;
}

static bool measure(surveyor *s, luar_box box) {
    s->survey->volume = s->survey->area = 0;
    bool ok = scan_box(s, box, GRID_LINES, true) && scan_lines(s);
    s->line_area = 0;
    return ok;
}

/* Newton's method takes points of the box to the surface, so even a long, thin, slanting one is hit. */
static bool aim_at_quadric(surveyor *s, const luar_quadric *surface, luar_box box) {
    for (size_t i = 1; i <= AIMS_AT_QUADRIC; i++) {
        luar_vec3 p = even_point(i), gradient = vec3_all(0);
        for (int k = 0; k < 3; k++)
            p.axis[k] = box.min.axis[k] + p.axis[k] * (box.max.axis[k] - box.min.axis[k]);
        for (int step = 0; step < 20; step++) {
            gradient = luar_quadric_gradient(surface, p);
            p = vec3_along(p, gradient, -luar_quadric_value(surface, p) / vec3_dot(gradient, gradient));
        }
        if (!aim_at(s, p, gradient, 0.01 * luar_box_size(box))) return false;
    }
    return true;
}

static bool aim_at_face(void *context, const luar_face *face, luar_error *error) {
    (void)error;
    surveyor *s = context;
    luar_box box = box_overlap(face->bounds, s->scanner->job->bounds);
    if (box_is_empty(box)) return true;
    if (face->surface.kind == LUAR_TERM_QUADRIC) return aim_at_quadric(s, &face->surface.quadric, box);
    /* A blend has hundreds of such faces, which lie between those of its parts. */
    return shape_ops(face->surface.body.shape)->fillet_radius || scan_box(s, box, BODY_LINES, false);
}

static bool aim_at_items(surveyor *s, const luar_instance *instance) {
    const luar_accel *accel = &instance->accel;
    if (!accel->body || !accel->order || !shape_ops(accel->body)->element) return true;
    luar_affine to_shape = luar_affine_inverse(&instance->exact_to_local);
    for (size_t i = 0; i < accel->item_count; i += accel->item_count / MAX_ITEM_AIMS + 1) {
        luar_item_geometry item = shape_ops(accel->body)->element(accel->body, accel->order[i]);
        luar_vec3 p = item.points[0], direction = vec3_sub(even_point(i + 1), vec3_all(0.5));
        double reach = 2 * item.radius;
        if (item.is_triangle) {
            luar_vec3 a = vec3_sub(item.points[1], p), b = vec3_sub(item.points[2], p);
            p = vec3_along(p, vec3_add(a, b), 1.0 / 3);
            direction = vec3_cross(a, b);
            reach = 0.1 * vec3_length(a);
        }
        direction = affine_direction(&to_shape, vec3_unit(direction));
        if (!aim_at(s, affine_point(&to_shape, p), direction, reach * vec3_length(direction))) return false;
    }
    return true;
}

static bool aim_at_parts(surveyor *s) {
    const luar_meshing_job *job = s->scanner->job;
    luar_affine in_place = affine_identity();
    luar_placement placement = luar_placement_at(&in_place);
    if (!luar_shape_faces(job->solid, &placement, aim_at_face, s, s->error)) return false;
    for (size_t i = 0; i < job->world->tables.primitives.count; i++) {
        const luar_primitive *primitive = &job->world->tables.primitives.items[i];
        if (primitive_kind(primitive) == LUAR_INSTANCE && !aim_at_items(s, primitive->instance)) return false;
    }
    return scan_lines(s);
}

bool luar_survey_solid(luar_scanner *scanner, luar_solid_survey *survey, luar_meshing_stage stage,
                       luar_error *error) {
    surveyor s = {.scanner = scanner, .survey = survey, .stage = stage, .error = error};
    survey->bounds = box_empty();
    luar_box searched = scanner->job->bounds;
    bool ok = measure(&s, searched) && aim_at_parts(&s);
    /* Bounds can be far larger than the solid, and then few lines have hit it. */
    while (ok && survey->samples.count > 0) {
        luar_box closer = box_overlap(searched, box_grown(survey->bounds, 0.02 * luar_box_size(searched)));
        if (!(luar_box_size(closer) < luar_box_size(searched) / 2)) break;
        ok = measure(&s, searched = closer);
    }
    luar_free(s.lines.items);
    luar_free(s.reaches.items);
    luar_free(s.found.items);
    return ok;
}
