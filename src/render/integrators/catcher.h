/* A shadow catcher is lit twice, with shadows and without, into slots of its own. The picture is transparent
 * there, but for the share of the light that shadows took. */
#ifndef LUAR_CATCHER_H
#define LUAR_CATCHER_H
#include "render/worker.h"

INLINE void begin_catching(luar_worker *w, surface *s) {
    if (!w->shared->film.catches) return;
    path_state *t = &s->at.path_state;
    vmask lanes = s->active & vflagged(s->flags, LUAR_CATCHES) & is_direct_view(t);
    add_transparency(w, t->slot, v3_mean(t->weight), lanes);
    t->slot += vint_select(lanes, CAUGHT_SHADOWED, 0);
    add_transparency(w, t->slot, v3_mean(t->weight), lanes); /* how much of the sample it covers */
}

/* The lanes where the eye sees a catcher. */
INLINE vmask is_catching(const luar_worker *w, const surface *s) {
    return w->shared->film.catches ? s->active & vflagged(s->at.path_state.slot, CAUGHT_SHADOWED) &
                                         is_direct_view(&s->at.path_state)
                                   : no_lanes();
}

INLINE vint unshadowed_slot(const surface *s) {
    return s->at.path_state.slot + (CAUGHT_UNSHADOWED - CAUGHT_SHADOWED);
}
#endif
