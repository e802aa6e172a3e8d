/* Ray casting in separate stages, with a buffer between each and the next: rays, hits and a bitmap. */
#ifndef LUAR_CAST_H
#define LUAR_CAST_H
#include "render/render.h"

enum { LUAR_GRID_TILE = 64, LUAR_GRID_STEP = 16 };

/* Planes of 32-bit words, each with one for every pixel. A row is padded to a multiple of LUAR_GRID_STEP. */
typedef struct luar_grid {
    int width, height;
    float *words;
    luar_vec3 eye;    /* what the origins of rays are measured from */
    bool has_origins; /* else every ray starts at the eye, and those planes hold nothing */
} luar_grid;

/* A direction is unit, or zero for no ray. */
enum { LUAR_RAY_DIRECTION = 0, LUAR_RAY_ORIGIN = 3, LUAR_RAY_PLANES = 6 };
/* The object is its slot in the world, as an int32_t. Where that is -1, the other planes hold nothing. */
enum {
    LUAR_HIT_OBJECT = 0,
    LUAR_HIT_DISTANCE = 1,
    LUAR_HIT_NORMAL = 2,
    LUAR_HIT_COLOR = 5,
    LUAR_HIT_PLANES = 8
};
/* A bitmap's one plane is uint32_t: alpha, blue, green and red from the top byte down, in sRGB. */
enum { LUAR_BITMAP_PLANES = 1 };

static inline size_t grid_stride(const luar_grid *grid) {
    return ((size_t)grid->width + LUAR_GRID_STEP - 1) / LUAR_GRID_STEP * LUAR_GRID_STEP;
}

/* The planes are interleaved row by row. */
static inline float *grid_at(const luar_grid *grid, int planes, int plane, int x, int y) {
    return grid->words + ((size_t)y * (size_t)planes + (size_t)plane) * grid_stride(grid) + (size_t)x;
}

/* Aims each ray from the eye through the centre of its pixel. */
typedef void cast_aim_function(const luar_camera *camera, luar_grid *rays, luar_effort effort);
/* The world is prepared and every program has a tape. A hit's colour is the one that flat mode shows. */
typedef bool cast_trace_function(const luar_world *world, double time, const luar_grid *rays, luar_grid *hits,
                                 luar_effort effort, luar_error *error);
typedef void cast_paint_function(const luar_grid *hits, luar_vec3 background, luar_grid *bitmap,
                                 luar_effort effort);
#endif
