/* Private to the NFF reader: makes shapes of the entities as they come. Failure is reported through
 * the text. */
#ifndef LUAR_NFF_BUILDER_H
#define LUAR_NFF_BUILDER_H
#include "formats/models/key_set.h"
#include "formats/models/mesh_builder.h"
#include "formats/models/nff.h"

/* An `f` entity, with Kd in its colour. */
typedef struct luar_nff_fill {
    float color[3];
    struct {
        float specular, shine, transmission, ior;
    } shading;
} luar_nff_fill;

typedef struct luar_nff_builder {
    luar_nff *nff;
    luar_text *text;
    luar_mesh_builder polygons;
    luar_key_set fills, shadings;
    LUAR_ARRAY(size_t) sphere_counts; /* how many spheres have each shading */
    luar_nff_fill current;
    uint32_t fill_number, shading_number; /* the current one's, given when first needed */
} luar_nff_builder;

void luar_nff_set_fill(luar_nff_builder *in, luar_nff_fill fill);
bool luar_nff_add_sphere(luar_nff_builder *in, luar_sphere_data sphere_data);
bool luar_nff_add_cone(luar_nff_builder *in, luar_cone cone);
bool luar_nff_end_polygon(luar_nff_builder *in);
/* Makes the materials, the sphere sets and the mesh, and lists every shape. */
bool luar_nff_assemble(luar_nff_builder *in);
void luar_nff_builder_free(luar_nff_builder *in);
#endif
