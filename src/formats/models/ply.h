/* Stanford's PLY, as text or binary. */
#ifndef LUAR_PLY_H
#define LUAR_PLY_H
#include "formats/text.h"
#include "geometry/mesh/mesh.h"

typedef struct luar_ply {
    luar_mesh mesh;     /* finished; only vertices, in a file with no faces */
    char texture[1024]; /* the picture that a comment names, or empty */
} luar_ply;

/* Fills in a `ply` of zeros, whose mesh must be freed even after a failure. */
bool luar_ply_read(luar_ply *ply, luar_text *text);
#endif
