/* Finds all the crossings of a solid along whole lines. Its coordinates are the shape's, shifted and turned
 * askew, so that no line of a grid runs along a face of a model that follows the axes. */
#ifndef LUAR_MESHING_SCANNER_H
#define LUAR_MESHING_SCANNER_H
#include "base/workers.h"
#include "geometry/csg/tree.h"
#include "meshing/crossing.h"
#include "meshing/scanning/scan_rays.h"
#include "meshing/solid_mesh.h"

#include <stdatomic.h>

typedef struct luar_line {
    luar_vec3 point, direction; /* unit */
} luar_line;

/* A line's place in an array of crossings. They are in order, and enter and leave the solid in turn. */
typedef struct luar_crossing_run {
    uint32_t first, count;
} luar_crossing_run;

/* A distance field. Its bounds cut the solid off, but rays do not see them. */
typedef struct luar_placed_field {
    const luar_shape *shape;
    luar_box box;
    luar_affine to_local;
    luar_appearance appearance;
} luar_placed_field;

typedef struct luar_scanner {
    const luar_meshing_job *job;
    luar_affine to_shape, from_shape;
    /* These two may be changed between scans. */
    double min_feature;   /* rays that march may step over what is thinner */
    double min_thickness; /* thinner walls and gaps are left out */

    atomic_bool has_failed; /* memory ran out, or the work was stopped */
    luar_csg_node tree;
    size_t leaf_count;
    bool has_instanced_body;
    LUAR_ARRAY(luar_placed_field) fields;
    luar_scan_memory memories[LUAR_MAX_THREADS];
} luar_scanner;

/* Begins with zeros. End it even when this fails. */
bool luar_scanner_begin(luar_scanner *scanner, const luar_meshing_job *job, luar_error *error);
void luar_scanner_end(luar_scanner *scanner);
/* Appends the lines' crossings, and fills in a run for each line. It uses all the job's threads. */
bool luar_scan(luar_scanner *scanner, const luar_line *lines, size_t count, luar_crossing_run *runs,
               luar_crossings *crossings, luar_error *error);
/* Any thread may call this. If it fails, it sets `has_failed`. */
bool luar_scanner_contains(luar_scanner *scanner, luar_vec3 p);
#endif
