/* Subsurface scattering, as a random walk. A path that enters a surface is in a constant mixture of its own,
 * until it comes to such a surface from within and leaves it diffusely. These need w->volumes. */
#ifndef LUAR_SUBSURFACE_H
#define LUAR_SUBSURFACE_H
#include "render/volumes/volume_work.h"

/* Puts the paths that have just crossed the surface in those lanes into its mixture. */
void enter_subsurface(luar_worker *w, const surface *s, unsigned lanes, path_state *path)
    KERNEL(enter_subsurface);

/* Where walks end, makes the chunk's surfaces white, matte and seen from outside, and sets those lanes in
 * `exits`. Once they are shaded, turn them back for the other parts of mixes. */
void leave_subsurface(luar_worker *w, vmask exits[CHUNK_VECTORS]) KERNEL(leave_subsurface);
void turn_exits(luar_worker *w, const vmask exits[CHUNK_VECTORS]) KERNEL(turn_exits);
#endif
