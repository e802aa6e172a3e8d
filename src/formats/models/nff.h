/* Eric Haines's Neutral File Format, in which the Standard Procedural Databases are written. */
#ifndef LUAR_NFF_H
#define LUAR_NFF_H
#include "formats/text.h"
#include "geometry/shape.h"
#include "scene/material.h"
#include "shapes/mesh/mesh.h"
#include "shapes/sphere_set/sphere_set.h"

typedef struct luar_nff_view {
    luar_vec3 from, at, up;
    double angle; /* degrees between the centres of the top and bottom rows; 0 when there is no view */
    double width, height; /* pixels */
} luar_nff_view;

typedef struct luar_nff_light {
    luar_vec3 position, color;
} luar_nff_light;

/* Very many spheres that differ in nothing but colour, and so are kept in a sphere set. */
typedef struct luar_nff_batch {
    LUAR_ARRAY(luar_sphere_data) spheres;
    LUAR_ARRAY(float) colors;
    luar_material material;
    luar_sphere_set sphere_set;
    luar_sphere_set_shape shape;
} luar_nff_batch;

typedef struct luar_nff_primitive {
    union {
        luar_shape shape;
        luar_sphere sphere;
        luar_cone cone;
    };
    uint32_t material, batch;
} luar_nff_primitive;

/* Points into itself, and so must stay where it was read. */
typedef struct luar_nff {
    luar_nff_view view;
    luar_vec3 background;
    LUAR_ARRAY(luar_nff_light) lights;
    LUAR_ARRAY(const luar_shape *) shapes; /* finished */

    /* What the shapes are made of. */
    luar_material *materials;
    const luar_material **part_materials;
    LUAR_ARRAY(luar_nff_primitive) primitives;
    LUAR_ARRAY(luar_nff_batch *) batches; /* for each `shading` of a fill; NULL while it has few spheres */
    luar_mesh mesh;                       /* every polygon */
    luar_mesh_shape mesh_shape;
} luar_nff;

/* Fills in an `nff` of zeros, which must be freed even after a failure. */
bool luar_nff_read(luar_nff *nff, luar_text *text);
void luar_nff_free(luar_nff *nff);
#endif
