/* Turns any finite solid into a closed, oriented, manifold triangle mesh. It uses only ray casts and
 * point-in-solid tests, so a new kind of shape needs nothing. docs/architecture.md describes the stages. */
#ifndef LUAR_MESHING_SOLID_MESH_H
#define LUAR_MESHING_SOLID_MESH_H
#include "scene/world.h"

typedef struct luar_meshing_job {
    const luar_shape *solid; /* a boolean, so that the members of a group have no inner faces */
    luar_box bounds;         /* finite, and not empty */
    const luar_world *world; /* holds just the solid. It is prepared, and its programs have tapes */
    double tolerance;        /* 0 for the default */
    bool keeps_appearance;   /* triangles follow materials and colours too */
    luar_effort effort;      /* the number of threads does not change the result */
    /* Called on this thread, with a number from 0 to 1. Returning false stops the work. */
    bool (*progress)(void *context, double done);
    void *progress_context;
} luar_meshing_job;

typedef struct luar_solid_triangle {
    uint32_t corners[3];           /* anticlockwise, seen from outside */
    float color[3];                /* linear. This and the next are set only for `keeps_appearance` */
    const luar_material *material; /* NULL for the default */
} luar_solid_triangle;

typedef struct luar_solid_mesh {
    size_t vertex_count, triangle_count;
    float (*positions)[3]; /* no two are equal */
    luar_solid_triangle *triangles;
    double tolerance; /* that was used */
} luar_solid_mesh;

/* `mesh` begins as zeros. Free it even when this fails. */
bool luar_mesh_solid(const luar_meshing_job *job, luar_solid_mesh *mesh, luar_error *error);
void luar_solid_mesh_free(luar_solid_mesh *mesh); /* leaves it as zeros */
#endif
