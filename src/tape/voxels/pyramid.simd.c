/* Builds a grid's pyramid of least and greatest values, and finds the range over a box from it. */
#include "tape/voxels/trilinear.h"

enum {
    BLOCK = 1 << LUAR_GRID_BLOCK_SHIFT,
    SPAN = 256,      /* of a row that is reduced at once */
    WIDEST_SCAN = 10 /* samples or blocks along an axis, past which a range comes from a coarser level */
};

/* From `first` to `last` inclusive. */
typedef struct index_box {
    int first[3], last[3];
} index_box;

INLINE int least_of(int a, int b) { return a < b ? a : b; }

void clean_voxel_slice(const luar_voxels *samples, int z) {
    size_t first = voxel_index(samples, 0, 0, z), end = voxel_index(samples, 0, 0, z + 1);
    if (samples->format == LUAR_VOXEL_HALF) {
        uint16_t *halves = samples->data;
        for (size_t i = first; i < end; i++)
            if ((halves[i] & 0x7C00) == 0x7C00) halves[i] = halves[i] & 0x3FF ? 0 : halves[i] - 1;
    } else if (samples->format == LUAR_VOXEL_FLOAT) {
        float *floats = samples->data;
        size_t i = first;
        while (i + LANES <= end && vall(vless_equal(vabs(vload(floats + i)), LUAR_GRID_MAX_VALUE)))
            i += LANES;
        for (; i < end; i++)
            if (!(fabsf(floats[i]) <= LUAR_GRID_MAX_VALUE))
                floats[i] = isnan(floats[i]) ? 0 : copysignf(LUAR_GRID_MAX_VALUE, floats[i]);
    }
}

/* Level -1 is the samples themselves. */
INLINE luar_grid_level level_of(const luar_voxel_grid *grid, int level) {
    return level < 0 ? (luar_grid_level){grid->samples, grid->samples} : grid->levels[level];
}

/* For each of LANES columns from x on, the range over the box's y and z. */
INLINE vrange column_ranges(const luar_grid_level *level, const index_box *box, int x) {
    vrange range = vrange_empty();
    for (int z = box->first[2]; z <= box->last[2]; z++)
        for (int y = box->first[1]; y <= box->last[1]; y++) {
            size_t index = voxel_index(&level->low, x, y, z);
            vfloat low = load_voxels(&level->low, index);
            range.low = vmin(range.low, low);
            range.high = vmax(range.high,
                              level->high.data == level->low.data ? low : load_voxels(&level->high, index));
        }
    return range;
}

/* Takes a box whose width is at most SPAN + 1. */
static void scan_columns(const luar_grid_level *level, const index_box *box, float *lows, float *highs) {
    for (int x = box->first[0]; x <= box->last[0]; x += LANES) {
        vrange range = column_ranges(level, box, x);
        vstore(lows + (x - box->first[0]), range.low);
        vstore(highs + (x - box->first[0]), range.high);
    }
}

INLINE void join_columns(const float *lows, const float *highs, int count, float *low, float *high) {
    float least = INFINITY, most = -INFINITY;
    for (int i = 0; i < count; i++) {
        least = lows[i] < least ? lows[i] : least;
        most = highs[i] > most ? highs[i] : most;
    }
    *low = least;
    *high = most;
}

void reduce_voxel_slice(const luar_voxel_grid *grid, int level, int z) {
    const luar_grid_level finer = level_of(grid, level - 1), *to = &grid->levels[level];
    const int *size = finer.low.size, stride = level == 0 ? BLOCK : 2, reach = level == 0 ? BLOCK : 1;
    float lows[SPAN + LANES] = {0}, highs[SPAN + LANES] = {0};
    for (int y = 0; y < to->low.size[1]; y++)
        for (int x = 0; x < to->low.size[0]; x += SPAN / stride) {
            int blocks = least_of(SPAN / stride, to->low.size[0] - x);
            index_box box = {{x * stride, y * stride, z * stride}, {0}};
            for (int k = 0; k < 3; k++)
                box.last[k] =
                    least_of(box.first[k] + (k == 0 ? blocks - 1 : 0) * stride + reach, size[k] - 1);
            scan_columns(&finer, &box, lows, highs);
            size_t index = voxel_index(&to->low, x, y, z);
            for (int first = 0; first < blocks * stride; first += stride, index++)
                join_columns(lows + first, highs + first,
                             least_of(reach, box.last[0] - box.first[0] - first) + 1,
                             (float *)to->low.data + index, (float *)to->high.data + index);
        }
}

static void range_of_cells(const luar_voxel_grid *grid, index_box cells, float *low, float *high) {
    int widest = 0, level = -1, shift = 0;
    for (int k = 0; k < 3; k++)
        if (cells.last[k] - cells.first[k] > widest) widest = cells.last[k] - cells.first[k];
    while ((widest >> shift) + 2 > WIDEST_SCAN) shift = LUAR_GRID_BLOCK_SHIFT + ++level;
    for (int k = 0; k < 3; k++) {
        cells.first[k] >>= shift;
        cells.last[k] = level < 0 ? cells.last[k] + 1 : cells.last[k] >> shift;
    }
    const luar_grid_level source = level_of(grid, level);
    float lows[WIDEST_SCAN + LANES] = {0}, highs[WIDEST_SCAN + LANES] = {0};
    scan_columns(&source, &cells, lows, highs);
    join_columns(lows, highs, cells.last[0] - cells.first[0] + 1, low, high);
}

/* Within a cell, the extremes over a box are at the box's corners. So they are at the ends of each axis, or
 * where it passes from one cell to the next. */
static vrange range_within_two_cells(const luar_voxel_grid *grid, const vfloat from[3], const vfloat to[3]) {
    vfloat stops[3][3];
    for (int k = 0; k < 3; k++) {
        stops[k][0] = from[k];
        stops[k][1] = vmin(vfloor(from[k]) + 1, to[k]);
        stops[k][2] = to[k];
    }
    vrange range = vrange_empty();
    for (int i = 0; i < 27; i++) {
        vfloat value = grid_value_at(grid, (vfloat[]){stops[0][i % 3], stops[1][i / 3 % 3], stops[2][i / 9]});
        range = vrange_union(range, vrange_of(value));
    }
    return range;
}

vrange grid_range(const luar_voxel_grid *grid, const vrange box[3]) {
    const vfloat min[3] = {box[0].low, box[1].low, box[2].low},
                 max[3] = {box[0].high, box[1].high, box[2].high};
    vmask overlaps = vmask_of(ALL_LANES), is_small = overlaps;
    vfloat from[3], to[3];
    vint first[3], last[3];
    for (int k = 0; k < 3; k++) {
        overlaps &= ~(vless(max[k], grid->min[k]) | vgreater(min[k], grid->max[k]));
        from[k] = grid_place(grid, k, min[k]);
        to[k] = vmax(from[k], grid_place(grid, k, vmin(max[k], grid->max[k]))); /* NaN may be anywhere */
        first[k] = vtruncate(vmin(from[k], cell_count(grid, k) - 1));
        last[k] = vtruncate(vmax(-vfloor(-to[k]) - 1, vto_float(first[k])));
        is_small &= vint_less(last[k] - first[k], 2);
    }
    vrange range = vany(overlaps & is_small) ? range_within_two_cells(grid, from, to) : (vrange){0};
    FOR_EACH_BIT (lane, vbits(overlaps & ~is_small)) {
        index_box cells = {{first[0][lane], first[1][lane], first[2][lane]},
                           {last[0][lane], last[1][lane], last[2][lane]}};
        float least = 0, most = 0;
        range_of_cells(grid, cells, &least, &most);
        range.low[lane] = least;
        range.high[lane] = most;
    }
    vmask is_inside = grid_contains(grid, min) & grid_contains(grid, max);
    return (vrange){vselect(overlaps, vselect(is_inside, range.low, vmin(range.low, 0.0F)), 0.0F),
                    vselect(overlaps, vselect(is_inside, range.high, vmax(range.high, 0.0F)), 0.0F)};
}
