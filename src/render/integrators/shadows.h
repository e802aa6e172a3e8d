/* Shadow rays. Most need only learn whether anything is in the way. Those that cross glass or a cut-out, or
 * that must find their emitter, are then followed from surface to surface, as crossings. */
#ifndef LUAR_SHADOWS_H
#define LUAR_SHADOWS_H
#include "render/worker.h"

/* No photons are kept in volumes, so the light samples of a point in one go through glass unbent. */
INLINE bool lights_volumes_through_glass(const luar_worker *w) {
    return w->shared->mode == LUAR_MODE_PATH && !w->job->exact && w->shared->world->glass_count > 0;
}

/* Queues a shadow ray for each light sample of the chunk, which has been multiplied by the BSDF. It adds to
 * the slot that far from its path's. */
void cast_shadows(luar_worker *w, const light_sample lights[CHUNK_VECTORS], bool coherent, int slot_offset)
    KERNEL(cast_shadows);
void flush_shadows(luar_worker *w) KERNEL(flush_shadows);
/* Takes a traced wave of crossings one surface further. */
void shade_crossings(luar_worker *w, int vectors) KERNEL(shade_crossings);
#endif
