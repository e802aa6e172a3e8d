/* Rays give the hits along a line. If those do not enter and leave in turn, as where rays graze a face or
 * pass between two that coincide, point-in-solid tests between them decide which are crossings. */
#include "meshing/scanning/scanner.h"

#include "base/stop.h"
#include "geometry/primitive.h"
#include "scene/rounding.h"

#include <string.h>

KERNEL_BUILDS(scan_rays_function, scan_rays);

enum { MAX_HITS = 100000 }; /* on one line */

typedef struct line_hit {
    luar_crossing crossing;
    double t;      /* from the line's point */
    uint32_t line; /* within its batch */
    bool is_doubtful;
} line_hit;

/* What one job makes of up to LUAR_SCAN_BATCH lines. */
typedef struct batch {
    LUAR_ARRAY(line_hit) hits;
    luar_crossings crossings;
} batch;

typedef struct scan {
    luar_scanner *scanner;
    const luar_line *lines;
    size_t count;
    luar_crossing_run *runs;
    batch *batches;
} scan;

bool luar_scanner_contains(luar_scanner *scanner, luar_vec3 p) {
    bool inside = false;
    luar_error error;
    if (!luar_csg_contains(&scanner->tree, affine_point(&scanner->to_shape, p), scanner->job->effort, &inside,
                           &error))
        scanner->has_failed = true;
    return inside;
}

static luar_line line_in(const luar_affine *to, luar_line line) {
    return (luar_line){affine_point(to, line.point), affine_direction(to, line.direction)};
}

/* Where the line enters and leaves the box, and on which axes. False if it misses. */
static bool clip_line(luar_line line, luar_box box, double t[2], int axes[2]) {
    t[0] = -INFINITY, t[1] = INFINITY;
    axes[0] = axes[1] = 0;
    for (int k = 0; k < 3; k++) {
        double a = (box.min.axis[k] - line.point.axis[k]) / line.direction.axis[k];
        double b = (box.max.axis[k] - line.point.axis[k]) / line.direction.axis[k];
        double near = a < b ? a : b, far = a < b ? b : a;
        if (near > t[0]) t[0] = near, axes[0] = k;
        if (far < t[1]) t[1] = far, axes[1] = k;
    }
    return t[0] < t[1];
}

static line_hit hit_at(const luar_scanner *scanner, luar_line line, double t, luar_vec3 shape_normal) {
    luar_vec3 normal = vec3_unit(affine_direction(&scanner->from_shape, shape_normal));
    return (line_hit){.crossing = {.position = vec3_along(line.point, line.direction, t),
                                   .normal = vec3_is_finite(normal) ? normal : line.direction},
                      .t = t};
}

static bool add_cut_hits(const luar_scanner *scanner, luar_line line, uint32_t number, batch *out) {
    for (size_t i = 0; i < scanner->fields.count; i++) {
        const luar_placed_field *field = &scanner->fields.items[i];
        luar_line local = line_in(&field->to_local, line_in(&scanner->to_shape, line));
        double t[2];
        int axes[2];
        if (!clip_line(local, field->box, t, axes)) continue;
        for (int end = 0; end < 2; end++) {
            luar_vec3 p = box_nearest(field->box, vec3_along(local.point, local.direction, t[end]));
            bool inside = false;
            luar_error error;
            if (!luar_body_contains(field->shape, p, scanner->job->effort, &inside, &error)) return false;
            if (!inside) continue;
            line_hit hit = hit_at(scanner, line, t[end], affine_row(&field->to_local, axes[end]));
            hit.crossing.appearance = field->appearance;
            hit.crossing.face = ~(uint32_t)axes[end];
            hit.line = number;
            hit.is_doubtful = true;
            if (!LUAR_PUSH(out->hits, hit)) return false;
        }
    }
    return true;
}

/* A line that is still being traced, in the shape's coordinates. */
typedef struct open_line {
    luar_line line;
    double t, end;
    uint32_t number;
} open_line;

/* Moves the line past the hit. */
static line_hit take_hit(const luar_scanner *scanner, luar_line line, open_line *open,
                         const luar_pick *pick) {
    const luar_world *world = scanner->job->world;
    luar_hit exact = {.distance = pick->distance, .normal = vec3_of(pick->normal)};
    const luar_primitive *primitive = &world->tables.primitives.items[pick->primitive];
    /* Doubles make flat faces exact. Curved bodies gain nothing by them, and can be slow. */
    if (primitive_kind(primitive) != LUAR_ANALYTIC)
        luar_refine_hit(world, pick, vec3_along(open->line.point, open->line.direction, open->t),
                        open->line.direction, pick->margin, &exact);
    line_hit hit = hit_at(scanner, line, open->t + exact.distance, exact.normal);
    hit.line = open->number;
    bool has_items = primitive_kind(primitive) == LUAR_INSTANCE && primitive->instance->accel.nodes;
    hit.crossing.face = (uint32_t)pick->primitive * 0x9E3779B9U + (has_items ? (uint32_t)pick->element : 0);
    double cosine = fabs(vec3_dot(hit.crossing.normal, line.direction));
    open->t += pick->distance + pick->margin / fmax(cosine, 0.1);
    return hit;
}

static bool trace_lines(const luar_scanner *scanner, luar_scan_memory *memory, const luar_line *lines,
                        int count, batch *out) {
    const luar_meshing_job *job = scanner->job;
    luar_box around = box_grown(job->bounds, 0.01 * luar_box_size(job->bounds));
    open_line open[LUAR_SCAN_BATCH];
    int open_count = 0;
    for (int i = 0; i < count; i++) {
        luar_line line = line_in(&scanner->to_shape, lines[i]);
        double t[2];
        if (!clip_line(line, around, t, (int[2]){0})) continue;
        open[open_count++] = (open_line){line, t[0], t[1], (uint32_t)i};
        if (!add_cut_hits(scanner, lines[i], (uint32_t)i, out)) return false;
    }
    for (int step = 0; open_count > 0 && step < MAX_HITS; step++) {
        luar_pick picks[LUAR_SCAN_BATCH];
        luar_appearance appearances[LUAR_SCAN_BATCH];
        for (int i = 0; i < open_count; i++) {
            luar_vec3 origin = vec3_along(open[i].line.point, open[i].line.direction, open[i].t);
            round_vec3(picks[i].origin, vec3_sub(origin, job->world->origin));
            round_vec3(picks[i].direction, open[i].line.direction);
            picks[i].t_max = (float)(open[i].end - open[i].t);
        }
        if (!scan_rays_builds[job->effort.isa](job->world, memory, picks, open_count,
                                               job->keeps_appearance ? appearances : NULL) ||
            luar_machine_fault(memory->machine) || luar_is_stopping())
            return false;
        int kept = 0;
        for (int i = 0; i < open_count; i++) {
            if (picks[i].primitive == LUAR_NONE) continue;
            line_hit hit = take_hit(scanner, lines[open[i].number], &open[i], &picks[i]);
            if (job->keeps_appearance) hit.crossing.appearance = appearances[i];
            if (!LUAR_PUSH(out->hits, hit)) return false;
            if (open[i].t < open[i].end) open[kept++] = open[i];
        }
        open_count = kept;
    }
    return true;
}

static bool are_trusted(const luar_scanner *scanner, luar_line line, const line_hit *hits, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (hits[i].is_doubtful || (vec3_dot(hits[i].crossing.normal, line.direction) > 0) != i % 2)
            return false;
    /* Booleans do not settle where an instanced body's faces lie on others. */
    return count % 2 == 0 && !(scanner->has_instanced_body && scanner->leaf_count > 1);
}

/* Of the wall or gap between two crossings in a row. */
static double thickness_between(const luar_crossing *a, const luar_crossing *b) {
    if (vec3_dot(a->normal, b->normal) > -0.5) return INFINITY;
    return fabs(vec3_dot(vec3_sub(a->normal, b->normal), vec3_sub(a->position, b->position))) / 2;
}

/* Takes one line's hits, in order. `out` has room for them. */
static void keep_crossings(luar_scanner *scanner, luar_line line, const line_hit *hits, size_t count,
                           luar_crossings *out) {
    size_t first = out->count;
    bool is_trusted = are_trusted(scanner, line, hits, count), inside = false;
    for (size_t i = 0; i < count; i++) {
        bool inside_after =
            i + 1 < count &&
            (is_trusted ? !inside
                        : luar_scanner_contains(scanner, vec3_along(line.point, line.direction,
                                                                    (hits[i].t + hits[i + 1].t) / 2)));
        if (inside_after == inside) continue;
        inside = inside_after;
        luar_crossing at = hits[i].crossing;
        if ((vec3_dot(at.normal, line.direction) > 0) == inside) at.normal = vec3_scale(at.normal, -1);
        luar_crossing *last = out->count > first ? &out->items[out->count - 1] : NULL;
        at.thickness = last ? (float)thickness_between(last, &at) : INFINITY;
        if (at.thickness < scanner->min_thickness) {
            out->count--;
            continue;
        }
        if (last) last->thickness = fminf(last->thickness, at.thickness);
        out->items[out->count++] = at;
    }
}

/* They come from the rays step by step, so each line's are nearly in order already. */
static void sort_hits(const batch *in, int line_count, line_hit *sorted, uint32_t ends[]) {
    uint32_t starts[LUAR_SCAN_BATCH + 1] = {0};
    for (size_t i = 0; i < in->hits.count; i++) starts[in->hits.items[i].line + 1]++;
    for (int i = 0; i < line_count; i++) starts[i + 1] += ends[i] = starts[i];
    for (const line_hit *hit = in->hits.items; hit < in->hits.items + in->hits.count; hit++) {
        uint32_t place = ends[hit->line]++;
        for (; place > starts[hit->line] && sorted[place - 1].t > hit->t; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = *hit;
    }
}

static bool scan_batch(void *context, size_t index, int worker) {
    const scan *job = context;
    size_t first = index * LUAR_SCAN_BATCH;
    int count = job->count - first < LUAR_SCAN_BATCH ? (int)(job->count - first) : LUAR_SCAN_BATCH;
    batch *out = &job->batches[index];
    luar_scan_memory *memory = &job->scanner->memories[worker];
    if (!memory->machine) memory->machine = luar_machine_create();
    memory->min_feature = (float)job->scanner->min_feature;
    bool ok = memory->machine && LUAR_RESERVE(out->hits, (size_t)4 * LUAR_SCAN_BATCH) &&
              trace_lines(job->scanner, memory, job->lines + first, count, out);
    line_hit *sorted = ok ? luar_allocate(out->hits.count + 1, sizeof *sorted) : NULL;
    ok = sorted && LUAR_RESERVE(out->crossings, out->hits.count + 1);
    uint32_t ends[LUAR_SCAN_BATCH];
    if (ok) sort_hits(out, count, sorted, ends);
    for (int i = 0; ok && i < count; i++) {
        size_t before = out->crossings.count, start = i > 0 ? ends[i - 1] : 0;
        keep_crossings(job->scanner, job->lines[first + (size_t)i], sorted + start, ends[i] - start,
                       &out->crossings);
        job->runs[first + (size_t)i].count = (uint32_t)(out->crossings.count - before);
    }
    luar_free(sorted);
    luar_free(out->hits.items);
    return ok;
}

static bool explain_failure(const luar_scanner *scanner, luar_error *error) {
    for (int i = 0; i < LUAR_MAX_THREADS; i++) {
        const luar_machine *machine = scanner->memories[i].machine;
        if (machine && luar_machine_fault(machine))
            return luar_fail(error, "%s", luar_machine_fault(machine));
    }
    return luar_check_stop(error) && luar_out_of_memory(error);
}

bool luar_scan(luar_scanner *scanner, const luar_line *lines, size_t count, luar_crossing_run *runs,
               luar_crossings *crossings, luar_error *error) {
    size_t batch_count = (count + LUAR_SCAN_BATCH - 1) / LUAR_SCAN_BATCH, next = crossings->count;
    scan job = {scanner, lines, count, runs, luar_allocate_zeroed(batch_count + 1, sizeof(batch))};
    if (!job.batches) return luar_out_of_memory(error);
    bool ok = luar_run_jobs(scan_batch, &job, batch_count, scanner->job->effort.threads);
    for (size_t i = 0; i < batch_count; i++) {
        const luar_crossings *found = &job.batches[i].crossings;
        ok = ok && LUAR_RESERVE(*crossings, found->count + 1);
        if (ok) {
            memcpy(crossings->items + crossings->count, found->items, found->count * sizeof *found->items);
            crossings->count += found->count;
        }
        luar_free(found->items);
    }
    luar_free(job.batches);
    for (size_t i = 0; ok && i < count; next += runs[i++].count) runs[i].first = (uint32_t)next;
    return ok || explain_failure(scanner, error);
}

static luar_appearance appearance_of(const luar_meshing_job *job, const luar_material *material) {
    for (size_t i = 0; job->keeps_appearance && i < job->world->tables.materials.count; i++) {
        const luar_material_record *record = &job->world->tables.materials.items[i];
        if (record->source == material && !(record->flags & LUAR_MIXED))
            return (luar_appearance){(int32_t)i, {record->color[0], record->color[1], record->color[2]}};
    }
    return (luar_appearance){0};
}

/* Bodies are prepared here, so that any thread can test points afterwards. */
static bool prepare_leaves(luar_scanner *scanner, const luar_csg_node *node, luar_error *error) {
    const luar_meshing_job *job = scanner->job;
    for (size_t i = 0; i < node->count; i++)
        if (!prepare_leaves(scanner, &node->operands[i], error)) return false;
    const luar_shape_ops *ops = shape_ops(node->shape);
    if (ops->prepare && !ops->prepare(node->shape, job->effort, error)) return false;
    scanner->leaf_count += node->kind == LUAR_CSG_LEAF;
    scanner->has_instanced_body |= ops->add && !ops->to_unit;
    if (!ops->program || ops->implicit) return true;
    luar_placed_field field = {node->shape, ops->box(node->shape),
                               luar_affine_inverse(&node->placement.to_world),
                               appearance_of(job, node->placement.material)};
    return LUAR_PUSH(scanner->fields, field) || luar_out_of_memory(error);
}

bool luar_scanner_begin(luar_scanner *scanner, const luar_meshing_job *job, luar_error *error) {
    scanner->job = job;
    scanner->min_feature = 0.005 * luar_box_size(job->bounds);
    luar_vec3 origin =
        vec3_along(box_center(job->bounds), vec3(0.0131, 0.0173, 0.0097), luar_box_size(job->bounds));
    luar_affine turn = luar_affine_rotation(23.7, vec3(0.53, 0.61, 0.59));
    luar_affine shift = luar_affine_translation(origin), in_place = affine_identity();
    scanner->to_shape = luar_affine_multiply(&shift, &turn);
    scanner->from_shape = luar_affine_inverse(&scanner->to_shape);
    luar_placement placement = luar_placement_at(&in_place);
    return luar_csg_build(&scanner->tree, job->solid, &placement, error) &&
           luar_csg_build_index(&scanner->tree, box_everything(), error) &&
           prepare_leaves(scanner, &scanner->tree, error);
}

void luar_scanner_end(luar_scanner *scanner) {
    luar_csg_free(&scanner->tree);
    luar_free(scanner->fields.items);
    for (luar_scan_memory *memory = scanner->memories; memory < scanner->memories + LUAR_MAX_THREADS;
         memory++) {
        luar_machine_destroy(memory->machine);
        luar_free(memory->tracer);
        luar_free(memory->chunk);
    }
}
