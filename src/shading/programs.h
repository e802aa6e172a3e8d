/* Runs users' functions on the lanes of a chunk that need them. */
#ifndef LUAR_PROGRAMS_H
#define LUAR_PROGRAMS_H
#include "shading/surface.h"

/* Light on its way to a vector of surfaces. */
typedef struct light_sample {
    v3 wi;    /* towards the light */
    v3 light; /* its irradiance face on, then what the surface sends on of it */
    vfloat distance;
    vfloat pdf;   /* of the direction; 0 for a light of no size */
    vint emitter; /* a proxy that the shadow ray must find, or LUAR_NONE */
    vmask lanes;
    bool is_for_volume; /* given to the samplers of emitters: see is_within_light */
} light_sample;

void run_materials(chunk *c) KERNEL(run_materials);
void run_mix_amounts(chunk *c) KERNEL(run_mix_amounts);
/* Runs the programs for what fills a solid of that material. `s` need not belong to the chunk. */
void run_medium_programs(chunk *c, surface *s, const luar_material *material) KERNEL(run_medium_programs);
/* In the lanes of custom lobes, replaces the light with what they send on. */
void run_shaders(chunk *c, light_sample lights[CHUNK_VECTORS]) KERNEL(run_shaders);

/* Runs a sky's or a camera's tape on `count` points in the first three rows of inputs. */
void run_on_rows(chunk *c, const luar_program *program, int count) KERNEL(run_on_rows);

INLINE void put_row(float *row, int at, vfloat value, vmask lanes) {
    vstore(row + at, vall(lanes) ? value : vpack(value, lanes));
}
INLINE vfloat take_row(const float *row, int at, vmask lanes) {
    return vall(lanes) ? vload(row + at) : vunpack(vload(row + at), lanes);
}

/* A function may give anything, but light is finite and never negative. */
INLINE vfloat clamp_radiance(vfloat value) { return vclamp(value, 0, 1e30F); }

INLINE v3 take_color(const tape_rows *rows, int at, vmask lanes) {
    return v3_of(clamp_radiance(take_row(rows->outputs[0], at, lanes)),
                 clamp_radiance(take_row(rows->outputs[1], at, lanes)),
                 clamp_radiance(take_row(rows->outputs[2], at, lanes)));
}
#endif
