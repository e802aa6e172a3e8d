/* Lets the bodies that act on passing light, such as water and its steam, do so. */
#ifndef LUAR_RENDER_BODY_MEDIA_H
#define LUAR_RENDER_BODY_MEDIA_H
#include "render/volumes/volume_work.h"

bool world_has_haze(const luar_world *world) KERNEL(world_has_haze);
/* Scatters the paths of the wave in hand in their haze, and leaves them what shows through it. This needs
 * w->volumes, and queues points to be lit. */
void apply_haze(luar_worker *w, int vectors) KERNEL(apply_haze);
void dim_by_haze(const luar_worker *w, const dimmed_ray *rays, int vectors) KERNEL(dim_by_haze);
/* Applies them to the light of traced shadow rays, in Whitted's model. */
void filter_shadow_rays(const luar_worker *w, const ray *rays, shadow_state *states, int vectors)
    KERNEL(filter_shadow_rays);
#endif
