/* Makes a mesh from a glTF primitive, in one pose. lua/luar/formats/gltf reads the file and chooses the pose.
 */
#ifndef LUAR_GLTF_PRIMITIVE_H
#define LUAR_GLTF_PRIMITIVE_H
#include "formats/gltf/accessor.h"
#include "geometry/mesh/mesh.h"

/* With glTF's numbers. */
typedef enum luar_gltf_mode {
    LUAR_GLTF_POINTS,
    LUAR_GLTF_LINES,
    LUAR_GLTF_LINE_LOOP,
    LUAR_GLTF_LINE_STRIP,
    LUAR_GLTF_TRIANGLES,
    LUAR_GLTF_TRIANGLE_STRIP,
    LUAR_GLTF_TRIANGLE_FAN
} luar_gltf_mode;

typedef enum luar_gltf_attribute {
    LUAR_GLTF_POSITION,
    LUAR_GLTF_NORMAL,
    LUAR_GLTF_TANGENT,
    LUAR_GLTF_UV,
    LUAR_GLTF_SECOND_UV,
    LUAR_GLTF_COLOR,
    LUAR_GLTF_ATTRIBUTE_COUNT
} luar_gltf_attribute;

typedef struct luar_morph_target {
    luar_accessor displacements[LUAR_GLTF_ATTRIBUTE_COUNT];
    double weight;
} luar_morph_target;

/* Up to four of the joints that move each vertex. */
typedef struct luar_joint_set {
    luar_accessor joints, weights;
} luar_joint_set;

/* Any accessor may be absent but that of the positions. */
typedef struct luar_gltf_primitive {
    luar_gltf_mode mode;
    luar_accessor indices, attributes[LUAR_GLTF_ATTRIBUTE_COUNT];
    bool uses_alpha; /* of its colours */
    const luar_morph_target *targets;
    const luar_joint_set *joint_sets;
    const luar_affine *joints; /* each from the bind pose to this one */
    size_t target_count, joint_set_count, joint_count;
} luar_gltf_primitive;

/* Fills in and finishes a mesh of zeros, which the caller frees even on failure. Lines become thin tubes, and
 * points give vertices with no triangles. v is turned to run upwards. Attributes other than positions that
 * are not finite become 0, and set *was_mended. */
bool luar_gltf_make_mesh(luar_mesh *mesh, const luar_gltf_primitive *primitive, bool *was_mended,
                         luar_error *error);
#endif
