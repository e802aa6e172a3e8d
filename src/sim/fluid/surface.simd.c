/* Splats blobs into a brick. Where there are no particles below the level, in walls and under the lowest
 * layer, ghost particles stand in for them, so that the surface meets a wall at a right angle. */
#include "sim/fluid/density.h"

#include <string.h>

brick_maker make_brick KERNEL(make_brick);
density_reader read_density KERNEL(read_density);

enum { SIDE = LUAR_BRICK_SIDE, MARGIN = 3, SITE_SIDE = LUAR_FLUID_TILE + 2 * MARGIN, MOST_LAYERS = 2 * 256 };

typedef struct voxel_grid {
    float *voxels;
    int layers;
    float origin[3]; /* of the first voxel */
} voxel_grid;

INLINE float *row_of(const voxel_grid *m, int layer, int row) {
    return m->voxels + (ptrdiff_t)(layer * LUAR_BRICK_LAYER + row * SIDE);
}

INLINE int first_voxel_after(float place, int least, int most) {
    int voxel = (int)(2 * place + 1001) - 1000;
    return voxel < least ? least : voxel > most ? most : voxel;
}

/* Distances along the streak count for less. Most blobs have none, and then that work is compiled away. */
INLINE void add_blob(const voxel_grid *m, const luar_blob *blob, bool streaked) {
    float x = blob->center[0] - m->origin[0], y = blob->center[1] - m->origin[1],
          z = blob->center[2] - m->origin[2];
    int first_row = first_voxel_after(z - blob->extent[2], 1, SIDE - 1),
        end_row = first_voxel_after(z + blob->extent[2], 1, SIDE - 1),
        first_layer = first_voxel_after(y - blob->extent[1], 0, m->layers),
        end_layer = first_voxel_after(y + blob->extent[1], 0, m->layers);
    const float *streak = blob->streak;
    float by_row[SIDE], weight = blob->weight, shrink = 1 / (blob->radius * blob->radius);
    float stretch =
        shrink / (1 / shrink + streak[0] * streak[0] + streak[1] * streak[1] + streak[2] * streak[2]);
    for (int row = 0; row < SIDE; row += LANES) {
        vfloat dz = 0.5F * vto_float(vlane_numbers() + row) - z;
        vstore(by_row + row, dz * dz * shrink);
    }
    for (int column = 0; column < SIDE; column += LANES) {
        vfloat dx = 0.5F * vto_float(vlane_numbers() + column) - x;
        if (!vany(vless(vabs(dx), blob->extent[0]))) continue;
        for (int layer = first_layer; layer < end_layer; layer++) {
            float dy = 0.5F * (float)layer - y, *voxels = row_of(m, layer, first_row) + column;
            vfloat rest = 1 - (dx * dx + dy * dy) * shrink;
            for (int row = first_row; row < end_row; row++, voxels += SIDE) {
                vfloat along = dx * streak[0] + (dy * streak[1] + (0.5F * (float)row - z) * streak[2]);
                vfloat near =
                    vmax(streaked ? rest - by_row[row] + stretch * along * along : rest - by_row[row], 0);
                vstore(voxels, vload(voxels) + (near * near) * (near * weight));
            }
        }
    }
}

static void add_ghost_particles(const luar_fluid *fluid, const voxel_grid *m, int column, int row) {
    const float least[3] = {(float)(column * LUAR_FLUID_TILE - MARGIN), 0,
                            (float)(row * LUAR_FLUID_TILE - MARGIN)};
    const float most[3] = {least[0] + SITE_SIDE, fluid->level, least[2] + SITE_SIDE};
    for (int layer = (int)fmaxf(m->origin[1] - 2, 0); layer < fluid->def.layers; layer++) {
        for (int first = 0; first < SITE_SIDE * SITE_SIDE; first += LANES) {
            v3 p = sites_from(first, SITE_SIDE, least, layer);
            FOR_EACH_BIT (i, vbits(is_obstructed(fluid, p, least, most))) {
                luar_blob blob;
                make_wide_blob(&blob, p.x[i], p.y[i], p.z[i]);
                add_blob(m, &blob, false);
            }
        }
    }
}

/* The density that far above the top of still water: the integral of a blob over a half-space. */
static float density_over_water(float height) {
    float t = fmaxf(fminf(height / LUAR_BLOB_RADIUS, 1), -1), s = t * t;
    return 0.5F - t * (315.0F / 256) * (1 + s * (-4.0F / 3 + s * (6.0F / 5 + s * (-4.0F / 7 + s / 9))));
}

/* Fades to still water, and finds each layer's extremes. */
static void finish(const luar_fluid *fluid, const voxel_grid *m, float lowest[], float highest[]) {
    vfloat fade[LUAR_BRICK_LAYER / LANES];
    vmask used[SIDE / LANES];
    for (int i = 0; i < LUAR_BRICK_LAYER; i += LANES) {
        vint column = vlane_numbers() + i % SIDE;
        int row = i / SIDE;
        used[i % SIDE / LANES] = vint_less(0, column) & vint_less(column, SIDE - 1);
        fade[i / LANES] =
            fade_at(fluid, m->origin[0] + 0.5F * vto_float(column), wide(m->origin[2] + 0.5F * (float)row));
    }
    for (int layer = 0; layer < m->layers; layer++) {
        float y = m->origin[1] + 0.5F * (float)layer, *voxels = row_of(m, layer, 0);
        float still = density_over_water(y - fluid->level) - 0.5F, bed = density_over_water(y) - 0.5F;
        vfloat low = wide(INFINITY), high = wide(-INFINITY);
        for (int i = SIDE; i < LUAR_BRICK_LAYER - SIDE; i += LANES) {
            vfloat value = still + fade[i / LANES] * (vload(voxels + i) + bed - still);
            vstore(voxels + i, value);
            low = vselect(used[i % SIDE / LANES], vmin(low, value), low);
            high = vselect(used[i % SIDE / LANES], vmax(high, value), high);
        }
        lowest[layer] = vlowest(low);
        highest[layer] = -vlowest(-high);
    }
}

/* The spline of each layer's extreme bounds the brick's. Goes from `place` while that has the given sign. */
static float last_clear_place(const float extremes[], int layers, float place, float step, float sign) {
    while (place + step >= 1 && place + step <= (float)layers - 2) {
        float next = place + step;
        int nearest = (int)(next + 0.5F);
        float t = next - (float)nearest;
        float bound = 0.5F * (0.5F - t) * (0.5F - t) * extremes[nearest - 1] +
                      (0.75F - t * t) * extremes[nearest] +
                      0.5F * (0.5F + t) * (0.5F + t) * extremes[nearest + 1];
        if (bound * sign < 0.01F) break;
        place = next;
    }
    return place;
}

/* The spline is above 0 only within a voxel and a half of a voxel that is. */
static void box_spray(const voxel_grid *m, luar_brick *brick, float wave_top) {
    unsigned columns = 0, rows = 0;
    for (int layer = first_voxel_after(wave_top - 0.75F - m->origin[1], 0, m->layers); layer < m->layers;
         layer++) {
        for (int i = SIDE; i < LUAR_BRICK_LAYER - SIDE; i += LANES) {
            unsigned wet = vbits(vgreater(vload(row_of(m, layer, 0) + i), 0));
            columns |= wet << i % SIDE;
            rows |= (wet != 0) << i / SIDE;
        }
    }
    for (int i = 0; i < 3; i += 2) {
        unsigned wet = i == 0 ? columns : rows;
        brick->spray_least[i] = m->origin[i] + 0.5F * (float)__builtin_ctz(wet | 1U << SIDE) - 0.75F;
        brick->spray_most[i] = m->origin[i] + 0.5F * (float)(31 - __builtin_clz(wet | 1)) + 0.75F;
    }
    brick->spray_least[1] = wave_top;
    brick->spray_most[1] = brick->high;
}

void make_brick(const luar_fluid *fluid, size_t slot) {
    const luar_fluid_surface *surface = &fluid->surface;
    luar_brick *brick = &surface->bricks.items[slot];
    int32_t place = fluid->awake.items[slot].place;
    int column = tile_column(fluid, place), row = tile_row(fluid, place);
    float inset = 0.5F * LUAR_BRICK_APRON - 0.25F;
    float base = LUAR_BRICK_BASE + 0.5F * (float)brick->lowest_layer;
    voxel_grid m = {
        surface->voxels.items + (ptrdiff_t)(brick->first_layer + brick->lowest_layer) * LUAR_BRICK_LAYER,
        brick->layers,
        {(float)(column * LUAR_FLUID_TILE) - inset, base, (float)(row * LUAR_FLUID_TILE) - inset}};
    memset(m.voxels, 0, (size_t)m.layers * LUAR_BRICK_LAYER * sizeof(float));
    for (uint32_t i = slot > 0 ? brick[-1].blobs_end : 0; i < brick->blobs_end; i++) {
        const luar_blob *blob = &surface->blobs.items[surface->blob_indices.items[i]];
        if (blob->radius < LUAR_BLOB_RADIUS)
            add_blob(&m, blob, true);
        else
            add_blob(&m, blob, false);
    }
    add_ghost_particles(fluid, &m, column, row);
    float lowest[MOST_LAYERS], highest[MOST_LAYERS];
    finish(fluid, &m, lowest, highest);
    brick->low = base + 0.5F * last_clear_place(lowest, m.layers, 1, 0.25F, 1);
    brick->high = base + 0.5F * last_clear_place(highest, m.layers, (float)m.layers - 2, -0.25F, -1);
    if (brick->high > fluid->level + LUAR_WAVE_HEIGHT) box_spray(&m, brick, fluid->level + LUAR_WAVE_HEIGHT);
}

float read_density(const luar_fluid *fluid, luar_vec3 p) {
    tile_lookup at = look_up_tile(fluid, v3_of_vec3(p), vfirst(1));
    return density_at(fluid, &at, v3_of_vec3(p), vfirst(1)).value[0];
}
