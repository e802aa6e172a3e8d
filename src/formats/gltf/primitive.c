#include "formats/gltf/primitive.h"

#include "formats/gltf/vertices.h"

enum { TUBE_SIDES = 4, TUBE_VERTICES = 2 * TUBE_SIDES };
#define TUBE_RADIUS 1e-3 /* as a share of the diagonal of all the lines' box */

static bool has_lines(luar_gltf_mode mode) { return mode != LUAR_GLTF_POINTS && mode < LUAR_GLTF_TRIANGLES; }

/* The mesh takes so many vertices for each point, line or triangle. */
static size_t corners_of_element(luar_gltf_mode mode) {
    return mode == LUAR_GLTF_POINTS ? 1 : has_lines(mode) ? TUBE_VERTICES : 3;
}

static size_t count_elements(luar_gltf_mode mode, size_t indices) {
    switch (mode) {
    case LUAR_GLTF_POINTS: return indices;
    case LUAR_GLTF_LINES: return indices / 2;
    case LUAR_GLTF_LINE_LOOP: return indices < 2 ? 0 : indices;
    case LUAR_GLTF_LINE_STRIP: return indices < 2 ? 0 : indices - 1;
    case LUAR_GLTF_TRIANGLES: return indices / 3;
    default: return indices < 3 ? 0 : indices - 2;
    }
}

/* Which of the indices gives that corner. */
static inline size_t place_of(luar_gltf_mode mode, size_t element, size_t corner, size_t indices) {
    switch (mode) {
    case LUAR_GLTF_POINTS: return element;
    case LUAR_GLTF_LINES: return 2 * element + corner / TUBE_SIDES;
    case LUAR_GLTF_TRIANGLES: return 3 * element + corner;
    case LUAR_GLTF_TRIANGLE_STRIP: return element + (element % 2 ? (3 - corner) % 3 : corner);
    case LUAR_GLTF_TRIANGLE_FAN: return corner == 2 ? 0 : element + 1 + corner;
    default: return (element + corner / TUBE_SIDES) % indices;
    }
}

static bool list_corners(const luar_gltf_primitive *primitive, size_t indices, uint32_t *corners,
                         luar_error *error) {
    size_t vertices = primitive->attributes[LUAR_GLTF_POSITION].count;
    size_t count = count_elements(primitive->mode, indices), width = corners_of_element(primitive->mode);
    for (size_t element = 0; element < count; element++) {
        for (size_t corner = 0; corner < width; corner++, corners++) {
            size_t place = place_of(primitive->mode, element, corner, indices);
            *corners = (uint32_t)place;
            if (primitive->indices.width > 0 &&
                !accessor_index(&primitive->indices, place, 0, vertices, corners))
                return luar_fail(error, "it has %zu vertices, but an index of %.0f", vertices,
                                 accessor_number(&primitive->indices, place, 0));
        }
    }
    return true;
}

static bool all_have_count(const luar_accessor *accessors, size_t length, size_t count) {
    for (size_t i = 0; i < length; i++)
        if (accessors[i].width > 0 && accessors[i].count != count) return false;
    return true;
}

static bool check_counts(const luar_gltf_primitive *primitive, luar_error *error) {
    const luar_accessor *positions = &primitive->attributes[LUAR_GLTF_POSITION];
    if (positions->width != 3) return luar_fail(error, "its positions are not vectors of three");
    bool agree = all_have_count(primitive->attributes, LUAR_GLTF_ATTRIBUTE_COUNT, positions->count);
    for (size_t i = 0; i < primitive->target_count; i++)
        agree &=
            all_have_count(primitive->targets[i].displacements, LUAR_GLTF_ATTRIBUTE_COUNT, positions->count);
    for (size_t i = 0; i < primitive->joint_set_count; i++)
        agree &= all_have_count(&primitive->joint_sets[i].joints, 1, positions->count) &&
                 all_have_count(&primitive->joint_sets[i].weights, 1, positions->count);
    return agree ||
           luar_fail(error, "it has %zu positions, but an attribute of another length", positions->count);
}

static bool add_triangles(luar_mesh *mesh, size_t count) {
    mesh->triangle_count = count;
    mesh->triangles = luar_allocate(count, sizeof *mesh->triangles);
    return mesh->triangles != NULL;
}

/* Spreads the copies of a line's two ends into rings, and joins those. */
static void make_tube(luar_mesh *mesh, uint32_t first, double radius) {
    luar_vec3 along = vec3_sub(mesh->positions[first + TUBE_SIDES], mesh->positions[first]);
    along = vec3_length(along) > 0 ? vec3_unit(along) : vec3(0, 0, 1);
    luar_vec3 out = vec3_unit(vec3_cross(along, fabs(along.x) < 0.5 ? vec3(1, 0, 0) : vec3(0, 1, 0)));
    for (uint32_t side = 0; side < TUBE_SIDES; side++, out = vec3_cross(along, out)) {
        uint32_t a = first + side, b = first + (side + 1) % TUBE_SIDES;
        for (uint32_t end = a; end < first + TUBE_VERTICES; end += TUBE_SIDES)
            mesh->positions[end] = vec3_along(mesh->positions[end], out, radius);
        memcpy(mesh->triangles[a], (uint32_t[]){a, b, b + TUBE_SIDES}, sizeof *mesh->triangles);
        memcpy(mesh->triangles[a + TUBE_SIDES], (uint32_t[]){a, b + TUBE_SIDES, a + TUBE_SIDES},
               sizeof *mesh->triangles);
    }
}

static bool make_tubes(luar_mesh *mesh) {
    if (!add_triangles(mesh, mesh->vertex_count)) return false;
    luar_box box = box_empty();
    for (size_t i = 0; i < mesh->vertex_count; i++) box = box_with_point(box, mesh->positions[i]);
    for (uint32_t first = 0; first < mesh->vertex_count; first += TUBE_VERTICES)
        make_tube(mesh, first, TUBE_RADIUS * vec3_length(vec3_sub(box.max, box.min)));
    return true;
}

/* For a mesh with a vertex for each corner. */
static bool join_corners(luar_mesh *mesh, luar_gltf_mode mode) {
    if (mode == LUAR_GLTF_POINTS) return true;
    if (has_lines(mode)) return make_tubes(mesh);
    if (!add_triangles(mesh, mesh->vertex_count / 3)) return false;
    for (uint32_t i = 0; i < mesh->vertex_count; i++) mesh->triangles[i / 3][i % 3] = i;
    return true;
}

bool luar_gltf_make_mesh(luar_mesh *mesh, const luar_gltf_primitive *primitive, bool *was_mended,
                         luar_error *error) {
    if (!check_counts(primitive, error)) return false;
    size_t vertices = primitive->attributes[LUAR_GLTF_POSITION].count;
    size_t indices = primitive->indices.width > 0 ? primitive->indices.count : vertices;
    size_t count = count_elements(primitive->mode, indices) * corners_of_element(primitive->mode);
    if (count == 0) return true;
    if (count > LUAR_MAX_VERTICES) return luar_fail(error, "it has more than %d corners", LUAR_MAX_VERTICES);
    uint32_t *corners = luar_allocate(count, sizeof *corners);
    if (!corners) return luar_out_of_memory(error);
    bool ok = list_corners(primitive, indices, corners, error);
    /* Many primitives may each use a few of one long list of vertices, which is then not copied whole. */
    if (primitive->mode >= LUAR_GLTF_TRIANGLES && vertices <= count) {
        mesh->vertex_count = vertices;
        mesh->triangle_count = count / 3;
        mesh->triangles = (uint32_t(*)[3])corners;
        ok = ok && luar_gltf_read_vertices(mesh, primitive, NULL, was_mended, error);
    } else {
        mesh->vertex_count = count;
        ok = ok && luar_gltf_read_vertices(mesh, primitive, corners, was_mended, error) &&
             (join_corners(mesh, primitive->mode) || luar_out_of_memory(error));
        luar_free(corners);
    }
    return ok && luar_mesh_finish(mesh, error);
}
