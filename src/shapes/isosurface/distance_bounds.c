/* What bounds the distance to an isosurface. */
#include "shapes/isosurface/isosurface.h"
#include "tape/distance/field.h"

/* Within a cell, the slope along each axis is at most the greatest of its four edges'. */
static double squared_slope_of_cell(const luar_voxel_grid *grid, int x, int y, int z) {
    float corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = voxel_at(&grid->samples,
                              voxel_index(&grid->samples, x + (i & 1), y + (i >> 1 & 1), z + (i >> 2)));
    double sum = 0;
    for (int axis = 0; axis < 3; axis++) {
        float most = 0;
        for (int i = 0; i < 8; i++) {
            float rise = corners[i] - corners[i ^ 1 << axis];
            most = rise > most ? rise : most;
        }
        sum += (double)most * grid->scale[axis] * most * grid->scale[axis];
    }
    return sum;
}

double luar_steepest_slope(const luar_voxel_grid *grid) {
    const int *size = grid->samples.size;
    double most = 0;
    for (int z = 0; z + 1 < size[2]; z++)
        for (int y = 0; y + 1 < size[1]; y++)
            for (int x = 0; x + 1 < size[0]; x++) most = fmax(most, squared_slope_of_cell(grid, x, y, z));
    return sqrt(most);
}

typedef struct search {
    const luar_isosurface *surface;
    luar_vec3 place, widths; /* the point, in cells; and a cell */
    bool inside;
    double least; /* squared */
} search;

/* To the cube of 2^shift cells with that number along each axis. */
static double squared_gap(const search *s, const int at[3], int shift) {
    luar_vec3 corner = vec3(at[0] << shift, at[1] << shift, at[2] << shift);
    luar_vec3 gap =
        vec3_sub(s->place, box_nearest((luar_box){corner, vec3_add(corner, vec3_all(1 << shift))}, s->place));
    gap = vec3(gap.x * s->widths.x, gap.y * s->widths.y, gap.z * s->widths.z);
    return vec3_dot(gap, gap);
}

static void search_cells(search *s, const int block[3], int32_t code) {
    uint64_t cells = code < 0 ? ~0ULL : s->surface->occupancy->masks[code].may_cross[s->inside];
    for (; cells; cells &= cells - 1) {
        int bit = __builtin_ctzll(cells), at[3];
        for (int k = 0; k < 3; k++) at[k] = block[k] << LUAR_GRID_BLOCK_SHIFT | (bit >> 2 * k & 3);
        s->least = fmin(s->least, squared_gap(s, at, 0));
    }
}

static void search_block(search *s, int level, const int at[3]) {
    const luar_grid_level *blocks = &s->surface->grid->levels[level];
    for (int k = 0; k < 3; k++)
        if (at[k] >= blocks->low.size[k]) return;
    size_t index = voxel_index(&blocks->low, at[0], at[1], at[2]);
    bool has_other_side = s->inside ? voxel_at(&blocks->low, index) < s->surface->level
                                    : voxel_at(&blocks->high, index) >= s->surface->level;
    int shift = LUAR_GRID_BLOCK_SHIFT + level, nearest = 0;
    if (!has_other_side || squared_gap(s, at, shift) >= s->least) return;
    if (level == 0) {
        search_cells(s, at, s->surface->occupancy->blocks[index]);
        return;
    }
    for (int k = 0; k < 3; k++) nearest |= (s->place.axis[k] > (at[k] + 0.5) * (1 << shift)) << k;
    for (int i = 0; i < 8; i++) {
        int child = i ^ nearest;
        search_block(
            s, level - 1,
            (int[]){2 * at[0] + (child & 1), 2 * at[1] + (child >> 1 & 1), 2 * at[2] + (child >> 2)});
    }
}

double luar_distance_to_crossed_cells(const luar_isosurface *surface, luar_vec3 p, bool inside) {
    search s = {surface, .inside = inside, .least = LUAR_FAR_AWAY * LUAR_FAR_AWAY};
    for (int k = 0; k < 3; k++) {
        s.widths.axis[k] = cell_width(surface->grid, k);
        s.place.axis[k] = (p.axis[k] - surface->grid->bounds.min.axis[k]) / s.widths.axis[k];
    }
    search_block(&s, surface->grid->level_count - 1, (int[3]){0});
    return sqrt(s.least);
}
