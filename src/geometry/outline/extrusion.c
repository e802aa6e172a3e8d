#include "geometry/outline/extrusion.h"

#include "geometry/outline/bevel.h"
#include "geometry/outline/boundary.h"

#include <string.h>

/* How far edges may stray from a path's curves, relative to its size. */
static const double FLATNESS = 5e-5;
/* In cells of the lattice. A narrower bevel is left out, and a vertex that near its top is on the cap. */
static const double NARROWEST_BEVEL = 16, CAP_MARGIN = 3;

/* What a vertex of the triangulation has become. */
typedef struct lifted {
    double cut; /* how far the bevel takes it from the planes of the caps */
    /* The vertices that were last made for it, on a cap, a bevel and a wall, to be used again. */
    uint32_t on_cap, on_bevel, on_wall;
} lifted;

typedef struct extruder {
    luar_extrusion *out;
    const luar_extrusion_def *def;
    luar_edges edges; /* the boundary, and then the creases */
    luar_bevel bevel;
    luar_triangulation plan;
    lifted *lifted;
    double wall_cut; /* the bevel, or 0 if that is left out */
} extruder;

static bool reserve(luar_extrusion *out, size_t vertices, size_t corners, luar_error *error) {
    if (out->corners.count + corners > 3 * (size_t)LUAR_MAX_TRIANGLES)
        return luar_fail(error, "a mesh may have %d triangles at most", LUAR_MAX_TRIANGLES);
    return (LUAR_RESERVE(out->vertices, vertices) && LUAR_RESERVE(out->corners, corners)) ||
           luar_out_of_memory(error);
}

static bool look_alike(const luar_extrusion_vertex *a, const luar_extrusion_vertex *b) {
    float difference = fabsf(a->uv[0] - b->uv[0]);
    for (int i = 0; i < 3; i++) difference += fabsf(a->normal[i] - b->normal[i]);
    return difference < 1e-6F;
}

/* Vertices come in pairs: one at the front, and then its mirror image at the back. Gives the first, which is
 * `*last` if that will do. */
static uint32_t pair_at(extruder *e, uint32_t half, luar_vec3 normal, const double *around, uint32_t *last) {
    double cut = e->lifted[e->plan.halves[half].origin].cut, depth = e->def->depth;
    luar_extrusion_vertex front = {xy_at(half_start(&e->plan, half), depth - cut),
                                   {(float)normal.x, (float)normal.y, (float)normal.z},
                                   {around ? (float)*around : 0, (float)(1 - cut / depth)},
                                   around != NULL};
    if (*last != LUAR_NO_INDEX && look_alike(&e->out->vertices.items[*last], &front)) return *last;
    luar_extrusion_vertex back = front;
    back.position.z = cut;
    back.normal[2] = -front.normal[2];
    back.uv[1] = 1 - front.uv[1];
    *last = (uint32_t)e->out->vertices.count;
    e->out->vertices.items[e->out->vertices.count++] = front;
    e->out->vertices.items[e->out->vertices.count++] = back;
    return *last;
}

static void add_triangle(luar_extrusion *out, uint32_t a, uint32_t b, uint32_t c) {
    memcpy(out->corners.items + out->corners.count, (uint32_t[]){a, b, c}, sizeof(uint32_t[3]));
    out->corners.count += 3;
}

static lifted *lifted_at(const extruder *e, uint32_t half) { return &e->lifted[e->plan.halves[half].origin]; }

/* A triangle of the front, and the same one of the back. */
static void add_front_and_back(extruder *e, uint32_t first) {
    luar_xy center = xy(0, 0);
    double cuts = 0, height = 0;
    for (uint32_t half = first; half < first + 3; half++) {
        center = xy_along(center, half_start(&e->plan, half), 1.0 / 3);
        cuts += lifted_at(e, half)->cut;
    }
    const luar_facet *facet = cuts > 0 ? luar_bevel_at(&e->bevel, center, &height) : NULL;
    uint32_t pairs[3];
    for (uint32_t i = 0, half = first; i < 3; i++, half++) {
        lifted *corner = lifted_at(e, half);
        luar_xy outward = facet ? luar_facet_normal(facet, half_start(&e->plan, half)) : xy(0, 0);
        pairs[i] =
            pair_at(e, half, vec3_unit(xy_at(outward, 1)), NULL, facet ? &corner->on_bevel : &corner->on_cap);
    }
    add_triangle(e->out, pairs[0], pairs[1], pairs[2]);
    add_triangle(e->out, pairs[2] + 1, pairs[1] + 1, pairs[0] + 1);
}

static void add_wall(extruder *e, uint32_t half) {
    luar_edge edge = luar_boundary_edge(&e->plan, &e->edges, half);
    uint32_t next = half_next(half);
    uint32_t from =
        pair_at(e, half, xy_at(edge.normals[0], 0), &edge.around[0], &lifted_at(e, half)->on_wall);
    uint32_t to = pair_at(e, next, xy_at(edge.normals[1], 0), &edge.around[1], &lifted_at(e, next)->on_wall);
    add_triangle(e->out, from + 1, to + 1, to);
    add_triangle(e->out, from + 1, to, from);
}

static bool lift_vertices(extruder *e, double spacing, luar_error *error) {
    const luar_triangulation *plan = &e->plan;
    e->lifted = luar_allocate(plan->graph.vertices.count, sizeof *e->lifted);
    if (!e->lifted) return luar_out_of_memory(error);
    for (size_t i = 0; i < plan->graph.vertices.count; i++)
        e->lifted[i] = (lifted){NAN, LUAR_NO_INDEX, LUAR_NO_INDEX, LUAR_NO_INDEX};
    for (uint32_t half = 0; half < plan->half_count; half++)
        if (half_is_boundary(plan, half)) lifted_at(e, half)->cut = e->wall_cut;
    for (uint32_t half = 0; half < plan->half_count; half++) {
        if (!plan->is_filled[half / 3] || !isnan(lifted_at(e, half)->cut)) continue;
        double height = 0;
        luar_bevel_at(&e->bevel, half_start(plan, half), &height);
        /* At least a cell, so that the front and the back stay apart where there is no wall. */
        double cut = e->wall_cut - fmax(height, spacing);
        lifted_at(e, half)->cut = cut > CAP_MARGIN * spacing ? cut : 0;
    }
    return true;
}

static bool add_faces(extruder *e, luar_error *error) {
    bool has_walls = 2 * e->wall_cut < e->def->depth;
    for (uint32_t half = 0; half < e->plan.half_count; half++) {
        if (!e->plan.is_filled[half / 3]) continue;
        if (!reserve(e->out, 10, 12, error)) return false;
        if (half % 3 == 0) add_front_and_back(e, half);
        if (has_walls && half_is_boundary(&e->plan, half)) add_wall(e, half);
    }
    return true;
}

static bool extrude(extruder *e, const luar_edges *edges, luar_error *error) {
    luar_box bounds = luar_edges_bounds(edges);
    double size = xy_box_size(bounds);
    if (!(size > 1 / LUAR_MAX_COORDINATE)) return true;
    luar_lattice lattice = luar_lattice_around(bounds);
    bool is_planned = false;
    if (!luar_triangulate_edges(&e->plan, edges, &lattice, e->def->rule, error) ||
        !luar_trace_boundary(&e->edges, &e->plan, edges, lattice.spacing, &is_planned, error))
        return false;
    if (e->edges.count == 0) return true;
    luar_smooth_corners(&e->edges, e->def->smooth);
    if (e->def->bevel > NARROWEST_BEVEL * lattice.spacing) {
        e->wall_cut = e->def->bevel;
        /* No point is further than half the size from the boundary. */
        if (!luar_bevel_build(&e->bevel, &e->edges, &lattice, fmin(e->wall_cut, 0.6 * size), error))
            return false;
    }
    if (!is_planned || e->wall_cut > 0) {
        luar_triangulation_free(&e->plan);
        if (!luar_triangulate_edges(&e->plan, &e->edges, &lattice, LUAR_NONZERO, error)) return false;
    }
    return lift_vertices(e, lattice.spacing, error) && add_faces(e, error);
}

bool luar_extrusion_add(luar_extrusion *extrusion, const luar_edges *edges, const luar_extrusion_def *def,
                        luar_error *error) {
    extruder e = {.out = extrusion, .def = def};
    bool ok = extrude(&e, edges, error);
    luar_free(e.edges.items);
    luar_bevel_free(&e.bevel);
    luar_triangulation_free(&e.plan);
    luar_free(e.lifted);
    return ok;
}

bool luar_extrusion_add_copy(luar_extrusion *extrusion, const luar_extrusion *part, luar_xy offset,
                             luar_error *error) {
    if (!reserve(extrusion, part->vertices.count, part->corners.count, error)) return false;
    for (size_t i = 0; i < part->corners.count; i++)
        extrusion->corners.items[extrusion->corners.count++] =
            part->corners.items[i] + (uint32_t)extrusion->vertices.count;
    for (size_t i = 0; i < part->vertices.count; i++) {
        luar_extrusion_vertex vertex = part->vertices.items[i];
        vertex.position = vec3_add(vertex.position, xy_at(offset, 0));
        extrusion->vertices.items[extrusion->vertices.count++] = vertex;
    }
    return true;
}

bool luar_extrusion_finish(const luar_extrusion *extrusion, luar_mesh *mesh, luar_error *error) {
    size_t count = extrusion->vertices.count;
    mesh->positions = luar_allocate(count, sizeof *mesh->positions);
    mesh->normals = luar_allocate(count, sizeof *mesh->normals);
    mesh->uvs = luar_allocate(count, sizeof *mesh->uvs);
    mesh->triangles = luar_allocate(extrusion->corners.count, sizeof(uint32_t));
    if (!mesh->positions || !mesh->normals || !mesh->uvs || !mesh->triangles)
        return luar_out_of_memory(error);
    mesh->is_extrusion = true;
    mesh->vertex_count = count;
    mesh->triangle_count = extrusion->corners.count / 3;
    if (count > 0)
        memcpy(mesh->triangles, extrusion->corners.items, extrusion->corners.count * sizeof(uint32_t));

    luar_box bounds = box_empty();
    for (size_t i = 0; i < count; i++) bounds = box_with_point(bounds, extrusion->vertices.items[i].position);
    luar_vec3 size = vec3_sub(bounds.max, bounds.min);
    for (size_t i = 0; i < count; i++) {
        const luar_extrusion_vertex *vertex = &extrusion->vertices.items[i];
        mesh->positions[i] = vertex->position;
        memcpy(mesh->normals[i], vertex->normal, sizeof vertex->normal);
        luar_vec3 offset = vec3_sub(vertex->position, bounds.min);
        for (int axis = 0; axis < 2; axis++)
            mesh->uvs[i][axis] =
                vertex->is_on_wall ? vertex->uv[axis] : (float)(offset.axis[axis] / size.axis[axis]);
    }
    return luar_mesh_finish(mesh, error);
}

void luar_extrusion_free(luar_extrusion *extrusion) {
    luar_free(extrusion->vertices.items);
    luar_free(extrusion->corners.items);
}

bool luar_extrude_path(luar_mesh *mesh, const luar_path *path, const luar_extrusion_def *def,
                       luar_error *error) {
    luar_edges edges = {0};
    luar_extrusion extrusion = {0};
    bool ok = luar_path_flatten(path, FLATNESS * xy_box_size(luar_path_bounds(path)), &edges, error) &&
              luar_extrusion_add(&extrusion, &edges, def, error) &&
              (extrusion.corners.count > 0 || luar_fail(error, "the outline encloses no area")) &&
              luar_extrusion_finish(&extrusion, mesh, error);
    luar_free(edges.items);
    luar_extrusion_free(&extrusion);
    return ok;
}
