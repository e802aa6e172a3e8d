/* Faces that are kept after their visit, with copies of their clips. */
#ifndef LUAR_CSG_FACE_LIST_H
#define LUAR_CSG_FACE_LIST_H
#include "base/arena.h"
#include "base/memory.h"
#include "geometry/faces.h"

/* All zeros is an empty one. */
typedef struct luar_face_list {
    LUAR_ARRAY(luar_face) faces;
    luar_arena clips;
} luar_face_list;

luar_face_visitor luar_face_list_add;           /* its context is the list */
void luar_face_list_free(luar_face_list *list); /* leaves it empty */
#endif
