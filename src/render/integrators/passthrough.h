/* Rays that cross a surface without turning: cut-outs, thin panes, and glass hidden in other glass. */
#ifndef LUAR_PASSTHROUGH_H
#define LUAR_PASSTHROUGH_H
#include "render/worker.h"

/* Sends on the share of each path of the chunk that goes straight through, and leaves the rest to be shaded.
 */
void pass_paths_through(luar_worker *w, passthrough kind) KERNEL(pass_paths_through);

/* Readies a chunk for bsdf_passthrough, and gives whether anything may pass. In path mode, thin walls are
 * found in the lanes given, or without any in all of them. */
bool prepare_passthrough(luar_worker *w, const vmask *wall_lanes) KERNEL(prepare_passthrough);

#define NEGLIGIBLE_SHARE 1e-4F

/* How far past a hit a ray starts again. It moves along the ray and not the normal, so that the picture does
 * not shift; but far enough at a graze. */
INLINE vfloat restart_offset(const interaction *at) {
    return at->margin / vmax(v3_dot(at->wo, at->normal), 1e-3F);
}
INLINE ray ray_beyond(const surface *s, vmask lanes) {
    v3 direction = v3_negate(s->at.wo), origin = v3_along(s->at.position, direction, restart_offset(&s->at));
    return ray_along(vany(s->is_wall) ? v3_select(s->is_wall, s->wall_exit, origin) : origin, direction,
                     lanes);
}
#endif
