/* A mesh while it is being made, in the scanner's coordinates. All zeros is an empty one. */
#ifndef LUAR_MESHING_DRAFT_H
#define LUAR_MESHING_DRAFT_H
#include "meshing/crossing.h"

#define LUAR_FACING_COSINE 0.8 /* the least between a sound triangle's normal and the surface's */

typedef struct luar_draft_vertex {
    luar_vec3 position;
    luar_vec3 normal; /* of the solid there; zero where that is not known, as on a sharp edge */
    double share;     /* see tolerance_share */
} luar_draft_vertex;

typedef struct luar_draft_triangle {
    uint32_t corners[3];
    float normal[3]; /* of the solid's surface, which the triangle should keep facing along */
    luar_appearance appearance;
    bool is_flat; /* that surface is a plane */
    bool is_removed;
} luar_draft_triangle;

typedef struct luar_draft {
    LUAR_ARRAY(luar_draft_vertex) vertices;
    LUAR_ARRAY(luar_draft_triangle) triangles;
} luar_draft;

static inline luar_vec3 draft_corner(const luar_draft *mesh, const luar_draft_triangle *triangle, int i) {
    return mesh->vertices.items[triangle->corners[i]].position;
}

/* Along the triangle's normal, and twice as long as its area. */
static inline luar_vec3 draft_area_vector(const luar_draft *mesh, const luar_draft_triangle *triangle) {
    luar_vec3 first = draft_corner(mesh, triangle, 0);
    return vec3_cross(vec3_sub(draft_corner(mesh, triangle, 1), first),
                      vec3_sub(draft_corner(mesh, triangle, 2), first));
}

static inline void draft_free(luar_draft *mesh) {
    luar_free(mesh->vertices.items);
    luar_free(mesh->triangles.items);
}
#endif
