/* What the camera sees, as found by a fixed set of its rays that are followed through mirrors and glass. The
 * rays cover the whole picture, so every shard finds the same. */
#ifndef LUAR_PHOTON_VIEW_H
#define LUAR_PHOTON_VIEW_H
#include "base/memory.h"
#include "render/render.h"

enum {
    LUAR_VIEW_SIDE = 64, /* rays along each edge of the picture */
    LUAR_VIEW_RAYS = LUAR_VIEW_SIDE * LUAR_VIEW_SIDE,
    LUAR_VIEW_BLOCK_SIDE = 8, /* in rays; the picture's brightness is measured in such blocks */
    LUAR_VIEW_BLOCK_RAYS = LUAR_VIEW_BLOCK_SIDE * LUAR_VIEW_BLOCK_SIDE,
    LUAR_VIEW_BLOCKS = LUAR_VIEW_RAYS / LUAR_VIEW_BLOCK_RAYS,
    LUAR_MOST_VIEW_POINTS = 2 * LUAR_VIEW_RAYS,
};

/* A point in view that photons can light. */
typedef struct luar_view_point {
    float position[3];
    float footprint; /* the width of a pixel there */
    float distance;  /* along the path from the camera, or 0 if its rays are parallel */
    float response;  /* the radiance at the camera for each unit of irradiance there */
    int32_t block;
} luar_view_point;

typedef struct luar_photon_view {
    LUAR_ARRAY(luar_view_point) points;
    float brightness[LUAR_VIEW_BLOCKS]; /* the mean radiance of each block */

    /* The rest is worked out from those. */
    luar_vec3 center;   /* measured from the world's origin */
    double radius;      /* about twice that of the region in view, leaving out a distant horizon */
    double footprint;   /* the median */
    double sensitivity; /* the mean of (response / brightness)^2 over the picture */
    /* Hash grids of the points, with cells that double in size from level to level. */
    struct luar_view_cell *cells;
    double smallest_cell;
    unsigned levels; /* a bit for each that holds points */
} luar_photon_view;

/* How much of the picture a place is. */
typedef struct luar_visibility {
    double share;       /* of the picture for each unit of area; 0 out of view */
    double footprint;   /* of a pixel, where `share` is not 0 */
    double sensitivity; /* that share, times (response / brightness)^2 */
} luar_visibility;

/* Sets the centre, radius and footprint from the points. */
void luar_photon_view_locate(luar_photon_view *view, const luar_world *world);
/* Builds the grids from the points and the brightness. False when memory runs out. */
bool luar_photon_view_index(luar_photon_view *view, const luar_render_job *job);
/* For a place that is given from the view's centre. */
luar_visibility luar_photon_view_at(const luar_photon_view *view, luar_vec3 offset);
void luar_photon_view_free(luar_photon_view *view);
#endif
