/* What photons are aimed at: a sphere around each primitive that is glass, a mirror or shiny metal. A photon
 * counts only if its first hit belongs to its own target, so spheres may overlap and none is
 * counted twice. */
#ifndef LUAR_TARGETS_H
#define LUAR_TARGETS_H
#include "render/render.h"
#include "scene/layout.h"

/* A vast primitive has a series of targets, each a shell round the last. */
enum { LUAR_MOST_SHELLS = 4, LUAR_SHELL_GROWTH = 4 };

typedef struct luar_target {
    float center[3], radius;
    /* Shells fade into each other, so that no seam shows: in from `hollow` to twice that, and out from
     * `core`. */
    float hollow, core;
    int32_t primitive, shell;
    double chance, chances_through; /* of being chosen; and summed up to and including this one */
} luar_target;

typedef struct luar_targets {
    LUAR_ARRAY(luar_target) all;
    double area;        /* that they show to a lamp, within the view */
    double view_radius; /* and so that of the first shell */
    bool has_water;     /* among them, which lays a fine pattern over all that lies under it */
    float sky_start;    /* how far off a photon from a sun or the sky begins */
} luar_targets;

/* *targets begins as all zeros. False when memory runs out. */
bool luar_targets_find(luar_targets *targets, const luar_world *world, const luar_camera *camera);
size_t luar_targets_choose(const luar_targets *targets, double u);
#endif
