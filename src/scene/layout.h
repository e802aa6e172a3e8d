/* What a prepared world holds. The kernels read it; only scene/ writes it. */
#ifndef LUAR_LAYOUT_H
#define LUAR_LAYOUT_H
#include "base/arena.h"
#include "base/memory.h"
#include "scene/material_record.h"
#include "scene/primitive.h"
#include "scene/world.h"

enum { LUAR_MOST_NEIGHBOURS = 22 };

/* A solid that encloses a medium: glass, a volume, or glass with a volume in it. */
typedef struct luar_solid {
    luar_bvh_item box;
    const luar_test *region;
    const luar_volume *volume; /* may be NULL */
    int32_t material, object;
    int32_t primitive;   /* one of its faces */
    float thickest_wall; /* that may count as thin; 0 if it has no walls */
    bool is_glass;
    bool always_refracts; /* no face of it lets light straight through */
    /* Within this of its box, only its neighbours can hold a point. 0 when they are too many to list. */
    float leeway;
    int32_t neighbour_count, neighbours[LUAR_MOST_NEIGHBOURS]; /* by rank */
} luar_solid;

typedef struct luar_program_use {
    luar_program *program;
    int32_t object;
} luar_program_use;

/* A use of a body that changes in place. */
typedef struct luar_deformable {
    const luar_shape *shape;
    int32_t object, face; /* the face is LUAR_NONE where it only clips or holds */
} luar_deformable;

/* Each of these arrays holds the items of one layer after another. */
typedef struct luar_tables {
    LUAR_ARRAY(luar_primitive) primitives;
    LUAR_ARRAY(luar_material_record) materials;
    LUAR_ARRAY(luar_solid) solids;
    LUAR_ARRAY(luar_program_use) uses, fields; /* by materials, and by distance fields */
    LUAR_ARRAY(luar_deformable) deformables;
    LUAR_ARRAY(int32_t) emissive;        /* primitives of which some part emits */
    bool has_subsurface, has_dielectric; /* some material has had that lobe */
} luar_tables;

typedef enum luar_table_name {
    LUAR_PRIMITIVES,
    LUAR_MATERIALS,
    LUAR_SOLIDS,
    LUAR_USES,
    LUAR_FIELDS,
    LUAR_DEFORMABLES,
    LUAR_EMISSIVE_PRIMITIVES,
    LUAR_TABLE_COUNT
} luar_table_name;

typedef struct luar_layer {
    luar_accel accel;
    luar_arena arena;
    LUAR_ARRAY(void *)
    node_blocks; /* the arrays of its own BVH, and of those that were built for its instances */
    size_t starts[LUAR_TABLE_COUNT]; /* of its items in each table */
    size_t moved_end;                /* of its objects in the world's `moved` */
    size_t face_count, primitive_count, removed_count;
} luar_layer;

/* Objects that have changed go in layers above the static one, each with its own BVH, so that moving a few
 * never rebuilds the rest. One that has changed since the world was prepared is pending. */
enum { LUAR_STATIC, LUAR_MOST_LAYERS = 10, LUAR_PENDING = LUAR_MOST_LAYERS };

typedef struct luar_slot {
    const luar_shape *shape;
    uint32_t first_primitive;
    uint8_t layer;
    uint8_t changes; /* counted only until it is dynamic */
} luar_slot;

typedef LUAR_ARRAY(luar_program *) luar_programs;

/* One thread's working memory for ray casts. All zeros is an empty one. */
typedef struct luar_ray_caster {
    struct luar_machine *machine;
    void *wave, *scratch[LUAR_ISA_COUNT];
} luar_ray_caster;
void luar_free_ray_caster(luar_ray_caster *caster);

struct luar_world {
    luar_vec3 origin;
    luar_tables tables;
    luar_layer layers[LUAR_MOST_LAYERS];
    int layer_count; /* 0 until it is built */
    /* The solids that are still there. One with a higher rank fills an overlap. */
    luar_bvh media;
    LUAR_ARRAY(int32_t) solids_by_rank, solid_ranks;
    size_t volume_count, glass_count; /* among them */
    luar_programs programs, fields;
    LUAR_ARRAY(int32_t) medium_faces; /* of the bodies whose kernels act on light that crosses them */

    LUAR_ARRAY(luar_slot) slots;
    LUAR_ARRAY(int32_t) moved; /* the objects of each upper layer as it was built, and then those pending */
    size_t face_count;
    /* Once it is pinned, the static layer holds only what has not changed since then. */
    struct {
        bool is_set, has_leftovers; /* of objects that have left that layer */
        luar_vec3 origin;
        size_t face_count;
    } pin;
    bool has_shading_data; /* `media` and `programs` are up to date */
    luar_ray_caster ray_caster;
    struct luar_motion_cache *motion_cache;
    int32_t failed_object; /* see luar_world_failed_object */
};

static inline float solid_diagonal(const luar_solid *solid) {
    return (float)vec3_length(vec3_sub(vec3_of(solid->box.max), vec3_of(solid->box.min)));
}

/* Gives the functions of what fills a solid their p. */
static inline const luar_mapping *mapping_of_solid(const luar_world *world, const luar_solid *solid) {
    return world->tables.primitives.items[solid->primitive].mapping;
}

/* Whether an item of a table belongs to an object that has since gone to a higher layer. */
static inline bool is_stale(const luar_world *world, luar_table_name table, size_t index, int32_t object) {
    return index < world->layers[world->slots.items[object].layer].starts[table];
}
#endif
