/* The steam of particle water. */
#ifndef LUAR_RENDER_STEAM_H
#define LUAR_RENDER_STEAM_H
#include "render/worker.h"

/* Adds the steam along the rays of the wave in hand, and leaves their paths what shows through it. */
void apply_steam(luar_worker *w, int vectors) KERNEL(apply_steam);
#endif
