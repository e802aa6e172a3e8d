/* Rays that hit nothing see the sky, and any sun that has a disc. */
#ifndef LUAR_MISS_H
#define LUAR_MISS_H
#include "render/worker.h"

void shade_misses(luar_worker *w, int vectors) KERNEL(shade_misses);
#endif
