/* Caustics by progressive photon mapping. Each round of samples has photons of its own and a smaller radius,
 * so the blur shrinks to nothing while memory stays the same: Knaus and Zwicker, "Progressive Photon Mapping:
 * A Probabilistic Approach" (2011). */
#ifndef LUAR_PHOTON_MAP_H
#define LUAR_PHOTON_MAP_H
#include "render/photons/shot_plan.h"

typedef struct luar_photon {
    float position[3]; /* from the centre of the view, so that cells move with the scene */
    /* Its bounces, plus 1. It is negated for a delta photon: one from a light of no size that has met only
     * delta lobes. No camera path can find that light, so it lights specular lobes too. */
    float depth;
    float wi[3];     /* towards where it came from */
    float normal[3]; /* of the side that it landed on */
    float power[3];
    /* The grids leave these out. */
    uint32_t pair;
    int32_t shell; /* of its caster */
} luar_photon;

typedef LUAR_ARRAY(luar_photon) luar_photons;
enum { LUAR_PHOTON_FIELDS = offsetof(luar_photon, pair) / sizeof(float), LUAR_GROUPS_PER_BATCH = 1024 };

/* Photons sorted by cell. Cells are as wide as the gathering disc, and wrap round the table. */
typedef struct luar_photon_grid {
    float radius;
    uint32_t mask;    /* the table's size, less 1 */
    uint32_t *starts; /* of each cell's photons, and then where the last end */
    float *fields;    /* a row of `count` for each field */
    size_t count;
} luar_photon_grid;

/* The camera gathers dense photons over a small disc, which keeps a bright caustic sharp, and sparse ones
 * over a wide disc, which keeps a faint one smooth. Those from each outer shell of a caster are sparser
 * still, and have a grid with a wider disc again. */
typedef enum luar_grid_name {
    LUAR_DENSE,
    LUAR_SPARSE,
    LUAR_GRID_COUNT = LUAR_SPARSE + LUAR_MOST_SHELLS
} luar_grid_name;

typedef struct luar_irradiance_cell {
    float irradiance[3];
    uint32_t tag; /* 0 while it is empty */
} luar_irradiance_cell;

/* See irradiance_grid.h. */
typedef struct luar_irradiance_grid {
    luar_irradiance_cell *cells;
    uint32_t mask;                  /* the table's size, less 1 */
    unsigned shells;                /* a bit for each that photons came by */
    float widths[LUAR_MOST_SHELLS]; /* of a cell, for the photons of each shell */
    size_t step;                    /* it holds one photon in so many */
} luar_irradiance_grid;

typedef struct luar_photon_map {
    luar_photon_view view;
    luar_casters casters;
    size_t sources; /* each direct emitter is one, and so are the light BVH and the sky's glare */
    luar_shot_plan plan;
    luar_photon_round round;
    LUAR_ARRAY(luar_photons) batches; /* apart, so that their order is the same on any number of threads */
    luar_photon_grid grids[LUAR_GRID_COUNT];
    luar_irradiance_grid irradiance;
    bool has_delta_photons;
    bool ignores_directions; /* gathering then shows no bumps or highlights */
    int passes;              /* so far */
    double seconds;          /* of processor time, in those */
} luar_photon_map;

/* Steps between cells in the table. Neighbours in x are side by side, and no other neighbours meet. */
enum { LUAR_CELL_Y = 0x2F0B4C47, LUAR_CELL_Z = 0x5BD1E995 };

#define EACH_PHOTON(photon, map)                                                                             \
    for (const luar_photons *batch = (map)->batches.items;                                                   \
         batch < (map)->batches.items + (map)->batches.count; batch++)                                       \
        for (const luar_photon *photon = batch->items, *end = photon + batch->count; photon < end; photon++)

size_t luar_photon_count(const luar_photon_map *map);
/* Leaves so many empty batches. False when memory runs out. */
bool luar_photon_map_clear(luar_photon_map *map, size_t batches);
/* Builds the grids from the batches, with `radius` for the small disc. False when memory runs out. */
bool luar_photon_map_sort(luar_photon_map *map, float radius, int threads);
void luar_photon_map_free(luar_photon_map *map);
#endif
