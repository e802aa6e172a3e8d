/* The state shared by the parts that build one layer of a world. */
#ifndef LUAR_BUILDER_H
#define LUAR_BUILDER_H
#include "base/pointer_map.h"
#include "scene/carvings.h"
#include "scene/layout.h"
#include "scene/rounding.h"

enum {
    LUAR_MAX_PRIMITIVES = 50000000,
    LUAR_RESTLESS = 5, /* an object that has been set this often is taken to be in motion */
};

/* The primitives that will make one tree. */
typedef struct luar_planting {
    luar_rounder rounder;
    LUAR_ARRAY(luar_bvh_item) items;
    LUAR_ARRAY(int32_t) unbounded;
    size_t thin_count; /* of the items that have a tube, and are at rest */
    bool is_group;     /* to be instanced, so it may hold only plain faces */
    bool refused;      /* it met one that is not */
} luar_planting;

/* A band of a lathe, or a stack of them, that is not yet in a planting. */
typedef struct luar_loose_band {
    luar_box bounds;
    luar_annulus washer;
    int32_t primitive;
} luar_loose_band;

/* A large shape that may turn up again. */
typedef struct luar_repeat {
    size_t faces_copied, restless_copies;
    luar_recording recording;
    enum { LUAR_NOT_PLANTED, LUAR_PLANTED, LUAR_UNPLANTABLE } state;
    luar_tree tree;
    luar_box bounds;
    size_t first_use, use_count;
    int32_t shiny; /* LUAR_CASTS_CAUSTICS, if any of it is */
} luar_repeat;

typedef struct luar_builder {
    luar_tables *tables;
    luar_layer *layer;
    luar_planting *planting;
    luar_effort effort;
    luar_error *error;
    bool is_crowded; /* the world has so many faces that their memory matters */
    int32_t object;
    const luar_shape *shape; /* the whole of that object */
    bool is_restless;
    luar_carvings **carvings; /* the world's */
    size_t owner;             /* differs for each object and group */
    luar_pointer_map material_numbers, repeat_numbers;
    LUAR_ARRAY(luar_repeat) repeats;
    size_t recorded; /* faces, in all their recordings */
    int32_t solid;   /* of the body whose faces are being added */
    luar_box solid_bounds;
    LUAR_ARRAY(luar_loose_band) bands; /* of the lathe whose faces are being added */
    luar_affine band_chart;
} luar_builder;

/* layers.c */
/* Builds the pending objects, or all of them `anew`, into at most that many layers. */
bool luar_update_layers(luar_world *world, bool anew, int most_layers, luar_effort effort, luar_error *error);
bool luar_evict(luar_world *world, int32_t object); /* makes it pending; false when memory runs out */
void luar_drop_layers(luar_world *world, int first);

/* flatten.c */
bool luar_add_shape(luar_builder *builder, const luar_shape *shape, const luar_placement *outer);
bool luar_plant_tree(luar_builder *builder, luar_tree *tree); /* and empties the planting */

/* add_face.c */
luar_face_visitor luar_add_face;
/* Fills in all but the geometry. */
bool luar_begin_primitive(luar_builder *builder, const luar_face *face, luar_primitive *primitive);
/* Makes the primitive a whole sphere. It keeps the pointer. */
void luar_set_ball(const luar_planting *planting, const struct luar_sphere_data *ball,
                   luar_primitive *primitive);
bool luar_end_primitive(luar_builder *builder, const luar_primitive *primitive, luar_box bounds, bool emits);

/* media.c */
/* Call once the shape's faces have been added. */
bool luar_add_solid(luar_builder *builder, const luar_shape *shape, const luar_placement *outer,
                    const luar_material *filling);
bool luar_rank_media(luar_world *world, luar_effort effort, luar_error *error);

/* stacks.c */
/* Holds back from the planting the primitive that was just added, until its lathe's other bands are known. */
bool luar_hold_band(luar_builder *builder, const luar_face *face);
bool luar_stack_bands(luar_builder *builder);

/* slivers.c */
/* Gives a primitive that has its centre and radius a tube, if the box with these half edges is slender. */
void luar_fit_tube_to_box(luar_primitive *primitive, const luar_vec3 halves[3]);
/* Lists long, slanting primitives several times over, each in a box around one piece. */
bool luar_cut_slivers(luar_planting *planting, const luar_primitive *primitives);

/* add_whole.c */
bool luar_is_added_whole(const luar_builder *builder, const luar_shape *shape, const luar_placement *outer);
bool luar_add_whole(luar_builder *builder, const luar_shape *shape, const luar_placement *outer);

/* add_instance.c */
/* Readies the bodies that a region tests against, which may have no face in the scene. NULL is allowed. */
bool luar_use_region(luar_builder *builder, const luar_term *region);
bool luar_add_body(luar_builder *builder, const luar_face *face); /* a mesh, cloud, field or water */
bool luar_add_group_instance(luar_builder *builder, const luar_repeat *group,
                             const luar_placement *placement);

/* finishes.c */
bool luar_use_program(luar_builder *builder, luar_program *program);
bool luar_use_field(luar_builder *builder, luar_program *program);
/* Gives the material's row, which it adds if need be, and lists its programs. NULL is the
 * default material. */
bool luar_use_material(luar_builder *builder, const luar_material *material, int32_t *number);
luar_material_record luar_material_record_of(const luar_material *source);
/* Whether it is opaque and dark. Glass and lamps are looked up by face, so each face needs a primitive. */
bool luar_is_opaque_and_dark(const luar_material *material);

/* What a primitive must be flagged with when some of it has this finish. */
static inline int32_t flags_from(const luar_material_record *entry) {
    return (entry->transmittance != 0 ? LUAR_CLEAR : 0) |
           (entry->flags & LUAR_MAY_BE_SPECULAR ? LUAR_CASTS_CAUSTICS : 0);
}
#endif
