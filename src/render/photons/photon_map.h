/* Caustics by progressive photon mapping. Each round of samples has photons of its own and a smaller radius,
 * so the blur shrinks to nothing while memory stays the same: Knaus and Zwicker, "Progressive Photon Mapping:
 * A Probabilistic Approach" (2011). */
#ifndef LUAR_PHOTON_MAP_H
#define LUAR_PHOTON_MAP_H
#include "base/memory.h"
#include "render/photons/casters.h"

typedef struct luar_photon {
    float position[3], bounces;
    float power[3];
    float normal[3]; /* of the side that it landed on */
    int32_t shell;   /* of its target; the grids leave this out */
} luar_photon;

typedef LUAR_ARRAY(luar_photon) luar_photons;
enum { LUAR_PHOTON_FIELDS = offsetof(luar_photon, shell) / sizeof(float), LUAR_PHOTON_BATCH = 16384 };

/* Photons sorted by cell. Cells are as wide as the gathering disc, and wrap round the table. */
typedef struct luar_photon_grid {
    float radius;
    uint32_t mask;    /* the table's size, less 1 */
    uint32_t *starts; /* of each cell's photons, and then where the last end */
    float *fields;    /* a row of `count` for each field */
    size_t count;
} luar_photon_grid;

/* The eye gathers crowded photons over a small disc, which keeps a bright caustic sharp, and stray ones over
 * a wide disc, which keeps a faint one smooth. A path that has been diffused makes do with a few of both.
 * Those from each outer shell of a target are sparser still, and have a grid with a wider disc again. */
typedef enum luar_grid_name {
    LUAR_CROWDED,
    LUAR_STRAY,
    LUAR_FEW,
    LUAR_GRID_COUNT = LUAR_FEW + LUAR_MOST_SHELLS
} luar_grid_name;

/* The samples that a map serves. */
typedef struct luar_photon_round {
    int first_sample;           /* of this pass */
    int samples, samples_after; /* that the round adds to each pixel, and that a pixel then has */
    int passes;                 /* in the round: one, unless things move */
} luar_photon_round;

typedef struct luar_photon_map {
    double seconds; /* of processor time, in all passes so far */
    luar_casters casters;
    uint32_t round;
    int turns;
    size_t landed;
    size_t sources, batches_each; /* each direct lamp is a source, and so are the many, and a glaring sky */
    LUAR_ARRAY(luar_photons) batches; /* apart, so that their order is the same on any number of threads */
    luar_photon_grid grids[LUAR_GRID_COUNT];
} luar_photon_map;

/* Steps between cells in the table. Neighbours in x are side by side, and no other neighbours meet. */
enum { LUAR_CELL_Y = 0x2F0B4C47, LUAR_CELL_Z = 0x5BD1E995 };

/* Empties the batches, for a round that adds `samples` to each pixel. Where things move, the round's photons
 * are shot in several `turns`, each with a map of its own. False when memory runs out. */
bool luar_photon_map_begin(luar_photon_map *map, const luar_render_job *job, int taken, int samples,
                           int turns);
bool luar_photon_map_sort(luar_photon_map *map, const luar_render_job *job, int samples_so_far);
void luar_photon_map_free(luar_photon_map *map);
#endif
