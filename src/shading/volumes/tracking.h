/* Follows rays through mixtures that vary, by null-collision tracking (Novak and others, "Monte Carlo Methods
 * for Volumetric Light Transport Simulation", 2018). Tentative collisions come at the rate of the majorants,
 * and the users' functions are run only there. */
#ifndef LUAR_TRACKING_H
#define LUAR_TRACKING_H
#include "shading/surface.h"
#include "shading/volumes/mixtures.h"

enum { MARCH_POINTS = 4 };

typedef enum tracking_flag {
    /* Finds emission and scattering, and not only transmittance. Without MARCHES, it stops where it scatters.
     */
    TRACK_GATHERS = 1,
    /* Takes even steps of optical depth, which is slightly biased but far less noisy. */
    TRACK_MARCHES = 2,
} tracking_flag;

typedef struct track_result {
    v3 weight; /* multiplies the throughput; it takes in the scattering coefficient if it has scattered */
    vfloat distance; /* that it came */
    /* The rest need TRACK_GATHERS. */
    v3 emitted;
    vfloat anisotropy; /* where it scattered, or on average for a march */
    vint scatters;     /* 0 or 1 */
    /* Of a march: the share of even light that is scattered into the ray, and distances that are drawn in
     * proportion to it. */
    v3 scattered;
    vfloat points[MARCH_POINTS];
} track_result;

/* A stretch of rays, each within one mixture. */
typedef struct segment {
    v3 origin, direction;
    vfloat length;
    vint mixture;  /* one that varies, or 0 to leave the lane's result as it is */
    v3 throughput; /* only its colour matters */
    vfloat u;      /* the first random number, from which the others follow together with the origin */
    track_result result;
} segment;

INLINE void set_segment(segment *s, const ray *r, vfloat length, vint numbers, v3 throughput, vfloat u) {
    s->origin = r->origin;
    s->direction = r->direction;
    s->length = length;
    s->mixture = numbers;
    s->throughput = throughput;
    s->u = u;
}

typedef struct tracker tracker;
tracker *tracker_create(void) KERNEL(tracker_create); /* a single block, for luar_free */

/* For up to a wave of segments. It uses the chunk's mixtures, machine and rows. */
void track_segments(tracker *t, chunk *c, segment *segments, int vectors, int flags) KERNEL(track_segments);
#endif
