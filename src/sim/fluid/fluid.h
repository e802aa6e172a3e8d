/* Particle water in a box, by smoothed-particle hydrodynamics (SPH). The box is divided into square tiles. A
 * tile sleeps, flat and with no particles, until something disturbs it.
 *
 * Definitions are in the scene's units and seconds. Everything else is in particle spacings, from the box's
 * corner under the lowest layer of particles. Fluids share no state. Change each on one thread at a time. */
#ifndef LUAR_FLUID_H
#define LUAR_FLUID_H
#include "base/memory.h"
#include "geometry/bvh/bvh.h"
#include "sim/fluid/particles.h"
#include "sim/fluid/steam.h"
#include "sim/fluid/surface.h"

enum {
    LUAR_FLUID_MAX_SIDE = 8000,
    LUAR_FLUID_MAX_LAYERS = 120,
    LUAR_FLUID_HEADROOM = 120,
    LUAR_FLUID_MAX_PARTICLES = 4000000,
    LUAR_FLUID_MAX_TICKS = 100000,
    LUAR_FLUID_TILE = 6,
    LUAR_FLUID_RANGE = 2, /* of a particle's kernel, and so the side of a cell */
    LUAR_ASLEEP = -1,
};

typedef struct luar_fluid_def {
    luar_box trough; /* its top is the level of the water at rest */
    double spacing, gravity, drag;
    double reach; /* how far around itself a thing wakes the water; infinite if it never sleeps */
    int layers;
    luar_steam_def steam;
} luar_fluid_def;

/* A rounded box: all within `radius` of a box. That includes spheres and capsules. */
typedef struct luar_obstacle_def {
    luar_vec3 center, half, axes[3];
    double radius;
    luar_vec3 goal; /* where a body's centre is at the end of the next step */
} luar_obstacle_def;

typedef struct luar_spout_def {
    luar_vec3 position, velocity;
    double flow; /* volume a second */
} luar_spout_def;

typedef struct luar_obstacle {
    float center[3], half[3], axes[3][4], radius;
    float extent[3]; /* from the centre to the sides of its bounds */
    float velocity[3];
} luar_obstacle;

typedef struct luar_spout {
    luar_vec3 position, velocity;
    double rate, due; /* particles a second, and the share of one that is waiting */
} luar_spout;

typedef struct luar_fluid_tile {
    int32_t place;
    int32_t sites;  /* the particles that it woke with */
    float activity; /* decays, and at 0 the tile sleeps */
    float fade;     /* from 0 to 1: how much its particles show, and how freely they move */
} luar_fluid_tile;

typedef LUAR_ARRAY(luar_obstacle) luar_obstacles;

/* All zeros is a closed fluid. */
typedef struct luar_fluid {
    luar_fluid_def def;
    luar_vec3 corner;
    float size[3], level;
    float gravity, sound_speed, viscosity;
    double longest_tick, time;

    luar_particles particles;
    int32_t cells[3];
    uint32_t poured;

    /* A place indexes a tile, or its lowest corner. A ring of sleeping tiles surrounds the box. */
    int32_t columns, rows;
    int32_t *slots;      /* by place: where the tile is in `awake`, or LUAR_ASLEEP */
    float *corner_fades; /* by place: the least fade of the tiles at that corner */
    LUAR_ARRAY(luar_fluid_tile) awake;
    size_t sites;            /* of all those together */
    float least[3], most[3]; /* around them */

    luar_obstacles still, bodies;
    luar_obstacles near; /* those of both that particles may meet */
    LUAR_ARRAY(luar_spout) spouts;

    /* These are for rays, and hold only while the surface is ready. */
    luar_fluid_surface surface;
    luar_steam steam;
} luar_fluid;

static inline int32_t tile_place(const luar_fluid *fluid, int column, int row) {
    return (row + 1) * (fluid->columns + 2) + column + 1;
}
static inline int tile_column(const luar_fluid *fluid, int32_t place) {
    return place % (fluid->columns + 2) - 1;
}
static inline int tile_row(const luar_fluid *fluid, int32_t place) {
    return place / (fluid->columns + 2) - 1;
}
static inline luar_vec3 in_spacings(const luar_fluid *fluid, luar_vec3 p) {
    return vec3_scale(vec3_sub(p, fluid->corner), 1 / fluid->def.spacing);
}
static inline bool obstacle_touches(const luar_obstacle *obstacle, const float least[3], const float most[3],
                                    float margin) {
    for (int i = 0; i < 3; i++) {
        float extent = obstacle->extent[i] + margin;
        if (obstacle->center[i] + extent < least[i] || obstacle->center[i] - extent > most[i]) return false;
    }
    return true;
}

bool luar_fluid_open(luar_fluid *fluid, const luar_fluid_def *def, luar_error *error);
void luar_fluid_close(luar_fluid *fluid);
bool luar_fluid_is_open(const luar_fluid *fluid, luar_error *error);
/* Of the water wherever it may go, and a little more. */
luar_box luar_fluid_bounds(const luar_fluid *fluid);

/* Resets the water to rest, and removes its obstacles and spouts. */
void luar_fluid_clear(luar_fluid *fluid);
bool luar_fluid_add_obstacle(luar_fluid *fluid, const luar_obstacle_def *def, luar_error *error);
bool luar_fluid_add_spout(luar_fluid *fluid, const luar_spout_def *def, luar_error *error);
/* A body lasts for the next step, which takes `seconds`. */
bool luar_fluid_add_body(luar_fluid *fluid, const luar_obstacle_def *def, double seconds, luar_error *error);
/* Takes as many ticks as stability needs. The result is the same for any number of threads. */
bool luar_fluid_step(luar_fluid *fluid, double seconds, luar_effort effort, luar_error *error);
#endif
