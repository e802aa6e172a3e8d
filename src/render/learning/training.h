/* Training paths are ordinary paths whose vertices are kept. Each vertex has three sums of its own: for its
 * sample of the light BVH, for its bounce, and for the rest of its direct light. Once the wave has ended,
 * they are added up from the last vertex to the first, which tells each what its choices brought. */
#ifndef LUAR_TRAINING_H
#define LUAR_TRAINING_H
#include "render/learning/learning.h"
#include "render/worker.h"
#include "shading/lights/light_choice.h"

/* See luar_kernels. */
void train(luar_worker *w, luar_training_batch *batch) KERNEL(train);
void free_training(luar_worker *w) KERNEL(free_training);

/* For the worker's chunk, while w->training is set. The first moves its paths to slots of their own. */
void begin_training_vertices(luar_worker *w) KERNEL(begin_training_vertices);
void record_light_choice(luar_worker *w, int vector, const light_choice *choice) KERNEL(record_light_choice);
/* `guided` is the pdf under the guide alone, where there is one. */
void record_bounce(luar_worker *w, int vector, const bsdf_direction *bounce, const vfloat *bsdf_pdf,
                   const vfloat *guided) KERNEL(record_bounce);

/* How far from a path's slot those of its light sample and of its bounce are. */
INLINE int light_slot_offset(const luar_worker *w) { return w->training ? LANES : 0; }
INLINE int bounce_slot_offset(const luar_worker *w) { return w->training ? 2 * LANES : 0; }
#endif
