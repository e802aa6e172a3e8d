/* Fog is a blend over what is seen, directly or by way of mirrors and glass. It neither dims lights nor
 * lights anything, so it looks the same in every lit mode. */
#ifndef LUAR_FOG_H
#define LUAR_FOG_H
#include "render/worker.h"

/* Fills in the shared table of its colours, if the render needs one. */
void prepare_fog(luar_worker *w) KERNEL(prepare_fog);
/* Adds the fog in front of the current wave's hits, and scales their throughput by its transmittance. */
void apply_fog(luar_worker *w, int vectors) KERNEL(apply_fog);
#endif
