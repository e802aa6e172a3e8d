#include "shading/lights/sky.h"

#include "shading/lights/equal_area.h"

void sky_radiance(chunk *c, const luar_sky *sky, const v3 *directions, const vmask *lanes, int vectors,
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

INLINE vint patch_of(const luar_sky_map *map, vint cell) {
    return map->patch_count > 0 ? vint_gather(map->patches, cell) : wide_int(0);
}

/* `part` is the cell within the patch, where there is one. */
INLINE vfloat density_of(const luar_sky *sky, vint cell, vint patch, vint part) {
    vint leaf = vint_select(vint_equal(patch, 0), 4 * FIRST_LEAF_FORK + cell,
                            4 * (patch + FIRST_PATCH_LEAF_FORK) + part);
    return vgather(sky->map->forks, leaf) * (SKY_CELLS / (4 * PI * sky->total));
}

INLINE void aim_at_cell(const luar_sky *sky, vint cell, sample2 r, light_sample *in) {
    vint patch = patch_of(sky->map, cell), part = wide_int(0);
    vmask plain = vint_equal(patch, 0);
    if (!vall(plain)) {
        sample2 finer = r;
        for (int level = 0; level < LUAR_PATCH_LEVELS; level++)
            part = choose_quarter((const float(*)[4])sky->map->forks, patch, part, &finer);
        part -= LUAR_PATCH_FORKS;
        finer = point_in_cell(part, finer, LUAR_PATCH_SIDE);
        r = (sample2){vselect(plain, r.a, finer.a), vselect(plain, r.b, finer.b)};
    }
    r = point_in_cell(cell, r, LUAR_SKY_SIDE);
    in->wi = direction_at(r.a, r.b);
    in->pdf = density_of(sky, cell, patch, part);
    in->light = v3_all(1 / in->pdf);
    in->distance = wide(INFINITY);
    in->emitter = wide_int(LUAR_NONE);
}

void sample_sky(const luar_sky *sky, sample2 *samples, light_sample *lights, int vectors) {
    vint forks[CHUNK_VECTORS] = {{0}};
    /* A level at a time, since each step must wait for the one before. */
    for (int level = 0; level < LUAR_SKY_LEVELS; level++)
        for (int i = 0; i < vectors; i++)
            forks[i] = choose_quarter((const float(*)[4])sky->map->forks, wide_int(0), forks[i], &samples[i]);
    for (int i = 0; i < vectors; i++) aim_at_cell(sky, forks[i] - LUAR_SKY_FORKS, samples[i], &lights[i]);
}

void sky_pdf(const luar_sky *sky, const v3 *direction, vfloat *pdf) {
    vfloat x, y;
    place_of(*direction, &x, &y);
    x = vclamp(x, 0, JUST_UNDER_ONE) * LUAR_SKY_SIDE;
    y = vclamp(y, 0, JUST_UNDER_ONE) * LUAR_SKY_SIDE;
    vint cell = cell_at(x, y);
    *pdf = density_of(sky, cell, patch_of(sky->map, cell),
                      cell_at((x - vfloor(x)) * LUAR_PATCH_SIDE, (y - vfloor(y)) * LUAR_PATCH_SIDE));
}
