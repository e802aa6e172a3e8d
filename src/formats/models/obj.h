/* Wavefront OBJ geometry. Its material libraries are left to the caller. */
#ifndef LUAR_OBJ_H
#define LUAR_OBJ_H
#include "formats/models/key_set.h"
#include "formats/text.h"
#include "geometry/mesh/mesh.h"

typedef struct luar_obj {
    luar_mesh mesh;          /* finished; only vertices, in a file with no faces */
    luar_key_set part_names; /* what followed `usemtl`, or nothing */
    luar_key_set libraries;  /* what followed each `mtllib` */
} luar_obj;

/* Fills in an `obj` of zeros, which must be freed even after a failure. */
bool luar_obj_read(luar_obj *obj, luar_text *text);
void luar_obj_free(luar_obj *obj);
#endif
