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

INLINE vint choose_child(const luar_sky_map *map, vint roots, vint node, sample2 *u) {
    return choose_quarter((const float(*)[4])map->nodes, roots, node, u);
}

/* A `place` is a cell's index among the floats of the map. */
INLINE vint patch_at(const luar_sky_map *map, vint place) {
    return map->patch_count > 0 ? vint_gather(map->patches, place) : wide_int(0);
}

INLINE vfloat pdf_at(const luar_sky *sky, vint place) {
    return vgather(sky->map->nodes, place) * (SKY_CELLS / (4 * PI * sky->total));
}

/* Goes on down through the cell's patches, if it has any. */
INLINE void sample_cell(const luar_sky *sky, vint cell, sample2 u, light_sample *light) {
    vint place = FIRST_SKY_CELL + cell, patch = patch_at(sky->map, place);
    vfloat width = wide(1.0F / LUAR_SKY_SIDE);
    vfloat x = vto_float(even_bits(cell)) * width, y = vto_float(even_bits(cell >> 1)) * width;
    for (vmask finer; vany(finer = ~vint_equal(patch, 0)); patch = patch_at(sky->map, place)) {
        sample2 rest = u;
        vint node = wide_int(0);
        for (int level = 0; level < LUAR_PATCH_LEVELS; level++)
            node = choose_child(sky->map, patch, node, &rest);
        cell = vint_select(finer, node - LUAR_PATCH_NODES, 0);
        place = vint_select(finer, 4 * patch + FIRST_PATCH_CELL + cell, place);
        u = (sample2){vselect(finer, rest.a, u.a), vselect(finer, rest.b, u.b)};
        width = vselect(finer, width * (1.0F / LUAR_PATCH_SIDE), width);
        x += vto_float(even_bits(cell)) * width;
        y += vto_float(even_bits(cell >> 1)) * width;
    }
    light->wi = direction_at(x + u.a * width, y + u.b * width);
    light->pdf = pdf_at(sky, place);
    light->light = v3_all(1 / light->pdf);
    light->distance = wide(INFINITY);
    light->emitter = wide_int(LUAR_NONE);
}

void sample_sky(const luar_sky *sky, sample2 *samples, light_sample *lights, int vectors) {
    vint nodes[CHUNK_VECTORS] = {{0}};
    /* A level at a time, since each step must wait for the one before. */
    for (int level = 0; level < LUAR_SKY_LEVELS; level++)
        for (int i = 0; i < vectors; i++)
            nodes[i] = choose_child(sky->map, wide_int(0), nodes[i], &samples[i]);
    for (int i = 0; i < vectors; i++) sample_cell(sky, nodes[i] - LUAR_SKY_NODES, samples[i], &lights[i]);
}

void sky_pdf(const luar_sky *sky, const v3 *direction, vfloat *pdf) {
    vfloat x, y;
    place_of(*direction, &x, &y);
    x = vclamp(x, 0, JUST_UNDER_ONE) * LUAR_SKY_SIDE;
    y = vclamp(y, 0, JUST_UNDER_ONE) * LUAR_SKY_SIDE;
    vint place = FIRST_SKY_CELL + cell_at(x, y), patch = patch_at(sky->map, place);
    for (vmask finer; vany(finer = ~vint_equal(patch, 0)); patch = patch_at(sky->map, place)) {
        x = (x - vfloor(x)) * LUAR_PATCH_SIDE;
        y = (y - vfloor(y)) * LUAR_PATCH_SIDE;
        place = vint_select(finer, 4 * patch + FIRST_PATCH_CELL + cell_at(x, y), place);
    }
    *pdf = pdf_at(sky, place);
}
