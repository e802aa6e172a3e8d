/* A shadow catcher is lit twice, with shadows and without, into slots of its own. The picture is transparent
 * there, but for the share of the light that shadows took. */
#ifndef LUAR_CATCHER_H
#define LUAR_CATCHER_H
#include "render/worker.h"

INLINE void begin_catching(luar_worker *w, const surface *s, path_state *path) {
    if (!w->catches) return;
    vmask lanes = has_flag(s, LUAR_CATCHES) & is_camera_ray(path);
    add_transparency(w, path->slot, v3_mean(path->throughput), lanes);
    path->slot += vint_select(lanes, CAUGHT_SHADOWED, 0);
    add_transparency(w, path->slot, v3_mean(path->throughput), lanes); /* how much of the sample it covers */
}

/* The lanes where the camera sees a catcher. */
INLINE vmask is_catching(const luar_worker *w, const surface *s, const path_state *path) {
    return w->catches ? s->active & vflagged(path->slot, CAUGHT_SHADOWED) & is_camera_ray(path) : no_lanes();
}

INLINE vint unshadowed_slot(const path_state *path) {
    return path->slot + (CAUGHT_UNSHADOWED - CAUGHT_SHADOWED);
}
#endif
