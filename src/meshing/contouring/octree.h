/* An octree whose cells know every crossing on their edges. An edge may have any number, so a wall that is
 * thinner than a cell is still seen. */
#ifndef LUAR_MESHING_OCTREE_H
#define LUAR_MESHING_OCTREE_H
#include "formats/models/key_set.h"
#include "meshing/scanning/scanner.h"

enum { LUAR_NO_CELL = 0 }; /* the root's number, which is no child or neighbour */

typedef struct luar_cell {
    int32_t corner[3], size;   /* in the smallest cells, from the origin */
    uint32_t parent, children; /* the first of eight, in which bit k of the place is the side on axis k */
    /* By axis, and then by side on the next axis plus twice that on the one after. */
    uint32_t lines[3][4];
    uint32_t first_sample, sample_count;
    bool is_queued; /* for the caller */
} luar_cell;

typedef struct luar_octree {
    luar_scanner *scanner;
    double unit;            /* the size of the smallest cell */
    luar_crossing *samples; /* which splitting reorders, so that each cell's are together */
    LUAR_ARRAY(luar_cell) cells;
    luar_key_set line_keys;
    LUAR_ARRAY(luar_crossing_run) lines;
    luar_crossings crossings;
} luar_octree;

/* Makes the root, given the first three fields. End it even when this fails. */
bool luar_octree_begin(luar_octree *tree, size_t sample_count, luar_error *error);
void luar_octree_end(luar_octree *tree);
/* Splits these leaves. Afterwards the three lines through any corner agree on whether it is in the solid. */
bool luar_octree_split(luar_octree *tree, const uint32_t *leaves, size_t count, luar_error *error);
/* The cell of the same size beyond a face, or else the larger leaf there, or LUAR_NO_CELL. */
uint32_t luar_octree_neighbour(const luar_octree *tree, uint32_t cell, int axis, int side);

/* How many of a line's crossings come before this coordinate. It is odd within the solid. */
static inline uint32_t crossings_before(const luar_octree *tree, luar_crossing_run line, int axis,
                                        double coordinate) {
    uint32_t low = 0, high = line.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (tree->crossings.items[line.first + middle].position.axis[axis] < coordinate)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static inline luar_box cell_box(const luar_octree *tree, const luar_cell *cell) {
    luar_vec3 corner = vec3(cell->corner[0], cell->corner[1], cell->corner[2]);
    return (luar_box){vec3_scale(corner, tree->unit),
                      vec3_scale(vec3_add(corner, vec3_all(cell->size)), tree->unit)};
}
#endif
