#include "formats/gltf/vertices.h"

#include <float.h>

typedef struct reading {
    const luar_gltf_primitive *primitive;
    const uint32_t *rows;
    size_t count;
    bool was_mended, is_out_of_memory;
} reading;

static inline size_t row_of(const reading *r, size_t vertex) { return r->rows ? r->rows[vertex] : vertex; }

static inline double morphed(const luar_gltf_primitive *primitive, luar_gltf_attribute name, size_t row,
                             size_t column) {
    double value = accessor_number(&primitive->attributes[name], row, column);
    for (size_t i = 0; i < primitive->target_count; i++) {
        const luar_accessor *displacement = &primitive->targets[i].displacements[name];
        if (column < displacement->width)
            value += primitive->targets[i].weight * accessor_number(displacement, row, column);
    }
    return value;
}

/* Gives a new array of those columns, or NULL if the attribute lacks them. */
static void *read_columns(reading *r, luar_gltf_attribute name, size_t first, size_t width) {
    if (r->primitive->attributes[name].width < first + width) return NULL;
    float *values = luar_allocate(r->count, width * sizeof *values), *next = values;
    r->is_out_of_memory |= !values;
    for (size_t vertex = 0; values && vertex < r->count; vertex++) {
        for (size_t column = first; column < first + width; column++) {
            double value = morphed(r->primitive, name, row_of(r, vertex), column);
            bool is_finite = fabs(value) <= LUAR_MAX_COORDINATE;
            r->was_mended |= !is_finite;
            *next++ = is_finite ? (float)value : 0;
        }
    }
    return values;
}

static void *read_uvs(reading *r, luar_gltf_attribute name) {
    float(*uvs)[2] = read_columns(r, name, 0, 2);
    for (size_t i = 0; uvs && i < r->count; i++) uvs[i][1] = 1 - uvs[i][1];
    return uvs;
}

/* Linear blend skinning. Quantized weights do not add up to exactly 1. */
static bool blend_joints(const luar_gltf_primitive *primitive, size_t row, luar_affine *blend,
                         luar_error *error) {
    *blend = (luar_affine){0};
    double total = 0;
    for (size_t i = 0; i < primitive->joint_set_count; i++) {
        const luar_joint_set *set = &primitive->joint_sets[i];
        for (size_t column = 0; column < set->joints.width && column < set->weights.width; column++) {
            double weight = accessor_number(&set->weights, row, column);
            if (!(weight > 0)) continue;
            uint32_t joint = 0;
            if (!accessor_index(&set->joints, row, column, primitive->joint_count, &joint))
                return luar_fail(error, "a vertex has the joint %.0f, but its skin has %zu joints",
                                 accessor_number(&set->joints, row, column), primitive->joint_count);
            for (int k = 0; k < 12; k++)
                blend->m[k / 4][k % 4] += weight * primitive->joints[joint].m[k / 4][k % 4];
            total += weight;
        }
    }
    if (total == 0) *blend = affine_identity();
    for (int k = 0; total > 0 && k < 12; k++) blend->m[k / 4][k % 4] /= total;
    return true;
}

static void set_direction(float *to, luar_vec3 direction) {
    double length = vec3_length(direction);
    for (int i = 0; i < 3; i++)
        to[i] = length > 0 && length <= DBL_MAX ? (float)(direction.axis[i] / length) : 0;
}

/* By the matrix of cofactors, which serves even where the matrix has no inverse. */
static luar_vec3 transform_normal(const luar_affine *a, luar_vec3 normal) {
    luar_vec3 sum = vec3_all(0);
    for (int i = 0; i < 3; i++)
        sum = vec3_along(sum, vec3_cross(affine_column(a, (i + 1) % 3), affine_column(a, (i + 2) % 3)),
                         normal.axis[i]);
    return sum;
}

static bool skin(luar_mesh *mesh, const reading *r, luar_error *error) {
    for (size_t i = 0; i < r->count; i++) {
        luar_affine blend;
        if (!blend_joints(r->primitive, row_of(r, i), &blend, error)) return false;
        mesh->positions[i] = affine_point(&blend, mesh->positions[i]);
        if (mesh->normals)
            set_direction(mesh->normals[i], transform_normal(&blend, vec3_of(mesh->normals[i])));
        if (!mesh->tangents) continue;
        set_direction(mesh->tangents[i], affine_direction(&blend, vec3_of(mesh->tangents[i])));
        if (luar_affine_determinant(&blend) < 0) mesh->tangents[i][3] *= -1;
    }
    return true;
}

bool luar_gltf_read_vertices(luar_mesh *mesh, const luar_gltf_primitive *primitive, const uint32_t *rows,
                             bool *was_mended, luar_error *error) {
    reading r = {.primitive = primitive, .rows = rows, .count = mesh->vertex_count};
    mesh->positions = luar_allocate(r.count, sizeof *mesh->positions);
    mesh->normals = read_columns(&r, LUAR_GLTF_NORMAL, 0, 3);
    mesh->tangents = read_columns(&r, LUAR_GLTF_TANGENT, 0, 4);
    mesh->uvs = read_uvs(&r, LUAR_GLTF_UV);
    mesh->second_uvs = read_uvs(&r, LUAR_GLTF_SECOND_UV);
    mesh->colors = read_columns(&r, LUAR_GLTF_COLOR, 0, 3);
    mesh->alphas = primitive->uses_alpha ? read_columns(&r, LUAR_GLTF_COLOR, 3, 1) : NULL;
    if (!mesh->positions || r.is_out_of_memory) return luar_out_of_memory(error);
    *was_mended = r.was_mended;
    for (size_t i = 0; i < r.count; i++)
        for (size_t axis = 0; axis < 3; axis++)
            mesh->positions[i].axis[axis] = morphed(primitive, LUAR_GLTF_POSITION, row_of(&r, i), axis);
    if (primitive->joint_set_count > 0) return skin(mesh, &r, error);
    bool are_unit =
        primitive->target_count == 0 && primitive->attributes[LUAR_GLTF_NORMAL].type == LUAR_BINARY_FLOAT32;
    for (size_t i = 0; mesh->normals && !are_unit && i < r.count; i++)
        set_direction(mesh->normals[i], vec3_of(mesh->normals[i]));
    return true;
}
