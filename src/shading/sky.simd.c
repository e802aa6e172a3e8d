#include "shading/sky.h"

#include "math/morton.h"

#include <string.h>

enum { FIRST_LEAF_FORK = (LUAR_SKY_FORKS - 1) / 4, GLARE_OVER_MEAN = 16 };

void look_at_sky(chunk *c, const luar_sky *sky, const v3 *directions, const vmask *lanes, int vectors,
                 v3 *radiance) {
    if (!sky->program) {
        for (int i = 0; i < vectors; i++) radiance[i] = v3_from(sky->color);
        return;
    }
    int count = 0;
    for (int i = 0; i < vectors; count += vcount(lanes[i++]))
        for (int axis = 0; axis < 3; axis++)
            put_row(c->rows.inputs[axis], count, directions[i].axis[axis], lanes[i]);
    run_on_rows(c, sky->program, count);
    for (int i = 0, at = 0; i < vectors; at += vcount(lanes[i++]))
        radiance[i] = take_color(&c->rows, at, lanes[i]);
}

/* Archimedes' projection, which keeps areas: x goes round the horizon and y from bottom to top, from 0 to 1.
 */
INLINE v3 direction_at(vfloat x, vfloat y) {
    v3 d = round_z(x - 0.5F, 2 * vsqrt(vmax(y * (1 - y), 0)), 2 * y - 1);
    return v3_of(d.x, d.z, d.y);
}

static void weigh_map(luar_sky *sky) {
    float(*leaves)[4] = sky->map + FIRST_LEAF_FORK,
    mean = (sky->color[0] + sky->color[1] + sky->color[2]) / 3, glaring = 0;
    /* Bounced rays find even light well, so aim only at what stands out: Karlik and others, "MIS
     * Compensation" (2019). */
    for (int i = 0; i < LUAR_SKY_FORKS - FIRST_LEAF_FORK; i++) {
        for (int k = 0; k < 4; k++) {
            glaring += fmaxf(leaves[i][k] - GLARE_OVER_MEAN * mean, 0);
            leaves[i][k] = fmaxf(leaves[i][k] - mean, 0.02F * mean);
        }
    }
    for (int i = LUAR_SKY_FORKS - 1; i >= 0; i--) {
        float sum = sky->map[i][0] + sky->map[i][1] + sky->map[i][2] + sky->map[i][3];
        *(i > 0 ? &sky->map[(i - 1) / 4][(i - 1) % 4] : &sky->total) = sum;
    }
    float whole = mean * LUAR_SKY_SIDE * LUAR_SKY_SIDE;
    if (glaring > 0.05F * whole) sky->glare = GLARE_OVER_MEAN * mean;
    if (!(sky->total > 0.3F * whole)) sky->map = NULL;
}

void survey_sky(chunk *c, luar_sky *sky) {
    /* A map looks 16 times in each cell, so as not to miss a small sun. In Morton order they come together.
     */
    int side = sky->map ? 4 * LUAR_SKY_SIDE : 64;
    double sums[3] = {0};
    vmask all[CHUNK_VECTORS];
    memset(all, 0xFF, sizeof all);
    for (int first = 0; first < side * side; first += CHUNK) {
        v3 directions[CHUNK_VECTORS], radiance[CHUNK_VECTORS], sum = v3_all(0);
        for (int i = 0; i < CHUNK_VECTORS; i++) {
            vint code = vlane_numbers() + (first + i * LANES);
            directions[i] = direction_at((vto_float(even_bits(code)) + 0.5F) / (float)side,
                                         (vto_float(even_bits(code >> 1)) + 0.5F) / (float)side);
        }
        look_at_sky(c, sky, directions, all, CHUNK_VECTORS, radiance);
        float cells[CHUNK / 16] = {0};
        for (int i = 0; i < CHUNK_VECTORS; i++) {
            sum = v3_add(sum, radiance[i]);
            cells[i * LANES / 16] += vsum(v3_mean(radiance[i])) / 16;
        }
        for (int k = 0; k < 3; k++) sums[k] += vsum(sum.axis[k]);
        if (sky->map) memcpy(sky->map + FIRST_LEAF_FORK + first / 64, cells, sizeof cells);
    }
    for (int k = 0; k < 3; k++) sky->color[k] = (float)(sums[k] / (side * side));
    if (sky->map) weigh_map(sky);
}

INLINE vfloat density_of(const luar_sky *sky, vint cell) {
    return vgather(sky->map + FIRST_LEAF_FORK, cell) *
           (LUAR_SKY_SIDE * LUAR_SKY_SIDE / (4 * PI * sky->total));
}

INLINE vint choose_quarter(const luar_sky *sky, vint fork, roll *r) {
    vrecord quarters = vfetch(sky->map, sizeof *sky->map, fork);
    vmask low =
        choose_by(&r->b, (quarters.x + quarters.y) / (quarters.x + quarters.y + quarters.z + quarters.w));
    vmask left = choose_by(&r->a, vselect(low, quarters.x, quarters.z) /
                                      vselect(low, quarters.x + quarters.y, quarters.z + quarters.w));
    return 4 * fork + vint_select(low, 1, 3) + vint_select(left, 0, 1);
}

void aim_at_sky(const luar_sky *sky, roll *rolls, incoming *lights, int vectors) {
    vint forks[CHUNK_VECTORS] = {{0}};
    /* A level at a time, since each step must wait for the one before. */
    for (int level = 0; level < LUAR_SKY_LEVELS; level++)
        for (int i = 0; i < vectors; i++) forks[i] = choose_quarter(sky, forks[i], &rolls[i]);
    for (int i = 0; i < vectors; i++) {
        incoming *in = &lights[i];
        vint cell = forks[i] - LUAR_SKY_FORKS;
        in->direction = direction_at((vto_float(even_bits(cell)) + rolls[i].a) / LUAR_SKY_SIDE,
                                     (vto_float(even_bits(cell >> 1)) + rolls[i].b) / LUAR_SKY_SIDE);
        in->pdf = density_of(sky, cell);
        in->light = v3_all(1 / in->pdf);
        in->distance = wide(INFINITY);
        in->lamp = wide_int(LUAR_NONE);
    }
}

void sky_density(const luar_sky *sky, const v3 *direction, vfloat *pdf) {
    vfloat x = vatan2(direction->z, direction->x) * (0.5F / PI) + 0.5F, y = 0.5F * direction->y + 0.5F;
    vint column = vtruncate(vclamp(x, 0, JUST_UNDER_ONE) * LUAR_SKY_SIDE),
         row = vtruncate(vclamp(y, 0, JUST_UNDER_ONE) * LUAR_SKY_SIDE);
    *pdf = density_of(sky, spread_bits(column) | spread_bits(row) << 1);
}
