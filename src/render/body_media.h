/* Lets the bodies that act on passing light, such as water and its steam, do so. */
#ifndef LUAR_RENDER_BODY_MEDIA_H
#define LUAR_RENDER_BODY_MEDIA_H
#include "render/worker.h"

/* Adds their haze along the rays of the wave in hand, and leaves the paths what shows through it. */
void apply_haze(luar_worker *w, int vectors) KERNEL(apply_haze);
/* Applies them to the light of traced shadow rays, in Whitted's model. */
void filter_shadow_rays(const luar_worker *w, const ray *rays, shadow_state *states, int vectors)
    KERNEL(filter_shadow_rays);
#endif
