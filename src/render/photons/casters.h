/* What photons are aimed at: a sphere around each primitive that is glass, a mirror or shiny metal. A photon
 * counts only if its first hit belongs to its own caster, so spheres may overlap and none is counted twice.
 */
#ifndef LUAR_CASTERS_H
#define LUAR_CASTERS_H
#include "render/photons/view.h"
#include "scene/layout.h"

/* A primitive that is far larger than the view, such as a sea, is split into concentric shells around the
 * view. */
enum { LUAR_MOST_SHELLS = 4, LUAR_SHELL_GROWTH = 4 };

typedef struct luar_caster {
    float center[3], radius;
    /* Shells overlap, so that no seam shows. One fades in from `fade_in` to twice that, and out from
     * `fade_out` to its radius. */
    float fade_in, fade_out;
    int32_t primitive, shell;
    double prior; /* its share of the shots until more is known */
} luar_caster;

typedef struct luar_casters {
    LUAR_ARRAY(luar_caster) all;
    bool has_fine_caustics; /* one of them, such as rippled water, lays a fine pattern over all under it */
} luar_casters;

bool luar_world_has_casters(const luar_world *world);
/* Replaces *casters, which begins as all zeros. False when memory runs out. */
bool luar_casters_find(luar_casters *casters, const luar_world *world, const luar_photon_view *view);
#endif
