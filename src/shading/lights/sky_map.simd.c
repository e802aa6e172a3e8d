/* Looks all over a sky, to find its mean and to map where it is bright. */
#include "shading/lights/equal_area.h"
#include "shading/lights/sky.h"

#include <string.h>

enum { GLARE_OVER_MEAN = 16, PATCH_CELLS = LUAR_PATCH_SIDE * LUAR_PATCH_SIDE };
_Static_assert((int)PATCH_CELLS == CHUNK, "a patch is one chunk");

/* Sees a square of CHUNK cells of that width, in Morton order, with the first one's look at x, y. */
static void look_at_square(chunk *c, const luar_sky *sky, float x, float y, float width, v3 *radiance) {
    v3 directions[CHUNK_VECTORS];
    vmask all[CHUNK_VECTORS];
    for (int i = 0; i < CHUNK_VECTORS; i++) {
        vint code = vlane_numbers() + i * LANES;
        directions[i] = direction_at(vclamp(x + width * vto_float(even_bits(code)), 0, 1),
                                     vclamp(y + width * vto_float(even_bits(code >> 1)), 0, 1));
        all[i] = ~no_lanes();
    }
    sky_radiance(c, sky, directions, all, CHUNK_VECTORS, radiance);
}

INLINE float column_of(int code) { return (float)even_bits(wide_int(code))[0]; }
INLINE float mean_of(const luar_sky *sky) { return (sky->color[0] + sky->color[1] + sky->color[2]) / 3; }

/* Bounced rays find even light well, so aim only at what stands out: Karlik and others, "MIS Compensation"
 * (2019). */
INLINE float weight_of(float radiance, float mean) { return fmaxf(radiance - mean, 0.02F * mean); }

/* Fills in the forks above the leaves, and gives the whole weight. */
static float add_up(float (*forks)[4], int count) {
    for (int i = count - 1;; i--) {
        float sum = forks[i][0] + forks[i][1] + forks[i][2] + forks[i][3];
        if (i == 0) return sum;
        forks[(i - 1) / 4][(i - 1) % 4] = sum;
    }
}

/* A sun's rim may reach into a cell and slip between the looks, so its neighbours get a share. */
static void spread_glare(float *cells, float glare) {
    for (int cell = 0; cell < SKY_CELLS; cell++) {
        for (int i = 0; cells[cell] > glare && i < 9; i++) {
            float x = column_of(cell) + (float)(i % 3 - 1),
                  y = column_of(cell >> 1) + floorf((float)i / 3) - 1;
            if (fminf(x, y) < 0 || fmaxf(x, y) >= LUAR_SKY_SIDE) continue;
            float *neighbour = &cells[cell_at(wide(x), wide(y))[0]];
            *neighbour = fmaxf(*neighbour, cells[cell] / 16);
        }
    }
}

/* Gives the cell's weight. Each part is judged by four looks just outside its corners, which no rim
 * slips by. */
static float add_patch(chunk *c, luar_sky *sky, int cell) {
    luar_sky_map *map = sky->map;
    map->patches[cell] = LUAR_SKY_FORKS + map->patch_count++ * LUAR_PATCH_FORKS;
    float width = 1.0F / (LUAR_SKY_SIDE * LUAR_PATCH_SIDE), (*forks)[4] = map->forks + map->patches[cell];
    vfloat sums[CHUNK_VECTORS] = {0};
    for (int corner = 0; corner < 4; corner++) {
        v3 radiance[CHUNK_VECTORS];
        look_at_square(c, sky, column_of(cell) / LUAR_SKY_SIDE + width * (corner & 1 ? 1.25F : -0.25F),
                       column_of(cell >> 1) / LUAR_SKY_SIDE + width * (corner & 2 ? 1.25F : -0.25F), width,
                       radiance);
        for (int i = 0; i < CHUNK_VECTORS; i++) sums[i] += v3_mean(radiance[i]);
    }
    for (int i = 0; i < PATCH_CELLS; i++)
        forks[FIRST_PATCH_LEAF_FORK + i / 4][i % 4] = weight_of(sums[i / LANES][i % LANES] / 4, mean_of(sky));
    return add_up(forks, LUAR_PATCH_FORKS) / PATCH_CELLS;
}

static int count_above(const float *cells, float least) {
    int count = 0;
    for (int cell = 0; cell < SKY_CELLS; cell++) count += cells[cell] > least;
    return count;
}

static void weigh_map(chunk *c, luar_sky *sky) {
    float *cells = (float *)(sky->map->forks + FIRST_LEAF_FORK);
    float mean = mean_of(sky), glare = GLARE_OVER_MEAN * mean, glaring = 0, patched = glare;
    for (int cell = 0; cell < SKY_CELLS; cell++) glaring += fmaxf(cells[cell] - glare, 0);
    if (glaring > 0.05F * mean * SKY_CELLS) sky->glare = glare;
    spread_glare(cells, glare);
    while (patched > 0 && count_above(cells, patched) > LUAR_MOST_PATCHES) patched *= 2;
    memset(sky->map->patches, 0, sizeof sky->map->patches);
    sky->map->patch_count = 0;
    for (int cell = 0; cell < SKY_CELLS; cell++)
        cells[cell] =
            patched > 0 && cells[cell] > patched ? add_patch(c, sky, cell) : weight_of(cells[cell], mean);
    sky->total = add_up(sky->map->forks, LUAR_SKY_FORKS);
    if (!(sky->total > 0.3F * mean * SKY_CELLS)) sky->map = NULL;
}

void survey_sky(chunk *c, luar_sky *sky) {
    /* A map looks 16 times in each cell, so as not to miss a small sun. In Morton order they
     * come together. */
    int side = sky->map ? 4 * LUAR_SKY_SIDE : 64;
    float width = 1 / (float)side;
    double sums[3] = {0};
    for (int first = 0; first < side * side; first += CHUNK) {
        v3 radiance[CHUNK_VECTORS], sum = v3_all(0);
        look_at_square(c, sky, (column_of(first) + 0.5F) * width, (column_of(first >> 1) + 0.5F) * width,
                       width, radiance);
        float cells[CHUNK / 16] = {0};
        for (int i = 0; i < CHUNK_VECTORS; i++) {
            sum = v3_add(sum, radiance[i]);
            cells[i * LANES / 16] += vsum(v3_mean(radiance[i])) / 16;
        }
        for (int k = 0; k < 3; k++) sums[k] += vsum(sum.axis[k]);
        if (sky->map) memcpy(sky->map->forks + FIRST_LEAF_FORK + first / 64, cells, sizeof cells);
    }
    for (int k = 0; k < 3; k++) sky->color[k] = (float)(sums[k] / (side * side));
    if (sky->map) weigh_map(c, sky);
}
