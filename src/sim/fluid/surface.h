/* The density of a fluid, sampled for rays. Each tile that is awake has a brick of voxels, half a spacing
 * apart, which are the points of a quadratic B-spline. There is water where that is above 0. */
#ifndef LUAR_FLUID_SURFACE_H
#define LUAR_FLUID_SURFACE_H
#include "base/memory.h"
#include "geometry/bvh/bvh.h"

typedef struct luar_fluid luar_fluid;

/* A layer of a brick is a square, which overlaps its neighbours'. */
enum { LUAR_BRICK_SIDE = 16, LUAR_BRICK_APRON = 2, LUAR_BRICK_LAYER = LUAR_BRICK_SIDE * LUAR_BRICK_SIDE };
enum { LUAR_MAX_SPRAYS = 64 };
#define LUAR_BRICK_BASE (-2.25F) /* the height of layer 0 */
#define LUAR_WAVE_HEIGHT 0.75F
#define LUAR_STILL_SLOPE 0.5F /* how fast the density of still water falls with height */

typedef struct luar_brick {
    float low, high;                     /* all is water below the one, and air above the other */
    int32_t first_layer;                 /* where among the voxels its layer 0 would be */
    int32_t lowest_layer, layers;        /* those that it has */
    uint32_t blobs_end;                  /* in `blob_indices` */
    float spray_least[3], spray_most[3]; /* bounds of any water above level + LUAR_WAVE_HEIGHT */
} luar_brick;

/* What a particle adds to the density. */
typedef struct luar_blob {
    float center[3], weight;
    float radius, streak[3]; /* a drop is drawn out along its way */
    float extent[3];
    int32_t slot_count, slots[4]; /* the bricks that it is over */
} luar_blob;

#define LUAR_BLOB_RADIUS 2.4F /* among neighbours */

/* Makes a blob of (1 - r^2 / radius^2)^3 hold one particle's water. */
static inline float blob_weight(float radius) {
    return 315 / (64 * (float)LUAR_PI * radius * radius * radius);
}

static inline void make_wide_blob(luar_blob *blob, float x, float y, float z) {
    const float radius = LUAR_BLOB_RADIUS;
    *blob = (luar_blob){{x, y, z}, blob_weight(radius), radius, .extent = {radius, radius, radius}};
}

/* All zeros is empty. It holds only while it is ready. */
typedef struct luar_fluid_surface {
    bool ready;
    float low, high;
    float wave_top; /* all that is higher lies in the boxes of spray */
    int sprays;
    float spray_least[3][LUAR_MAX_SPRAYS], spray_most[3][LUAR_MAX_SPRAYS];
    LUAR_ARRAY(luar_brick) bricks; /* by slot */
    LUAR_ARRAY(float) voxels;
    LUAR_ARRAY(luar_blob) blobs;       /* by particle */
    LUAR_ARRAY(uint32_t) blob_indices; /* the numbers of the blobs in one brick after another */
} luar_fluid_surface;

/* Call before tracing. It costs nothing when the fluid has not changed. */
bool luar_fluid_prepare(luar_fluid *fluid, luar_effort effort, luar_error *error);
void luar_fluid_surface_free(luar_fluid_surface *surface);

/* These need a prepared fluid, and are in the scene's units. The trough's sides do not bound them. */
bool luar_fluid_holds(const luar_fluid *fluid, luar_vec3 p);
double luar_fluid_height(const luar_fluid *fluid, double x, double z); /* of the water under any spray */

typedef void brick_maker(const luar_fluid *fluid, size_t slot);
typedef float density_reader(const luar_fluid *fluid, luar_vec3 p); /* in spacings */
#endif
