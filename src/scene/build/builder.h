/* The state shared by the parts that build one layer of a world. */
#ifndef LUAR_BUILDER_H
#define LUAR_BUILDER_H
#include "base/pointer_map.h"
#include "scene/build/motion_cache.h"
#include "scene/layout.h"
#include "scene/rounding.h"

enum {
    LUAR_MAX_PRIMITIVES = 50000000,
    LUAR_DYNAMIC = 5, /* an object that has been set this often is taken to be in motion */
};

/* The primitives from which one BVH will be built. */
typedef struct luar_build_input {
    luar_rounder rounder;
    LUAR_ARRAY(luar_bvh_item) items;
    LUAR_ARRAY(int32_t) unbounded;
    size_t thin_count; /* of the static items that have a bounding cylinder */
    bool is_group;     /* to be instanced, so it may hold only opaque faces and no instances */
    bool rejected;     /* it met something else */
} luar_build_input;

/* A lathe band, or a node over several, that is not yet in the build input. */
typedef struct luar_pending_band {
    luar_box bounds;
    luar_annulus annulus;
    int32_t primitive;
} luar_pending_band;

/* What is known of a large shape that may be used again. */
typedef struct luar_shared_shape {
    size_t faces_copied, dynamic_copies;
    luar_face_cache face_cache;
    enum { LUAR_NOT_BUILT, LUAR_BUILT, LUAR_NOT_INSTANCEABLE } state;
    luar_accel accel;
    luar_box bounds;
    size_t first_use, use_count;
    int32_t caustic_flag; /* LUAR_CASTS_CAUSTICS, if any of it is */
} luar_shared_shape;

typedef struct luar_builder {
    luar_tables *tables;
    luar_layer *layer;
    luar_build_input *input;
    luar_effort effort;
    luar_error *error;
    bool has_many_faces; /* the world has so many faces that their memory matters */
    int32_t object;
    const luar_shape *shape; /* the whole of that object */
    bool is_dynamic;
    luar_motion_cache **motion_cache; /* the world's */
    size_t owner;                     /* differs for each object and group */
    luar_pointer_map material_numbers, shared_numbers;
    LUAR_ARRAY(luar_shared_shape) shared_shapes;
    size_t recorded; /* faces, in all their caches */
    int32_t solid;   /* of the body whose faces are being added */
    luar_box solid_bounds;
    LUAR_ARRAY(luar_pending_band) bands; /* of the lathe whose faces are being added */
    luar_affine band_chart;
} luar_builder;

/* layers.c */
/* Builds the pending objects, or all of them `anew`, into at most that many layers. */
bool luar_update_layers(luar_world *world, bool anew, int most_layers, luar_effort effort, luar_error *error);
bool luar_evict(luar_world *world, int32_t object); /* makes it pending; false when memory runs out */
void luar_drop_layers(luar_world *world, int first);

/* flatten.c */
bool luar_add_shape(luar_builder *builder, const luar_shape *shape, const luar_placement *outer);
bool luar_build_accel(luar_builder *builder, luar_accel *accel); /* and empties the build input */

/* add_face.c */
luar_face_visitor luar_add_face;
bool luar_add_analytic_face(luar_builder *builder, const luar_face *face); /* a quadric or an analytic body */
/* Fills in all but the geometry. */
bool luar_begin_primitive(luar_builder *builder, const luar_face *face, luar_primitive *primitive);
/* Makes the primitive a whole sphere. It keeps the pointer. */
void luar_set_sphere(const luar_build_input *input, const struct luar_sphere_data *sphere,
                     luar_primitive *primitive);
bool luar_end_primitive(luar_builder *builder, const luar_primitive *primitive, luar_box bounds, bool emits);

/* media.c */
/* Call once the shape's faces have been added. */
bool luar_add_solid(luar_builder *builder, const luar_shape *shape, const luar_placement *outer,
                    const luar_material *filling);
bool luar_rank_media(luar_world *world, luar_effort effort, luar_error *error);

/* band_nodes.c */
/* Takes the primitive that was just added out of the build input, until its lathe's other bands are known. */
bool luar_defer_band(luar_builder *builder, const luar_face *face);
bool luar_group_bands(luar_builder *builder);

/* presplit.c */
/* Gives a primitive a bounding cylinder, if the box with these half edges is long and thin. It must have its
 * bounding sphere. */
void luar_bound_box_by_cylinder(luar_primitive *primitive, const luar_vec3 halves[3]);
/* Pre-splits long, diagonal primitives: see geometry/bvh/presplit.h. */
bool luar_presplit_primitives(luar_build_input *input, const luar_primitive *primitives);

/* add_whole.c */
bool luar_is_added_whole(const luar_builder *builder, const luar_shape *shape, const luar_placement *outer);
bool luar_add_whole(luar_builder *builder, const luar_shape *shape, const luar_placement *outer);

/* add_instance.c */
/* Prepares the bodies that a region tests against, which may have no face in the scene. NULL is allowed. */
bool luar_use_region(luar_builder *builder, const luar_term *region);
/* Instances do not nest, so this rejects the group that is being built, if there is one, and returns false.
 */
bool luar_may_instance(luar_builder *builder);
/* Begins a primitive that is an instance, or returns NULL. `to_local` maps to the shape's own coordinates, in
 * which its BVH is measured from `center`. Finish it with luar_end_primitive. */
luar_instance *luar_begin_instance(luar_builder *builder, const luar_face *face, const luar_affine *to_local,
                                   luar_vec3 center, luar_primitive *primitive);
void luar_set_instance_bvh(luar_instance *instance, const luar_bvh *bvh, const float *leaves,
                           size_t item_floats);
bool luar_add_body_instance(luar_builder *builder, const luar_face *face); /* for a body with no BVH */
bool luar_add_group_instance(luar_builder *builder, const luar_shared_shape *group,
                             const luar_placement *placement);

/* material_table.c */
bool luar_use_program(luar_builder *builder, luar_program *program);
bool luar_use_field(luar_builder *builder, luar_program *program);
/* Returns the material's row, which it adds if need be, and lists its programs. NULL is the default
 * material. */
bool luar_use_material(luar_builder *builder, const luar_material *material, int32_t *number);
/* Whether it neither transmits nor emits. Glass and lights are looked up by face, so each face needs a
 * primitive. */
bool luar_is_opaque_and_dark(const luar_material *material);

static inline int32_t flags_from_visibility(const luar_placement *placement) {
    int32_t hidden = placement->visibility.hidden * (LUAR_HIDDEN_FROM_CAMERA / LUAR_CAMERA_RAYS);
    return hidden | (hidden & LUAR_SHADOWLESS ? LUAR_CLEAR : 0);
}

/* What a primitive must be flagged with when some of it has this material. */
static inline int32_t flags_from(const luar_material_record *entry) {

    return (entry->transmittance != 0 ? LUAR_CLEAR : 0) |
           (luar_material_is_volume(entry->source) ? LUAR_VOLUME_BOUNDARY : 0) |
           (entry->flags >> LUAR_LOBE_SUBSURFACE & 1 ? LUAR_TRANSLUCENT_SOLID : 0) |
           (entry->flags & LUAR_SINGLE_SIDED ? LUAR_HIDES_BACKS : 0) |
           (entry->source && entry->source->emits_from_front ? LUAR_ONE_SIDED : 0) |
           (entry->flags & LUAR_MAY_BE_SPECULAR ? LUAR_CASTS_CAUSTICS : 0);
}
#endif
