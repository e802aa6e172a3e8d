/* The faces of shapes in motion, kept from one build of a world to the next, since carving them is slow.
 *
 * A shape is carved at the nearest of a fixed set of turns, which leaves its boxes nearly tight. The faces
 * that come out never depend on what was kept. */
#ifndef LUAR_CARVINGS_H
#define LUAR_CARVINGS_H
#include "scene/recording.h"

typedef struct luar_carvings luar_carvings;

/* As luar_shape_faces, for a part of that object. *carvings is NULL until they are first needed. */
bool luar_carved_faces(luar_carvings **carvings, int32_t object, const luar_shape *shape,
                       const luar_placement *outer, luar_face_visitor *visit, void *context,
                       luar_error *error);
/* Call it while the old shape still lives. Either may be NULL, and so may the carvings here and below. */
void luar_carvings_replace(luar_carvings *carvings, int32_t object, const luar_shape *before,
                           const luar_shape *after);
void luar_carvings_destroy(luar_carvings *carvings);
#endif
