/* Everything that gives light but the sky, in a form that rays can be aimed at. */
#ifndef LUAR_EMITTERS_H
#define LUAR_EMITTERS_H
#include "scene/layout.h"
#include "shading/lights/light.h"

typedef enum luar_emitter_kind {
    LUAR_EMITTER_POINT = 1, /* or a spot */
    LUAR_EMITTER_SUN = 2,
    LUAR_EMITTER_SPHERE = 4,
    LUAR_EMITTER_PARALLELOGRAM = 8,
    LUAR_EMITTER_TRIANGLE = 16,
    /* With any of the last three: */
    LUAR_EMITTER_ONE_SIDED = 32,
    /* Rays aimed at it must find its primitive to learn what it emits. So any shape can be a lamp, as a
     * sphere around it, and any function can colour it. */
    LUAR_EMITTER_PROXY = 64,
    LUAR_EMITTER_HIDDEN = 128, /* a sun whose disc the camera does not see */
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

/* Splits the lamps from `first` up to `end` in the middle, and is numbered by that. */
typedef struct luar_light_bvh_node {
    struct {
        float center[3], power;
    } sides[2];
    float radius_squared[2], spare[2];
} luar_light_bvh_node;

typedef struct luar_emitters {
    /* Each of these is sampled for every hit. */
    LUAR_ARRAY(luar_emitter) direct;
    /* One of these is chosen for each, by a tree that favours the near and the bright. */
    LUAR_ARRAY(luar_emitter) many;
    luar_light_bvh_node *forks;
    bool has_sun_disc;
    /* A primitive's lamp is places[first_places[primitive] + element]; only an instance counts elements. */
    int32_t *first_places;
    LUAR_ARRAY(int32_t) places;
} luar_emitters;

/* With more than `most_direct` lights, points and spots go among the many. *lamps begins as all zeros. */
bool luar_emitters_build(luar_emitters *emitters, const luar_world *world, const luar_light *lights,
                         size_t light_count, size_t most_direct);
void luar_emitters_free(luar_emitters *emitters);

/* lamp_tree.c: sorts the many, and renumbers `places`. */
bool luar_light_bvh_build(luar_emitters *emitters);
#endif
