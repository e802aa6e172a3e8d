/* What photons are aimed at: a sphere around each primitive that is glass, a mirror or shiny metal. A photon
 * counts only if its first hit belongs to its own target, so spheres may overlap and none is
 * counted twice. */
#ifndef LUAR_CASTERS_H
#define LUAR_CASTERS_H
#include "render/render.h"
#include "scene/layout.h"

/* A vast primitive has a series of targets, each a shell round the last. */
enum { LUAR_MOST_SHELLS = 4, LUAR_SHELL_GROWTH = 4 };

typedef struct luar_caster {
    float center[3], radius;
    /* Shells fade into each other, so that no seam shows: in from `hollow` to twice that, and out from
     * `core`. */
    float hollow, core;
    int32_t primitive, shell;
    double chance, chances_through; /* of being chosen; and summed up to and including this one */
} luar_caster;

typedef struct luar_casters {
    LUAR_ARRAY(luar_caster) all;
    double area;            /* that they show to a lamp, within the view */
    double view_radius;     /* and so that of the first shell */
    bool has_fine_caustics; /* among them, which lays a fine pattern over all that lies under it */
    float sky_start;        /* how far off a photon from a sun or the sky begins */
} luar_casters;

/* *targets begins as all zeros. False when memory runs out. */
bool luar_casters_find(luar_casters *casters, const luar_world *world, const luar_camera *camera);
size_t luar_casters_choose(const luar_casters *casters, double u);
#endif
