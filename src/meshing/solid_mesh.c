#include "meshing/solid_mesh.h"

#include "meshing/cleanup.h"
#include "meshing/contouring/contour.h"
#include "meshing/scanning/survey.h"
#include "meshing/simplify.h"

#include <float.h>

/* Shares of the tolerance. */
#define CONTOUR_ERROR 0.3
#define SIMPLIFY_ERROR 0.62

/* Shares of the solid's size. */
#define COARSEST_DEFAULT 1e-3
#define FINEST_DEFAULT 1e-4
#define FINEST_TOLERANCE 1e-6
#define TEXEL (1.0 / 128)

typedef struct mesher {
    const luar_meshing_job *job;
    luar_scanner scanner;
    luar_solid_survey survey;
    luar_draft draft;
    luar_half_edges edges;
    double size, tolerance, unit;
    double rounding; /* the most that a coordinate moves when it becomes a float */
} mesher;

static luar_meshing_stage stage_of(const mesher *m, double start, double end) {
    return (luar_meshing_stage){m->job, start, end};
}

/* By default, moving the whole surface by the tolerance would change the volume by 1.4% at most. On average a
 * curved surface moves by a seventh of it. */
static bool choose_tolerance(mesher *m, luar_error *error) {
    const luar_solid_survey *survey = &m->survey;
    m->size = vec3_magnitude(vec3_sub(survey->bounds.max, survey->bounds.min));
    m->rounding = FLT_EPSILON * fmax(vec3_magnitude(survey->bounds.min), vec3_magnitude(survey->bounds.max));
    double by_volume = survey->area > 0 ? 0.014 * survey->volume / survey->area : 0;
    m->tolerance = m->job->tolerance;
    if (m->tolerance == 0)
        m->tolerance = fmin(fmax(by_volume, FINEST_DEFAULT * m->size), COARSEST_DEFAULT * m->size);
    if (m->tolerance < FINEST_TOLERANCE * m->size)
        return luar_fail(error, "tolerance must be at least %.3g, a millionth of the shape's size, got %g",
                         FINEST_TOLERANCE * m->size, m->tolerance);
    if (m->tolerance < 8 * m->rounding)
        return luar_fail(error,
                         "the shape is too far from the origin for a file to hold it within %.3g: move it "
                         "closer, or give a tolerance of at least %.3g",
                         m->tolerance, 8.1 * m->rounding);
    /* However coarse the mesh may be, the grid can still resolve small features. */
    m->unit = fmin(m->tolerance, COARSEST_DEFAULT * m->size) / 2;
    m->scanner.min_feature = m->unit;
    m->scanner.min_thickness = m->unit / 32;
    return true;
}

static bool contour(mesher *m, luar_error *error) {
    luar_contour_limits limits = {m->tolerance,
                                  CONTOUR_ERROR * fmin(m->tolerance, 4 * COARSEST_DEFAULT * m->size),
                                  m->job->keeps_appearance ? TEXEL * m->size : INFINITY};
    luar_octree tree = {.scanner = &m->scanner, .unit = m->unit, .samples = m->survey.samples.items};
    bool ok = luar_octree_begin(&tree, m->survey.samples.count, error) &&
              luar_refine_octree(&tree, &limits, stage_of(m, 0.05, 0.4), error) &&
              luar_join_patches(&tree, &limits, &m->draft, stage_of(m, 0.4, 0.5), error);
    luar_octree_end(&tree);
    return ok && (!m->scanner.has_failed || (luar_check_stop(error) && luar_out_of_memory(error)));
}

static bool simplify(mesher *m, luar_error *error) {
    m->edges.mesh = &m->draft;
    if (!luar_link_half_edges(&m->edges) ||
        !luar_remove_specks(&m->edges, 2 * m->unit, m->scanner.min_thickness))
        return luar_out_of_memory(error);
    return luar_simplify(&m->edges, SIMPLIFY_ERROR * m->tolerance, m->size, stage_of(m, 0.5, 1), error) &&
           (luar_separate_vertices(&m->edges, fmax(4 * m->rounding, m->unit / 100)) ||
            luar_out_of_memory(error));
}

/* Leaves out what has been removed. Each vertex's entry in `leaving` becomes its number. */
static bool finish(mesher *m, luar_solid_mesh *mesh, luar_error *error) {
    const luar_draft *draft = &m->draft;
    uint32_t *numbers = m->edges.leaving;
    for (size_t i = 0; i < draft->vertices.count; i++)
        if (numbers[i] != LUAR_NO_EDGE) numbers[i] = (uint32_t)mesh->vertex_count++;
    size_t triangle_count = 0;
    for (size_t i = 0; i < draft->triangles.count; i++)
        triangle_count += !draft->triangles.items[i].is_removed;
    if (triangle_count == 0)
        return luar_fail(error, "the shape is empty, or all of it is thinner than the tolerance");
    mesh->positions = luar_allocate(mesh->vertex_count, sizeof *mesh->positions);
    mesh->triangles = luar_allocate(triangle_count, sizeof *mesh->triangles);
    if (!mesh->positions || !mesh->triangles) return luar_out_of_memory(error);
    for (size_t i = 0; i < draft->vertices.count; i++) {
        if (numbers[i] == LUAR_NO_EDGE) continue;
        luar_vec3 p = affine_point(&m->scanner.to_shape, draft->vertices.items[i].position);
        /* A base at 0 is to be at 0, and not a rounding error away. */
        for (int k = 0; k < 3; k++)
            mesh->positions[numbers[i]][k] = fabs(p.axis[k]) < m->rounding ? 0 : (float)p.axis[k];
    }
    for (size_t i = 0; i < draft->triangles.count; i++) {
        const luar_draft_triangle *from = &draft->triangles.items[i];
        if (from->is_removed) continue;
        luar_solid_triangle *to = &mesh->triangles[mesh->triangle_count++];
        for (int k = 0; k < 3; k++) {
            to->corners[k] = numbers[from->corners[k]];
            to->color[k] = from->appearance.color[k];
        }
        to->material = m->job->world->tables.materials.items[from->appearance.material].source;
    }
    mesh->tolerance = m->tolerance;
    return true;
}

static bool make_mesh(mesher *m, luar_solid_mesh *mesh, luar_error *error) {
    if (!luar_scanner_begin(&m->scanner, m->job, error) ||
        !luar_survey_solid(&m->scanner, &m->survey, stage_of(m, 0, 0.05), error))
        return false;
    if (m->survey.samples.count == 0) return luar_fail(error, "the shape is empty");
    return choose_tolerance(m, error) && contour(m, error) && simplify(m, error) && finish(m, mesh, error);
}

bool luar_mesh_solid(const luar_meshing_job *job, luar_solid_mesh *mesh, luar_error *error) {
    mesher *m = luar_allocate_zeroed(1, sizeof *m);
    if (!m) return luar_out_of_memory(error);
    m->job = job;
    bool ok = make_mesh(m, mesh, error);
    luar_scanner_end(&m->scanner);
    luar_free(m->survey.samples.items);
    luar_free_half_edges(&m->edges);
    draft_free(&m->draft);
    luar_free(m);
    return ok;
}

void luar_solid_mesh_free(luar_solid_mesh *mesh) {
    luar_free(mesh->positions);
    luar_free(mesh->triangles);
    *mesh = (luar_solid_mesh){0};
}
