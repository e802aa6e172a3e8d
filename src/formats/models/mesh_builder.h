/* Builds a mesh as a file is read. All zeros is an empty one. */
#ifndef LUAR_MESH_BUILDER_H
#define LUAR_MESH_BUILDER_H
#include "formats/text.h"
#include "geometry/mesh/mesh.h"

/* Values that only some vertices have. Once any has one, the others get the fallback. */
typedef struct luar_attribute {
    LUAR_ARRAY(float) values;
    float fallback;
} luar_attribute;

typedef struct luar_mesh_builder {
    LUAR_ARRAY(luar_vec3) positions;
    luar_attribute normals, uvs, colors;
    LUAR_ARRAY(uint32_t) corners; /* three a triangle */
    LUAR_ARRAY(uint32_t) parts;   /* empty while every triangle is in part 0 */
    LUAR_ARRAY(uint32_t) polygon; /* the vertices of the one being read */
    bool has_missing;             /* some position is not finite */
} luar_mesh_builder;

/* These report failure through the text. A vertex that is not finite is left out, with its faces. */
bool luar_builder_add_vertex(luar_mesh_builder *builder, luar_text *text, luar_vec3 position);
bool luar_builder_pad(luar_attribute *attribute, luar_text *text, size_t count); /* to that many values */
bool luar_builder_set(luar_attribute *attribute, luar_text *text, size_t vertex, const float *values,
                      size_t width);
bool luar_builder_add_corner(luar_mesh_builder *builder, luar_text *text, uint32_t vertex);
bool luar_builder_end_polygon(luar_mesh_builder *builder, luar_text *text, uint32_t part);
/* Converts the colours from sRGB to linear. They run up to 1 or, if any is 2 or more, up to 255.
 * Negative ones become grey. */
void luar_builder_decode_colors(luar_mesh_builder *builder);
/* Moves the arrays into an empty mesh, and finishes that. */
bool luar_builder_finish(luar_mesh_builder *builder, luar_text *text, uint32_t part_count, luar_mesh *mesh);
void luar_builder_free(luar_mesh_builder *builder);

/* Zero stays zero. */
static inline void store_unit_normal(luar_vec3 normal, float unit[3]) {
    double length = vec3_length(normal), scale = length > 0 ? 1 / length : 0;
    for (int axis = 0; axis < 3; axis++) unit[axis] = (float)(normal.axis[axis] * scale);
}
#endif
