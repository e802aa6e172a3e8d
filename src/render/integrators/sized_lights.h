/* Rays that meet area lights, and points and spots with a radius. Such lights block nothing, so they are kept
 * out of the world, where every shadow ray, raycast and bounding box would have to step round them. */
#ifndef LUAR_SIZED_LIGHTS_H
#define LUAR_SIZED_LIGHTS_H
#include "render/worker.h"

/* Adds the light that a traced wave of paths has passed. A camera ray ends at a light that it sees. */
void add_sized_lights(luar_worker *w, int vectors) KERNEL(add_sized_lights);
#endif
