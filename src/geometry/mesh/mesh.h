/* Triangle meshes. One mesh and its BVH serve any number of instances. */
#ifndef LUAR_MESH_H
#define LUAR_MESH_H
#include "geometry/bvh/bvh.h"
#include "math/affine.h"

enum { LUAR_MAX_TRIANGLES = 1 << 26, LUAR_MAX_VERTICES = 3 * LUAR_MAX_TRIANGLES };

/* Owns its arrays, which come from luar_allocate. Front faces wind anticlockwise. */
typedef struct luar_mesh {
    size_t vertex_count, triangle_count;
    luar_vec3 *positions;
    float (*normals)[3]; /* NULL for flat shading, as is a triangle whose normals are all zero */
    float (*uvs)[2];     /* may be NULL */
    float (*colors)[3];  /* linear; may be NULL */
    /* These three may be NULL too. A tangent's last number is 1 if the bitangent is normal x tangent, or -1.
     */
    float (*tangents)[4];
    float (*second_uvs)[2];
    float *alphas;
    uint32_t (*triangles)[3];
    uint32_t *parts; /* each triangle's, for its material; NULL when there is one part */
    uint32_t part_count;
    /* Where luar_mesh_smooth has renumbered the vertices: the number that each had, and how many there were.
     */
    uint32_t *originals;
    size_t original_count;
    luar_box bounds; /* of the triangles; set by luar_mesh_finish */
    int facing;      /* private to luar_mesh_facing */
    bool facing_known, overlooks_holes;
    bool is_extrusion; /* see has_flat_faces in geometry/shape_ops.h */

    /* Made by luar_mesh_prepare, and measured from the centre of the bounds. */
    luar_bvh bvh;
    /* A leaf of n triangles that begins at `first` has nine rows of n floats at corners + 9 * first: x, y and
     * z of the first corner, then of the second and third. */
    float *corners;
    /* Private to luar_mesh_prepare_opaque. The pre-split copy owns only its BVH and its corners. */
    struct luar_mesh *presplit;
    bool needs_no_presplit;

    /* Private to deform.h. */
    uint32_t *welds; /* for each vertex, the first that shares its normal */
    enum { LUAR_VERTEX_USE_UNKNOWN, LUAR_ALL_USED, LUAR_SOME_UNUSED } vertex_use;
} luar_mesh;

/* Call on a mesh of zeros whose counts and arrays have been filled in. Checks limits, indices and that every
 * number is finite, and sets the bounds. Messages count vertices and triangles from 1. */
bool luar_mesh_finish(luar_mesh *mesh, luar_error *error);
/* Copies each part of a mesh that has several to the mesh given for it, which starts as zeros and ends up
 * finished. A piece that is given for several parts keeps their numbers. */
bool luar_mesh_split(const luar_mesh *whole, luar_mesh *const *piece_of_part, luar_error *error);
/* Gives a mesh with no vertices copies of some of another's. False when memory runs out. */
bool luar_mesh_pick_vertices(luar_mesh *piece, const luar_mesh *whole, const uint32_t *used, size_t count);
/* Replaces the normals of a finished mesh that is not yet in a world. Edges that bend by more than `degrees`
 * stay sharp, so vertices are split and renumbered. */
bool luar_mesh_smooth(luar_mesh *mesh, double degrees, int threads, luar_error *error);
/* Builds the BVH, unless it is there already. */
bool luar_mesh_prepare(luar_mesh *mesh, luar_effort effort, luar_error *error);
/* Likewise, and gives the mesh to trace, or NULL on failure. Its BVH may list a triangle several times. */
const luar_mesh *luar_mesh_prepare_opaque(luar_mesh *mesh, luar_effort effort, luar_error *error);
/* Shared by those two. Takes ownership of `items`, which must have room for nine floats an item. */
bool luar_mesh_build_bvh(luar_mesh *mesh, luar_bvh_item *items, size_t count, luar_effort effort,
                         luar_error *error);
/* Returns 1 for a closed mesh wound outwards, -1 for one wound inwards, and 0 for an open one. Vertices at
 * the same position count as one. Worked out on first use. */
int luar_mesh_facing(luar_mesh *mesh);
/* Makes a mesh that has only small holes count as closed. Gives whether it now does. */
bool luar_mesh_overlook_holes(luar_mesh *mesh);
/* For one that is closed and wound outwards, though its edges do not pair up. */
void luar_mesh_declare_closed(luar_mesh *mesh);
bool luar_mesh_contains(const luar_mesh *mesh, luar_vec3 p);             /* closed and prepared */
double luar_mesh_distance(const luar_mesh *mesh, luar_vec3 p);           /* likewise; signed */
luar_box luar_mesh_bounds(const luar_mesh *mesh, const luar_affine *to); /* exact */
/* Each part's area in space, and then in uv. The mesh has uvs. */
void luar_mesh_areas(const luar_mesh *mesh, double (*areas)[2]);
void luar_mesh_free_bvh(luar_mesh *mesh); /* leaves it unprepared */
void luar_mesh_free(luar_mesh *mesh);     /* frees the arrays; all zeros is allowed */

static inline size_t luar_mesh_given_vertex_count(const luar_mesh *mesh) {
    return mesh->originals ? mesh->original_count : mesh->vertex_count;
}

/* Whether its vertices have more than positions. */
static inline bool luar_mesh_has_attributes(const luar_mesh *mesh) {
    return mesh->normals || mesh->uvs || mesh->colors || mesh->tangents || mesh->second_uvs || mesh->alphas;
}
#endif
