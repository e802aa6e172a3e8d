/* Rays that cross a surface without turning: cut-outs, thin panes, and glass hidden in other glass. */
#ifndef LUAR_PASSTHROUGH_H
#define LUAR_PASSTHROUGH_H
#include "render/worker.h"

/* Sends on the share of each path of the chunk that goes straight through, and leaves the rest to be shaded.
 */
void pass_paths_through(luar_worker *w, passthrough kind) KERNEL(pass_paths_through);

#define NEGLIGIBLE_SHARE 1e-4F

/* How far past a hit a ray starts again. It moves along the ray and not the normal, so that the picture does
 * not shift; but far enough at a graze. */
INLINE vfloat restart_offset(const interaction *at) {
    return at->margin / vmax(v3_dot(at->wo, at->normal), 1e-3F);
}
INLINE ray ray_beyond(const interaction *at, vmask lanes) {
    v3 direction = v3_negate(at->wo);
    return ray_along(v3_along(at->position, direction, restart_offset(at)), direction, lanes);
}
#endif
