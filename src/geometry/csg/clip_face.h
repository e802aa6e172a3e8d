/* Finds the pieces of one face of a CSG leaf that lie on the boundary of the whole. */
#ifndef LUAR_CSG_CLIP_FACE_H
#define LUAR_CSG_CLIP_FACE_H
#include "geometry/csg/tree.h"

/* Relative to a box's size: how far beyond a face its clip must be valid before bounding planes are added. */
#define LUAR_CLIP_MARGIN 0.01

typedef struct luar_face_origin {
    const luar_csg_node *leaf;
    luar_box window; /* no face of the leaf is on the boundary outside this */
    bool encloses;   /* the whole is a solid */
} luar_face_origin;

/* Memory that one thread reuses from face to face. All zeros to begin with. */
typedef struct luar_clip_buffers {
    luar_region clip, spare, scratch;
} luar_clip_buffers;

/* Visits each piece. It only reads the tree, so threads may share that. */
bool luar_clip_face(luar_clip_buffers *buffers, const luar_face *face, luar_face_origin origin,
                    luar_face_visitor *visit, void *context, luar_error *error);
void luar_clip_buffers_free(luar_clip_buffers *buffers);
#endif
