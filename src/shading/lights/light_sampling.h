/* Samples directions towards emitters. Pdfs are for solid angle. */
#ifndef LUAR_LIGHT_SAMPLING_H
#define LUAR_LIGHT_SAMPLING_H
#include "shading/lights/light_choice.h"
#include "shading/programs.h"

/* Each of these three sets all of *in, and narrows in->lanes, which the caller sets first. */
void sample_light(const luar_emitter *emitter, const v3 *from, const sample2 *r, light_sample *in)
    KERNEL(sample_light);
/* Samples the emitters that were chosen, with that chance. given->a has served the choice. */
void sample_chosen_light(const luar_emitters *all, const light_choice *choice, const vfloat *chance,
                         const v3 *from, const sample2 *given, light_sample *in) KERNEL(sample_chosen_light);
/* Chooses by the BVH alone, for points that light reaches from every side. */
void sample_light_bvh(const luar_emitters *all, const v3 *from, const sample2 *given, light_sample *in)
    KERNEL(sample_light_bvh);

/* The pdf with which rays from that far back would have been sent to these hits, once their emitters were
 * chosen. Gives the lanes whose emitter is a proxy. */
unsigned chosen_light_pdf(const luar_emitters *all, const light_choice *choice, const interaction *at,
                          const vfloat *length, unsigned lanes, vfloat *pdf) KERNEL(chosen_light_pdf);

/* A ball of light also shines inwards, so that a wall which it is sunk in has no dark patch. A volume must
 * not take that light, which would come out again on top of the ball's own. */
INLINE vmask is_within_light(vint kind, vfloat radius, vfloat squared_distance) {
    return vflagged(kind, LUAR_EMITTER_SIZED) & vflagged(kind, LUAR_EMITTER_SPHERE) &
           vless_equal(squared_distance, radius * radius);
}

typedef struct light_hit {
    v3 radiance;
    vfloat distance; /* may be negative */
    vfloat pdf;      /* with which sample_light would have gone that way */
} light_hit;
/* Gives the lanes whose line meets a sized light on a side that shines. */
unsigned intersect_light(const luar_emitter *emitter, const v3 *from, const v3 *direction, light_hit *hit)
    KERNEL(intersect_light);
#endif
