/* A mesh while a file is being read into it. All zeros is an empty one. */
#ifndef LUAR_MESH_DRAFT_H
#define LUAR_MESH_DRAFT_H
#include "formats/text.h"
#include "geometry/mesh.h"

/* Values that only some vertices have. Once any has one, the others get the fallback. */
typedef struct luar_attribute {
    LUAR_ARRAY(float) values;
    float fallback;
} luar_attribute;

typedef struct luar_mesh_draft {
    LUAR_ARRAY(luar_vec3) positions;
    luar_attribute normals, uvs, colors;
    LUAR_ARRAY(uint32_t) corners; /* three a triangle */
    LUAR_ARRAY(uint32_t) parts;   /* empty while every triangle is in part 0 */
    LUAR_ARRAY(uint32_t) polygon; /* the vertices of the one being read */
} luar_mesh_draft;

/* These report failure through the text. */
bool luar_draft_add_vertex(luar_mesh_draft *draft, luar_text *text, luar_vec3 position);
bool luar_draft_pad(luar_attribute *attribute, luar_text *text, size_t count); /* to that many values */
bool luar_draft_set(luar_attribute *attribute, luar_text *text, size_t vertex, const float *values,
                    size_t width);
bool luar_draft_add_corner(luar_mesh_draft *draft, luar_text *text, uint32_t vertex);
bool luar_draft_end_polygon(luar_mesh_draft *draft, luar_text *text, uint32_t part);
/* Makes linear the colours, which are as a screen shows them: up to 1 or, if any is far more, up to 255.
 * Negative ones become grey. */
void luar_draft_decode_colors(luar_mesh_draft *draft);
/* Moves the arrays into an empty mesh, and finishes that. */
bool luar_draft_finish(luar_mesh_draft *draft, luar_text *text, uint32_t part_count, luar_mesh *mesh);
void luar_draft_free(luar_mesh_draft *draft);

/* Zero stays zero. */
static inline void draft_unit_normal(luar_vec3 normal, float unit[3]) {
    double length = vec3_length(normal), scale = length > 0 ? 1 / length : 0;
    for (int axis = 0; axis < 3; axis++) unit[axis] = (float)(normal.axis[axis] * scale);
}
#endif
