/* Hits on mixed materials. A ray either chooses one part at random, or is split: its chunk is shaded again
 * for each part, with that part's share of the light. Splitting leaves no noise in a picture of one sample.
 */
#ifndef LUAR_MIXES_H
#define LUAR_MIXES_H
#include "render/worker.h"

/* Chooses the first parts for a chunk that has been through find_materials. Both this and the next give
 * whether parts are left over. */
bool choose_first_parts(luar_worker *w, ray_kind kind) KERNEL(choose_first_parts);
/* Brings back the hits that have parts left over, as they were before shading, and chooses their next. */
bool choose_next_parts(luar_worker *w, ray_kind kind) KERNEL(choose_next_parts);
#endif
