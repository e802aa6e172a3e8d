/* Particles kept in the order of the cells that they are in, so that neighbours lie in a few short runs. The
 * grid itself is never stored, and so may be of any size. */
#ifndef LUAR_FLUID_PARTICLES_H
#define LUAR_FLUID_PARTICLES_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* All zeros holds none. Each array has a vector to spare at its end. */
typedef struct luar_particles {
    size_t count, capacity;
    float *position[3], *velocity[3];
    float *next_position[3], *next_velocity[3]; /* what a tick writes, and sorting reads */
    float *density, *pressure;
    float *neighbour_weight; /* counts far neighbours for more than density does: 1 alone, and 8.6 in water */
    int32_t *cell;
    uint64_t *order, *spare_order; /* a cell, and below it where the particle came from */
    size_t sorted;                 /* how many of `order` hold */
    void *block;
} luar_particles;

/* Keeps only the next positions and velocities. Returns false when memory runs out. */
bool luar_particles_reserve(luar_particles *particles, size_t extra);
void luar_particles_free(luar_particles *particles);
/* Makes the next state the present one, in order of `cell`. Those whose cell is `gone` are dropped. */
void luar_particles_sort(luar_particles *particles, int32_t gone);
#endif
