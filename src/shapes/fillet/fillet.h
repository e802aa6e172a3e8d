/* The solid that a blend adds to the union of its parts. The parts keep their own faces, which it hides near
 * the joints. There the space is cut into cells, each of which is a face, with the few leaves of the blend's
 * distance field that matter in it. */
#ifndef LUAR_SHAPES_FILLET_H
#define LUAR_SHAPES_FILLET_H
#include "geometry/distance/build.h"

/* The fillet ends where the second nearest part is as far as the radius, and touches the nearest there. The
 * two surfaces overlap by this share of the radius, within which they are less than a rounding apart. */
#define LUAR_FILLET_OVERLAP 2e-3

enum { LUAR_FILLET_MOST_MATERIALS = 8 }; /* in one cell */

typedef struct luar_fillet_cell {
    luar_shape shape;
    double radius;
    const struct luar_fillet *whole;
    const luar_distance_node *root;
    luar_box box;      /* around its surface, in the field's coordinates; may be empty */
    double least_step; /* of a ray that is not closing in on the surface */
    double reach;      /* the farthest origin of a leaf, which adds to the rounding error */
    /* A part with each of the materials that meet in it. A leaf's tag is its place here, from 1. */
    const luar_field_part *materials[LUAR_FILLET_MOST_MATERIALS];
    int material_count;
} luar_fillet_cell;

/* A k-d tree of the cells. Empty space is NULL. */
typedef struct luar_fillet_node {
    const luar_fillet_cell *cell; /* for a leaf */
    const struct luar_fillet_node *below, *above;
    int axis;
    double position;
    luar_box box; /* around all the solid in it */
} luar_fillet_node;

typedef struct luar_fillet {
    luar_fillet_cell all; /* its box is around the solid */
    luar_vec3 origin;     /* of the field's coordinates */
    const luar_fillet_node *tree;
    luar_program **programs; /* ends with NULL */
} luar_fillet;

static inline const luar_fillet *fillet_of(const luar_shape *cell) {
    return ((const luar_fillet_cell *)cell)->whole;
}

/* Makes an empty fillet, to be the last member of a union. */
void luar_fillet_init(luar_fillet *fillet, double radius);
/* Fills it in, once that union is finished; then finish the union again. The field starts as zeros, owns all
 * the memory, and must outlive the fillet. */
bool luar_fillet_build(luar_fillet *fillet, const luar_compound *blend, luar_distance_field *field,
                       luar_effort effort, luar_error *error);

/* A face's placement, with one of the cell's materials unless that is inherited or painted over. */
luar_placement luar_fillet_placement(const luar_fillet_cell *cell, int material, const luar_placement *outer);

struct luar_builder;
/* Adds a cell to a world, with a mix of its materials. */
bool luar_add_fillet_cell(struct luar_builder *builder, const luar_face *face);
#endif
