/* Shadow rays. Most need only learn whether anything is in the way. Those that cross glass or a cut-out, or
 * that must find their emitter, are then followed from surface to surface, as crossings. */
#ifndef LUAR_SHADOWS_H
#define LUAR_SHADOWS_H
#include "render/worker.h"

/* Queues a shadow ray for each light sample of the chunk, which has been multiplied by the BSDF. It adds to
 * the slot that far from its path's. */
void cast_shadows(luar_worker *w, const light_sample lights[CHUNK_VECTORS], bool coherent, int slot_offset)
    KERNEL(cast_shadows);
void flush_shadows(luar_worker *w) KERNEL(flush_shadows);
/* Takes a traced wave of crossings one surface further. */
void shade_crossings(luar_worker *w, int vectors) KERNEL(shade_crossings);
#endif
