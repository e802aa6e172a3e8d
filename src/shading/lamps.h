/* Everything that gives light but the sky, in a form that rays can be aimed at. */
#ifndef LUAR_LAMPS_H
#define LUAR_LAMPS_H
#include "scene/layout.h"
#include "shading/light.h"

typedef enum luar_lamp_kind {
    LUAR_LAMP_POINT = 1, /* or a spot */
    LUAR_LAMP_SUN = 2,
    LUAR_LAMP_SPHERE = 4,
    LUAR_LAMP_PARALLELOGRAM = 8,
    LUAR_LAMP_TRIANGLE = 16,
    /* With any of the last three: */
    LUAR_LAMP_ONE_SIDED = 32,
    /* Rays aimed at it must find its primitive to learn what it emits. So any shape can be a lamp, as a
     * sphere around it, and any function can colour it. */
    LUAR_LAMP_SOUGHT = 64,
} luar_lamp_kind;

typedef struct luar_lamp {
    float position[3]; /* a centre or a corner */
    int32_t kind;
    float color[3];
    float radius; /* for a sun, 1 - cos of it */
    /* Edges. For a spot or a sun, u is its direction, and v holds the two terms of a point's falloff. */
    float u[3], edge_cosine;
    float v[3], fade; /* a spot is full this much over the cosine of its edge */
} luar_lamp;

/* Splits the lamps from `first` up to `end` in the middle, and is numbered by that. */
typedef struct luar_lamp_fork {
    struct {
        float center[3], power;
    } sides[2];
    float radius_squared[2], spare[2];
} luar_lamp_fork;

typedef struct luar_lamps {
    /* Each of these is sampled for every hit. */
    LUAR_ARRAY(luar_lamp) direct;
    /* One of these is chosen for each, by a tree that favours the near and the bright. */
    LUAR_ARRAY(luar_lamp) many;
    luar_lamp_fork *forks;
    /* A primitive's lamp is places[first_places[primitive] + element]; only an instance counts elements. */
    int32_t *first_places;
    LUAR_ARRAY(int32_t) places;
} luar_lamps;

/* With more than `most_direct` lights, points and spots go among the many. *lamps begins as all zeros. */
bool luar_lamps_build(luar_lamps *lamps, const luar_world *world, const luar_light *lights,
                      size_t light_count, size_t most_direct);
void luar_lamps_free(luar_lamps *lamps);

/* lamp_tree.c: sorts the many, and renumbers `places`. */
bool luar_lamps_plant(luar_lamps *lamps);
#endif
