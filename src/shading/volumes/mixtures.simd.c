#include "shading/volumes/mixtures.h"

#include <string.h>

void clear_mixtures(mixture_table *table) {
    table->all.count = 0;
    memset(table->buckets, 0, sizeof table->buckets);
    add_mixture(table, &(mixture){.extent = INFINITY});
}

int32_t add_mixture(mixture_table *table, const mixture *added) {
    if (LUAR_PUSH(table->all, *added)) return (int32_t)table->all.count - 1;
    table->out_of_memory = true;
    return 0;
}

/* Its phase function has the mean cosine of those of its members. */
static void add_constant_volume(mixture *sum, const luar_volume *volume) {
    float before = 0, added = 0;
    for (int i = 0; i < 3; i++) {
        float density = volume->values[LUAR_VOLUME_DENSITY][i];
        float scattering = density * volume->values[LUAR_VOLUME_COLOR][i];
        before += sum->scattering[i];
        added += scattering;
        sum->extinction[i] += density;
        sum->scattering[i] += scattering;
        sum->emission[i] += volume->values[LUAR_VOLUME_EMISSION][i];
    }
    if (added > 0) sum->anisotropy += (volume->anisotropy - sum->anisotropy) * added / (before + added);
}

int32_t mixture_with(mixture_table *table, int32_t rest, int32_t solid) {
    int32_t *bucket = &table->buckets[((uint32_t)rest * 31 + (uint32_t)solid) % MIXTURE_BUCKETS];
    const mixture *all = table->all.items;
    for (int32_t known = *bucket; known; known = all[known].next_in_bucket)
        if (all[known].rest == rest && all[known].solid == solid) return known;
    const luar_solid *member = &table->world->tables.solids.items[solid];
    mixture sum = all[rest];
    sum.solid = solid;
    sum.rest = rest;
    sum.next_in_bucket = *bucket;
    sum.extent = fminf(sum.extent, solid_diagonal(member));
    if (luar_volume_varies(member->volume))
        sum.flags |= MIXTURE_VARIES;
    else
        add_constant_volume(&sum, member->volume);
    return *bucket = add_mixture(table, &sum);
}
