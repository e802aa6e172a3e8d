/* Fog is a blend over what is seen, directly or by way of mirrors and glass. It neither dims lights nor
 * lights anything, so it looks the same in every lit mode. */
#ifndef LUAR_FOG_H
#define LUAR_FOG_H
#include "render/worker.h"

/* Adds the fog in front of the hits of the wave in hand, and leaves their paths what shows through it. */
void apply_fog(luar_worker *w, int vectors) KERNEL(apply_fog);
#endif
