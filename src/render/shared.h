/* What all the threads of one render share. While tiles are being drawn, only the film changes. */
#ifndef LUAR_SHARED_H
#define LUAR_SHARED_H
#include "render/film/film.h"
#include "render/integrators/fog_table.h"
#include "render/render.h"
#include "render/shutter.h"
#include "shading/lights/emitters.h"
#include "shading/lights/sky_map.h"
#include "shading/volumes/majorants.h"

#include <stdatomic.h>

/* The width of a pixel at the camera, and how much that grows for each unit of distance. */
typedef struct luar_footprint {
    float width, spread;
} luar_footprint;

typedef struct luar_render_shared {
    const luar_world *world;
    const luar_render_job *job;
    luar_mode mode;
    bool is_soft; /* there are enough samples to blur with */
    luar_footprint pixel;
    bool filters_textures;
    int least_samples; /* that any pixel gets */
    luar_emitters emitters;
    luar_sky sky;
    luar_majorants majorants;
    float ambient[3];
    luar_fog_table fog;                    /* only with both fog and a sky that has a program */
    const struct luar_photon_map *photons; /* NULL without caustics */
    const struct luar_learning *learning;  /* NULL when nothing has been learned */
    luar_film film;
    luar_pixel_subset subset; /* the pixels that are being drawn */

    /* Worker 0 calls `poll` between waves. Any may set `stopped`. */
    void (*poll)(struct luar_render_shared *shared);
    atomic_bool stopped;
} luar_render_shared;

/* One thread's rays and sums, in the form of its instruction set. */
typedef struct luar_worker luar_worker;
struct luar_photon_view;
struct luar_training_batch;

typedef struct luar_kernels {
    luar_worker *(*create_worker)(luar_render_shared *shared, int number); /* NULL when memory runs out */
    /* Adds its counts to *stats. Gives false, with the reason, if it met a fault. */
    bool (*destroy_worker)(luar_worker *worker, luar_render_stats *stats, luar_error *error);
    luar_footprint (*measure_pixel)(luar_worker *worker);
    void (*prepare_fog)(luar_worker *worker);     /* once the sky is set */
    bool (*prepare_volumes)(luar_worker *worker); /* for each pose; false when memory runs out */
    /* Takes `count` samples, a power of two, from number `first` on, in each of the tile's open pixels.
     * Gives how many that came to. */
    int (*draw_tile)(luar_worker *worker, luar_film_tile *film_tile, int first, int count);
    void (*shoot_photons)(luar_worker *worker, size_t batch);
    void (*fill_irradiance_grid)(struct luar_photon_map *map);
    void (*find_view_points)(luar_worker *worker, struct luar_photon_view *view);
    void (*measure_view_brightness)(luar_worker *worker, struct luar_photon_view *view);
    /* Follows a batch of training paths, and fills it with what they found. */
    void (*train)(luar_worker *worker, struct luar_training_batch *batch);
} luar_kernels;

/* How to run kernels on the threads of a render. */
typedef struct luar_worker_pool {
    const luar_kernels *kernels;
    luar_worker *(*worker_for)(void *context, int thread); /* NULL when memory runs out */
    void (*poll)(void *context);
    void *context;
} luar_worker_pool;

typedef const luar_kernels *kernels_function(void);
#endif
