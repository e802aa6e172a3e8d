/* Private to the OBJ reader. A face's corner indexes its position, uv and normal separately; a mesh's vertex
 * has all three. So a position becomes one vertex for each pair of uv and normal that it is used with. */
#ifndef LUAR_OBJ_VERTICES_H
#define LUAR_OBJ_VERTICES_H
#include "formats/models/mesh_builder.h"

/* Each counts from 1, with 0 for none. A negative normal is a smoothing group, whose normals are
 * worked out. */
typedef struct luar_obj_indices {
    int32_t uv, normal;
} luar_obj_indices;

typedef struct luar_obj_use {
    luar_obj_indices indices;
    uint32_t original; /* the vertex that a `v` line made */
    uint32_t next;     /* another vertex with that original; 0 for none */
} luar_obj_use;

typedef struct luar_obj_vertices {
    luar_text *text;
    luar_mesh_builder builder;
    size_t position_count;
    LUAR_ARRAY(float) uvs, normals; /* as listed */
    /* These two stay empty until a corner has a uv, a normal or a smoothing group. */
    LUAR_ARRAY(uint32_t) originals; /* for each position */
    LUAR_ARRAY(luar_obj_use) uses;  /* for each vertex */
    bool has_uvs, has_normals, has_groups;
} luar_obj_vertices;

static inline luar_vec3 obj_position(const luar_obj_vertices *vertices, size_t position) {
    /* Recorded positions may have copies between them. The rest are the last vertices of the builder. */
    size_t vertex = position < vertices->originals.count
                        ? vertices->originals.items[position]
                        : vertices->builder.positions.count - (vertices->position_count - position);
    return vertices->builder.positions.items[vertex];
}

/* Gives the vertex for a corner. `position` counts from 0. */
bool luar_obj_find_vertex(luar_obj_vertices *vertices, uint32_t position, luar_obj_indices indices,
                          uint32_t *vertex);
/* Gives the builder its uvs, normals and linear colours. */
bool luar_obj_complete_vertices(luar_obj_vertices *vertices);
void luar_obj_vertices_free(luar_obj_vertices *vertices);
#endif
