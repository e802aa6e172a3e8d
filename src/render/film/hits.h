/* Fills LUAR_AOV_HITS from the wave in hand, once it has been traced. */
#ifndef LUAR_HITS_H
#define LUAR_HITS_H
#include "render/worker.h"

void record_first_hits(luar_worker *w, int vectors) KERNEL(record_first_hits); /* of camera rays */
void record_further_hits(luar_worker *w, int vectors) KERNEL(record_further_hits);
#endif
