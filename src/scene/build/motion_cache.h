/* Caches the faces of moving shapes from one build of a world to the next, since CSG evaluation is slow.
 * Without it, a preview of scenes/turntable.lua takes 1.45 times as long.
 *
 * A shape is evaluated at the nearest of a fixed set of rotations, which leaves its boxes nearly tight. The
 * resulting faces never depend on what was cached. */
#ifndef LUAR_BUILD_MOTION_CACHE_H
#define LUAR_BUILD_MOTION_CACHE_H
#include "scene/build/face_cache.h"

typedef struct luar_motion_cache luar_motion_cache;

/* As luar_shape_faces_on_threads, for a part of that object. *cache is NULL until it is first needed. */
bool luar_motion_cache_faces(luar_motion_cache **cache, int32_t object, const luar_shape *shape,
                             const luar_placement *outer, int threads, luar_face_visitor *visit,
                             void *context, luar_error *error);
/* Call it while the old shape is still alive. Either shape may be NULL, and so may the cache, here and
 * below. */
void luar_motion_cache_replace(luar_motion_cache *cache, int32_t object, const luar_shape *before,
                               const luar_shape *after);
void luar_motion_cache_destroy(luar_motion_cache *cache);
#endif
