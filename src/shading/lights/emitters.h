/* Everything that gives light but the sky, in a form that can be sampled. */
#ifndef LUAR_EMITTERS_H
#define LUAR_EMITTERS_H
#include "scene/layout.h"
#include "shading/lights/light.h"
#include "shading/lights/light_bvh.h"

typedef enum luar_emitter_kind {
    LUAR_EMITTER_POINT = 1, /* or a spot */
    LUAR_EMITTER_SUN = 2,
    LUAR_EMITTER_SPHERE = 4,
    LUAR_EMITTER_PARALLELOGRAM = 8,
    LUAR_EMITTER_TRIANGLE = 16,
    /* With any of the last three: */
    LUAR_EMITTER_ONE_SIDED = 32,
    /* A shadow ray must find its primitive to learn what it emits. So any shape can be a light, as a sphere
     * around it, and any function can colour it. */
    LUAR_EMITTER_PROXY = 64,
    LUAR_EMITTER_HIDDEN = 128, /* a light that the camera does not see */
    /* A light that is a sphere or a parallelogram. It is no part of the world, and rays go through it. A
     * sphere has the cone and the falloff of a point. */
    LUAR_EMITTER_SIZED = 256,
    /* A proxy sphere whose shape also lies in a capsule. Its line reaches `u` each way from the centre, and
     * its radius is `fade` times the sphere's. */
    LUAR_EMITTER_CAPSULE = 512,
    /* The emitter of a shape also has its primitive's LUAR_HIDDEN flags. */
} luar_emitter_kind;

typedef struct luar_emitter {
    float position[3]; /* a centre or a corner */
    int32_t kind;
    float color[3];
    float radius; /* for a sun, 1 - cos of it */
    /* Edges. For a spot or a sun, u is its direction, and v holds the two terms of a point's falloff. */
    float u[3], edge_cosine;
    float v[3], fade; /* a spot is full this much over the cosine of its edge */
} luar_emitter;

/* A further copy of an emissive mesh or sphere set. It shares the emitters and the BVH of a prototype. */
typedef struct luar_emitter_instance {
    luar_light_tree tree;
    int32_t kind; /* flags to add to the prototype's */
    float to_local[3][4], to_world[3][4];
    float color[3], scale; /* multiply those of the prototype, and its radii */
} luar_emitter_instance;

/* Where to find the emitters of a primitive. */
typedef struct luar_emitter_place {
    int32_t first;    /* in `numbers`, which has one for each element of a mesh or sphere set */
    int32_t instance; /* or LUAR_NONE */
} luar_emitter_place;

typedef struct luar_emitters {
    LUAR_ARRAY(luar_emitter) direct; /* each of these is sampled at every hit */
    bool has_sun_disc, has_sized_lights, has_hidden_shapes;

    /* One of the rest is chosen at each hit, by the light BVH. An item of a tree is an emitter's number, or
     * the complement of an instance's. */
    LUAR_ARRAY(luar_emitter) many;
    LUAR_ARRAY(luar_emitter_instance) instances;
    luar_light_bvh bvh;
    luar_light_tree tree; /* the top level; empty when there is nothing to choose */
    LUAR_ARRAY(int32_t) leaf_of_emitter, leaf_of_instance;
    luar_light_tree sized_tree; /* of the sized lights among `many`, for rays to find them by */

    luar_emitter_place *places; /* by primitive */
    LUAR_ARRAY(int32_t) numbers;
} luar_emitters;

/* With more than `most_direct` lights, all but suns go into the BVH. *emitters begins as all zeros. */
bool luar_emitters_build(luar_emitters *emitters, const luar_world *world, const luar_light *lights,
                         size_t light_count, size_t most_direct);
void luar_emitters_free(luar_emitters *emitters);

/* The last step of building: makes the top tree, of `many` from `first` on and of the instances, whose bounds
 * are given. */
bool luar_emitters_finish(luar_emitters *emitters, size_t first, const luar_light_bounds *instance_bounds);

/* A mesh or sphere set has an emitter for each element, and any other primitive is one. */
static inline bool has_emissive_elements(const luar_primitive *primitive) {
    return primitive_kind(primitive) == LUAR_INSTANCE && primitive->instance->accel.body &&
           shape_ops(primitive->instance->accel.body)->element;
}

static inline bool has_light_bvh(const luar_emitters *emitters) { return emitters->tree.end > 0; }
#endif
