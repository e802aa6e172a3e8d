/* Classifies a face against the rest of a CSG tree, giving the region in which it is on the boundary. */
#ifndef LUAR_CSG_CLASSIFY_H
#define LUAR_CSG_CLASSIFY_H
#include "geometry/csg/factor.h"
#include "geometry/csg/tree.h"

typedef struct luar_classifier {
    luar_region *out, *scratch;
    luar_probe probe;        /* with no surface, it covers its whole box */
    luar_box operand_bounds; /* grows to hold the finite leaves that are written */
    const luar_face *face;   /* that the probe's surface is from; may be NULL */
} luar_classifier;

/* Writes a region that agrees with the node's solid at the probe's points. */
luar_cover luar_classify_solid(luar_classifier *g, const luar_csg_node *node);
/* Adds to an ALL the conditions under which the probe's face, of this leaf, is a face of the whole tree. */
void luar_classify_face(luar_classifier *g, const luar_csg_node *leaf, luar_operator *all);
#endif
