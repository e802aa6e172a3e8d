/* Private to the OBJ reader. A face's corner picks a position, a uv and a normal apart; a mesh's vertex has
 * all three. So a position becomes one vertex for each way in which it is used. */
#ifndef LUAR_OBJ_VERTICES_H
#define LUAR_OBJ_VERTICES_H
#include "formats/models/mesh_draft.h"

/* Each counts from 1, with 0 for none. A negative normal is a smoothing group, whose normals are
 * worked out. */
typedef struct luar_obj_style {
    int32_t uv, normal;
} luar_obj_style;

typedef struct luar_obj_use {
    luar_obj_style style;
    uint32_t original; /* the vertex that a `v` line made */
    uint32_t next;     /* another vertex with that original; 0 for none */
} luar_obj_use;

typedef struct luar_obj_vertices {
    luar_text *text;
    luar_mesh_draft draft;
    size_t position_count;
    LUAR_ARRAY(float) uvs, normals; /* as listed */
    /* These two stay empty until a corner has a style. */
    LUAR_ARRAY(uint32_t) originals; /* for each position */
    LUAR_ARRAY(luar_obj_use) uses;  /* for each vertex */
    bool has_uvs, has_normals, has_groups;
} luar_obj_vertices;

static inline luar_vec3 obj_position(const luar_obj_vertices *vertices, size_t position) {
    /* Copies come between the positions only once there are records, and those not yet recorded are last. */
    size_t vertex = position < vertices->originals.count
                        ? vertices->originals.items[position]
                        : vertices->draft.positions.count - (vertices->position_count - position);
    return vertices->draft.positions.items[vertex];
}

/* Gives the vertex for a corner. `position` counts from 0. */
bool luar_obj_find_vertex(luar_obj_vertices *vertices, uint32_t position, luar_obj_style style,
                          uint32_t *vertex);
/* Gives the draft its uvs, normals and linear colours. */
bool luar_obj_complete_vertices(luar_obj_vertices *vertices);
void luar_obj_vertices_free(luar_obj_vertices *vertices);
#endif
