#include "sim/fluid/particles.h"

#include "base/memory.h"

#include <string.h>

enum { SPARE = 16, WORDS = 20, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static void *take(float **words, size_t count) {
    *words += count;
    return *words - count;
}

bool luar_particles_reserve(luar_particles *particles, size_t extra) {
    size_t needed = particles->count + extra;
    if (particles->block && needed <= particles->capacity) return true;
    /* An odd number of cache lines apart, the arrays do not evict one another. */
    size_t pitch = (((needed + needed / 2) / SPARE + 2) | 1) * SPARE;
    luar_particles grown = {particles->count, pitch - SPARE,
                            .block = luar_allocate_zeroed(pitch, WORDS * sizeof(float))};
    float *words = grown.block;
    if (!words) return false;
    for (int i = 0; i < 3; i++) {
        grown.position[i] = take(&words, pitch);
        grown.velocity[i] = take(&words, pitch);
        grown.next_position[i] = take(&words, pitch);
        grown.next_velocity[i] = take(&words, pitch);
        if (grown.count == 0) continue;
        memcpy(grown.next_position[i], particles->next_position[i], grown.count * sizeof(float));
        memcpy(grown.next_velocity[i], particles->next_velocity[i], grown.count * sizeof(float));
    }
    grown.density = take(&words, pitch);
    grown.pressure = take(&words, pitch);
    grown.neighbour_weight = take(&words, pitch);
    grown.cell = take(&words, pitch);
    grown.order = take(&words, 2 * pitch);
    grown.spare_order = take(&words, 2 * pitch);
    luar_free(particles->block);
    *particles = grown;
    return true;
}

void luar_particles_free(luar_particles *particles) {
    luar_free(particles->block);
    *particles = (luar_particles){0};
}

static void sort_by_digit(const uint64_t *from, uint64_t *to, size_t count, int shift) {
    uint32_t starts[DIGITS] = {0};
    for (size_t i = 0; i < count; i++) starts[from[i] >> shift & (DIGITS - 1)]++;
    for (uint32_t digit = 0, total = 0; digit < DIGITS; digit++) {
        total += starts[digit];
        starts[digit] = total - starts[digit];
    }
    for (size_t i = 0; i < count; i++) to[starts[from[i] >> shift & (DIGITS - 1)]++] = from[i];
}

static void gather(float *restrict to, const float *restrict from, const uint64_t *order, size_t count) {
    for (size_t i = 0; i < count; i++) to[i] = from[(uint32_t)order[i]];
}

static void sort_by_cell(uint64_t *items, uint64_t *spare, size_t count) {
    for (int shift = 32; shift < 64; shift += 2 * DIGIT_BITS) {
        sort_by_digit(items, spare, count, shift);
        sort_by_digit(spare, items, count, shift + DIGIT_BITS);
    }
}

/* Few change cell in a tick, so only they are sorted, and then merged with the rest. */
static size_t find_order(luar_particles *particles, int32_t gone) {
    uint64_t *order = particles->order, *movers = particles->spare_order;
    size_t stayed = 0, moved = 0;
    for (size_t i = 0; i < particles->count; i++) {
        uint64_t item = (uint64_t)particles->cell[i] << 32 | i;
        if (i < particles->sorted && (item ^ order[i]) >> 32 == 0)
            order[stayed++] = item;
        else if (particles->cell[i] != gone)
            movers[moved++] = item;
    }
    sort_by_cell(movers, order + stayed, moved);
    size_t count = stayed + moved;
    for (; moved > 0; moved--) {
        for (; stayed > 0 && order[stayed - 1] > movers[moved - 1]; stayed--)
            order[stayed + moved - 1] = order[stayed - 1];
        order[stayed + moved - 1] = movers[moved - 1];
    }
    return count;
}

void luar_particles_sort(luar_particles *particles, int32_t gone) {
    size_t count = find_order(particles, gone);
    const uint64_t *order = particles->order;
    particles->count = particles->sorted = count;
    for (size_t i = 0; i < count; i++) particles->cell[i] = (int32_t)(order[i] >> 32);
    for (size_t i = 0; i < SPARE; i++) particles->cell[count + i] = INT32_MAX;
    for (int i = 0; i < 3; i++) {
        gather(particles->position[i], particles->next_position[i], order, count);
        gather(particles->velocity[i], particles->next_velocity[i], order, count);
    }
}
