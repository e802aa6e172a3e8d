/* The exact box of the part of a quadric that lies behind some planes. */
#ifndef LUAR_CSG_POLYTOPE_H
#define LUAR_CSG_POLYTOPE_H
#include "geometry/quadric.h"

enum { LUAR_POLYTOPE_MAX_SIDES = 14 };

/* The points where normal . (p - origin) + offset is at most zero. */
typedef struct luar_side {
    luar_vec3 normal;
    double offset;
} luar_side;

typedef struct luar_polytope {
    luar_vec3 origin; /* somewhere near, for precision */
    double size;      /* roughly, of what is sought */
    int count;
    luar_side sides[LUAR_POLYTOPE_MAX_SIDES];
} luar_polytope;

/* Adds a normalized plane, if it cuts the box, and says whether it does. When there are too many, those that
 * cut deepest are kept. */
bool luar_polytope_cut(luar_polytope *polytope, const luar_quadric *plane, luar_box box);
/* The box of what is in both the polytope and a finite box: of the surface of q, or of its solid. Given a
 * plane as `section`, only what lies on that counts. */
luar_box luar_polytope_surface(const luar_polytope *polytope, luar_box box, const luar_quadric *q);
luar_box luar_polytope_solid(const luar_polytope *polytope, luar_box box, const luar_quadric *q,
                             const luar_quadric *section);
#endif
