/* Thin-walled glass. A window, a picture's glass or a lamp's globe lets a ray out parallel to the way that it
 * came in. Where a probe through the wall shows that, the wall is treated as one thin pane, by shadow rays,
 * photons and paths alike. So lights are sampled through it, and none of their light is counted twice. Rays
 * whose image is seen sharply are still refracted at each face. */
#ifndef LUAR_THIN_WALLS_H
#define LUAR_THIN_WALLS_H
#include "render/worker.h"

/* In these lanes of each vector of the chunk, whose interfaces are resolved, turns thin walls into panes. */
void find_thin_walls(luar_worker *w, const vmask lanes[CHUNK_VECTORS]) KERNEL(find_thin_walls);
#endif
