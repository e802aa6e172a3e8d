/* Samples the pixels of a tile. */
#ifndef LUAR_TILE_H
#define LUAR_TILE_H
#include "render/worker.h"

/* See luar_kernels. */
int draw_tile(luar_worker *w, luar_film_tile *film_tile, int first, int count) KERNEL(draw_tile);
#endif
