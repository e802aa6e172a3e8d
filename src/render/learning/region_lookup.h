/* Guides and light lists, as paths use them. Everything here also works where nothing has been learned. */
#ifndef LUAR_REGION_LOOKUP_H
#define LUAR_REGION_LOOKUP_H
#include "render/learning/cell_lookup.h"
#include "render/learning/learning.h"
#include "render/worker.h"
#include "shading/lights/light_choice.h"

INLINE vfloat region_size(const luar_learning *learning, v3 position) {
    return learning->size +
           learning->spread * vmax(v3_length(v3_sub(position, v3_from(learning->eye))), learning->near);
}

INLINE cell_keys region_keys(const luar_learning *learning, const interaction *at) {
    vfloat side = power_of_two_below(region_size(learning, at->position));
    return cell_keys_at(grid_position(at->position, side), side, nearest_axis(at->normal));
}

/* Fills in w->vertices for the chunk, whose BSDFs are built. */
void find_regions(luar_worker *w) KERNEL(find_regions);

/* Draws directions for some of the lanes that have a guide, and remaps the draws of the rest. */
void sample_guides(const luar_worker *w, bsdf_draw draws[]) KERNEL(sample_guides);
/* The pdf of a direction under the guides of those regions. */
void guide_pdf(const luar_worker *w, const vint *regions, unsigned lanes, const v3 *wi, vfloat *pdf)
    KERNEL(guide_pdf);
void guide_bin(const v3 *wi, vint *bin) KERNEL(guide_bin);

/* The pdf with which a bounce goes towards wi, given the BSDF's. */
INLINE vfloat mixture_pdf(const luar_worker *w, const path_vertex *vertex, vmask lanes, const v3 *wi,
                          vfloat bsdf_pdf) {
    lanes &= vgreater(vertex->guide_chance, 0);
    if (!vany(lanes)) return bsdf_pdf;
    vfloat guided;
    guide_pdf(w, &vertex->region, vbits(lanes), wi, &guided);
    return vselect(lanes, bsdf_pdf + vertex->guide_chance * (guided - bsdf_pdf), bsdf_pdf);
}

/* A vertex's region and normal in one word, so that a path can carry them to an emitter that it hits. */
enum { NORMAL_STEPS = 15, NORMAL_BITS = 5 };
INLINE vint pack_light_context(vint region, v3 normal) {
    vint packed = region + 1;
    for (int i = 0; i < 3; i++)
        packed = packed << NORMAL_BITS | vtruncate(normal.axis[i] * NORMAL_STEPS + (NORMAL_STEPS + 0.5F));
    return packed;
}

/* Chooses an emitter of the light BVH, and remaps *u. Both set choice->cluster_chance to take in the list. */
void choose_light(const luar_worker *w, const vint *context, const v3 *from, unsigned lanes, vfloat *u,
                  light_choice *choice) KERNEL(choose_light);
/* Completes a choice that find_emitters has begun. */
void find_light_chances(const luar_worker *w, const vint *context, const v3 *from, unsigned lanes,
                        light_choice *choice) KERNEL(find_light_chances);
#endif
