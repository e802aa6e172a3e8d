/* Reads regions off the tree of a boolean. */
#ifndef LUAR_GATHER_H
#define LUAR_GATHER_H
#include "geometry/factor.h"
#include "geometry/tree.h"

typedef struct luar_gatherer {
    luar_region *out, *scratch;
    luar_probe probe;      /* with no surface, it is all of its box */
    luar_box busy;         /* grows to hold the finite leaves that are written */
    const luar_face *face; /* that the probe's surface is from; may be NULL */
} luar_gatherer;

/* Writes the node's solid, as the probe finds it. */
luar_cover luar_gather_solid(luar_gatherer *g, const luar_node *node);
/* Adds to an ALL the conditions under which the probe's face, of this leaf, is a face of the whole tree. */
void luar_gather_survival(luar_gatherer *g, const luar_node *leaf, luar_operator *all);
#endif
