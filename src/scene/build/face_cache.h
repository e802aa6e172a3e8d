/* Caches a shape's faces within one build, so that copies which differ only in position and material need no
 * CSG evaluation. Without it, a 640x360 preview of scenes/chess.lua takes 1.8 times as long, and `vases` in
 * scripts/bench/scaling 1.3 times. */
#ifndef LUAR_BUILD_FACE_CACHE_H
#define LUAR_BUILD_FACE_CACHE_H
#include "geometry/csg/face_list.h"

/* All zeros holds nothing. */
typedef struct luar_face_cache {
    bool made;
    luar_affine rotation; /* the transform that it was made under, less its translation */
    luar_face_list list;
    LUAR_ARRAY(luar_term) moved_clip;
} luar_face_cache;

/* As luar_shape_faces_on_threads. A cache serves one shape, and is refilled when that is scaled, or rotated
 * by other than right angles. */
bool luar_face_cache_faces(luar_face_cache *cache, const luar_shape *shape, const luar_placement *outer,
                           int threads, luar_face_visitor *visit, void *context, luar_error *error);
/* The two halves of that, for any placement. The further it is from `rotation`, the looser the boxes. */
bool luar_face_cache_fill(luar_face_cache *cache, const luar_shape *shape, const luar_affine *rotation,
                          int threads, luar_error *error);
bool luar_face_cache_replay(luar_face_cache *cache, const luar_placement *outer, luar_face_visitor *visit,
                            void *context, luar_error *error);
void luar_face_cache_free(luar_face_cache *cache); /* leaves it empty */
#endif
