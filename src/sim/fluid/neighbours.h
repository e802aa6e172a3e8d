/* Neighbour search: takes sorted particles a vector at a time, and lists those in range of any of them. */
#ifndef LUAR_FLUID_NEIGHBOURS_H
#define LUAR_FLUID_NEIGHBOURS_H
#include "sim/fluid/lookups.h"

enum { NEARBY_ROWS = 9, WIDEST_CLUSTER = 4, MOST_NEIGHBOURS = 2048 /* ten times what water has */ };

typedef struct cluster {
    size_t first;
    int count, neighbour_count;
    v3 position; /* spare lanes repeat the first */
    float least[3], most[3];
    size_t cursors[NEARBY_ROWS]; /* they only ever move on */
    int32_t neighbours[MOST_NEIGHBOURS + LANES];
} cluster;

INLINE v3 load_three(float *const arrays[3], size_t index) {
    return v3_of(vload(arrays[0] + index), vload(arrays[1] + index), vload(arrays[2] + index));
}
INLINE v3 one_of_three(float *const arrays[3], size_t index) {
    return v3_of(arrays[0][index], arrays[1][index], arrays[2][index]);
}

INLINE int32_t row_offset(const luar_fluid *fluid, int row) {
    return ((row / 3 - 1) * fluid->cells[1] + row % 3 - 1) * fluid->cells[0];
}

INLINE void begin_clusters(const luar_fluid *fluid, cluster *c, size_t first) {
    const int32_t *cells = fluid->particles.cell;
    c->first = first;
    c->count = 0;
    for (int row = 0; row < NEARBY_ROWS; row++) {
        size_t low = 0, high = fluid->particles.count;
        while (low < high) {
            size_t middle = (low + high) / 2;
            if (cells[middle] < cells[first] + row_offset(fluid, row) - 1)
                low = middle + 1;
            else
                high = middle;
        }
        c->cursors[row] = low;
    }
}

/* Lists those in a run of cells that are in range of the cluster's box. */
INLINE void list_run(const luar_particles *particles, cluster *c, size_t *cursor, int32_t from, int32_t to) {
    for (int passed = LANES; passed == LANES; *cursor += (size_t)passed)
        passed = vcount(vint_less(vint_load(particles->cell + *cursor), from));
    for (size_t j = *cursor; c->neighbour_count <= MOST_NEIGHBOURS; j += LANES) {
        vmask in_run = vint_less(vint_load(particles->cell + j), to + 1);
        v3 p = load_three(particles->position, j), out;
#pragma GCC unroll 3
        for (int i = 0; i < 3; i++) out.axis[i] = p.axis[i] - vclamp(p.axis[i], c->least[i], c->most[i]);
        vmask near = in_run & vless(v3_dot(out, out), (float)(LUAR_FLUID_RANGE * LUAR_FLUID_RANGE));
        vstore(c->neighbours + c->neighbour_count, vpack((vfloat)(vlane_numbers() + (int32_t)j), near));
        c->neighbour_count += vcount(near);
        if (!vall(in_run)) break;
    }
}

INLINE bool next_cluster(const luar_fluid *fluid, cluster *c, size_t end) {
    const luar_particles *particles = &fluid->particles;
    c->first += (size_t)c->count;
    if (c->first >= end) return false;
    int32_t from = particles->cell[c->first];
    vmask lanes = vint_less(vint_load(particles->cell + c->first), from + WIDEST_CLUSTER) &
                  vfirst((int)(end - c->first));
    c->count = vcount(lanes);
    c->position = v3_select(lanes, load_three(particles->position, c->first),
                            one_of_three(particles->position, c->first));
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        c->least[i] = vlowest(c->position.axis[i]);
        c->most[i] = -vlowest(-c->position.axis[i]);
    }
    int32_t to = particles->cell[c->first + (size_t)c->count - 1];
    c->neighbour_count = 0;
    for (int row = 0; row < NEARBY_ROWS; row++) {
        int32_t offset = row_offset(fluid, row);
        list_run(particles, c, &c->cursors[row], from + offset - 1, to + offset + 1);
    }
    return true;
}

/* Writes nothing at or past `end`, which may be another thread's. */
INLINE void store_cluster(float *array, const cluster *c, size_t end, vfloat values) {
    if (c->first + LANES <= end)
        vstore(array + c->first, values);
    else
        for (int i = 0; i < c->count; i++) array[c->first + (size_t)i] = values[i];
}
#endif
