/* What a prepared world holds. The kernels read it; only scene/ writes it. */
#ifndef LUAR_LAYOUT_H
#define LUAR_LAYOUT_H
#include "base/arena.h"
#include "base/memory.h"
#include "scene/primitive.h"
#include "scene/world.h"
#include "shading/material.h"

/* As `passes`: only shading the hit can tell how much light gets through. */
#define LUAR_SHADE_TO_SEE (-1.0F)

#define LUAR_SHINY_ROUGHNESS 0.35F /* metal up to this rough throws caustics */

typedef enum luar_finish_flag {
    LUAR_PROCEDURAL = 1, /* it has a program */
    LUAR_EMITS = 2,
    LUAR_SHEER = 4, /* its opacity may be under 1 */
    LUAR_TAKES_COLORS = 8,
    LUAR_CATCHES = 16,
    LUAR_MAY_SHINE = 32,
    LUAR_GLOWS = 64, /* it has emission, but is no lamp */
} luar_finish_flag;

/* A material as a row of records, which the kernels fetch for all their lanes at once. */
typedef struct luar_finish {
    float values[LUAR_CHANNEL_COUNT];
    int32_t kind, flags;
    float passes; /* the share of a shadow ray that crosses it */
    const luar_material *source;
    size_t last_owner; /* who last listed its programs */
} luar_finish;

/* A piece of glass. */
typedef struct luar_solid {
    luar_bvh_item box;
    const luar_test *region;
    int32_t material, object;
} luar_solid;

typedef struct luar_program_use {
    luar_program *program;
    int32_t object;
} luar_program_use;

typedef struct luar_water_use {
    const luar_water_shape *pool;
    int32_t object, face; /* the face is LUAR_NONE where it only clips or holds */
} luar_water_use;

/* Each of these arrays holds the still layer's items and then the moving layer's. */
typedef struct luar_tables {
    LUAR_ARRAY(luar_primitive) primitives;
    LUAR_ARRAY(luar_finish) finishes;
    LUAR_ARRAY(luar_solid) solids;
    LUAR_ARRAY(luar_program_use) uses;
    LUAR_ARRAY(luar_water_use) waters;
    LUAR_ARRAY(int32_t) glowing; /* primitives of which some part emits */
} luar_tables;

typedef struct luar_layer {
    luar_tree tree;
    luar_arena arena;
    LUAR_ARRAY(luar_bvh_node *) node_blocks; /* its own, and those of the groups that it instances */
    size_t primitives_end, finishes_end, solids_end, uses_end, waters_end, glowing_end;
} luar_layer;

/* Objects that have changed are traced apart, so that moving a few never rebuilds the rest. */
typedef enum luar_layer_name { LUAR_STILL, LUAR_MOVING, LUAR_LAYER_COUNT } luar_layer_name;

typedef struct luar_slot {
    const luar_shape *shape;
    luar_layer_name layer;
} luar_slot;

struct luar_world {
    luar_vec3 origin;
    luar_tables tables;
    luar_layer layers[LUAR_LAYER_COUNT];
    /* The solids that are still there. One with a higher rank fills an overlap. */
    luar_bvh media;
    LUAR_ARRAY(int32_t) solids_by_rank, solid_ranks;
    LUAR_ARRAY(luar_program *) programs;
    LUAR_ARRAY(int32_t) water_faces;
    int32_t open_water; /* the face that shadow rays may pass by, or LUAR_NONE: see light_through_water */

    LUAR_ARRAY(luar_slot) slots;
    LUAR_ARRAY(int32_t) moving;
    bool built, changed, evicted;
    void *raycast_scratch[LUAR_ISA_COUNT];
    struct luar_machine *raycast_machine;
};

/* Whether an item of the tables belongs to an object that has since left the still layer. */
static inline bool is_stale(const luar_world *world, size_t index, size_t still_end, int32_t object) {
    return index < still_end && object != LUAR_NONE && world->slots.items[object].layer != LUAR_STILL;
}
#endif
