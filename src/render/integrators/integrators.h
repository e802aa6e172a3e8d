/* The modes. Each shades the worker's chunk, whose paths are in w->shaded, and queues the rays that go on. */
#ifndef LUAR_INTEGRATORS_H
#define LUAR_INTEGRATORS_H
#include "render/worker.h"

typedef void integrator(luar_worker *w);
integrator shade_flat KERNEL(shade_flat), shade_whitted KERNEL(shade_whitted), shade_path KERNEL(shade_path),
    shade_guide KERNEL(shade_guide);
#endif
