/* Aims at lamps, and says how likely a direction was to be aimed in. Densities are per solid angle. */
#ifndef LUAR_LIGHT_SAMPLING_H
#define LUAR_LIGHT_SAMPLING_H
#include "shading/lights/emitters.h"
#include "shading/programs.h"

/* Each sets all of *in, and narrows in->lanes, which the caller sets first. */
void sample_light(const luar_emitter *emitter, const v3 *from, const sample2 *r, light_sample *in)
    KERNEL(sample_light);
void sample_light_bvh(const luar_emitters *all, const v3 *from, const sample2 *given, light_sample *in)
    KERNEL(sample_light_bvh);

/* For lanes whose material emits: their lamps' numbers. */
void find_emitters(const luar_emitters *all, const chunk *c, const surface *s, unsigned lanes, vint *numbers)
    KERNEL(find_emitters);
/* The density with which sample_light_bvh would have sent these rays here, from that far back. */
void light_pdf(const luar_emitters *all, const interaction *at, const vfloat *length, unsigned bits,
               const vint *numbers, vfloat *pdf) KERNEL(light_pdf);
#endif
