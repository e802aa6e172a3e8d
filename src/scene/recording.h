/* A shape's faces, kept so that copies which differ only in place and material need not work them
 * out again. */
#ifndef LUAR_RECORDING_H
#define LUAR_RECORDING_H
#include "base/arena.h"
#include "base/memory.h"
#include "geometry/faces.h"

/* All zeros holds nothing. */
typedef struct luar_recording {
    bool made;
    luar_affine turn; /* the transform that it was made under, less its translation */
    LUAR_ARRAY(luar_face) faces;
    luar_arena clips;
    LUAR_ARRAY(luar_term) moved_clip;
} luar_recording;

/* As luar_shape_faces. A recording serves one shape, and is made again when that is scaled, or turned by
 * other than quarters. */
bool luar_recorded_faces(luar_recording *recording, const luar_shape *shape, const luar_placement *outer,
                         luar_face_visitor *visit, void *context, luar_error *error);
/* The two halves of that, for any placement. The further it is from the turn, the looser the boxes. */
bool luar_record_faces(luar_recording *recording, const luar_shape *shape, const luar_affine *turn,
                       luar_error *error);
bool luar_replay_faces(luar_recording *recording, const luar_placement *outer, luar_face_visitor *visit,
                       void *context, luar_error *error);
void luar_recording_free(luar_recording *recording); /* leaves it empty */
#endif
