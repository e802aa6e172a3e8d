/* Upper bounds on the density of each volume that varies, on a coarse grid over its solid. */
#ifndef LUAR_MAJORANTS_H
#define LUAR_MAJORANTS_H
#include "base/isa.h"
#include "scene/layout.h"
#include "tape/tape.h"

/* A ray is taken to be in a cell once it is within this share of the cell's side. */
#define LUAR_CELL_OVERLAP 1e-3F

/* The outermost cells are empty, and reach to infinity. An empty cell holds 0, or -n if all the cells up to n
 * away from it along each axis are empty too. */
typedef struct luar_majorant_grid {
    float corner[3], side[3]; /* of the first cell */
    int32_t size[3];
    size_t first; /* of its values, in which x runs fastest */
} luar_majorant_grid;

typedef struct luar_majorants {
    LUAR_ARRAY(luar_majorant_grid) grids; /* by solid */
    LUAR_ARRAY(float) values;
} luar_majorants;

typedef struct luar_majorants_def {
    const luar_world *world;
    luar_vec3 eye; /* from the world's origin */
    float time;
    double cells; /* about how many all the grids may have together */
} luar_majorants_def;

/* *majorants begins as all zeros, and may be built again. False when memory runs out. */
bool build_majorants(luar_majorants *majorants, const luar_majorants_def *def, luar_machine *machine)
    KERNEL(build_majorants);

static inline void luar_majorants_free(luar_majorants *majorants) {
    luar_free(majorants->grids.items);
    luar_free(majorants->values.items);
}
#endif
