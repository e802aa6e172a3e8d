#include "render/learning/regions.h"

#define TRAINING_GUIDE_CHANCE 0.5F

bool luar_regions_init(luar_regions *regions, size_t slots) {
    regions->guide_chances = luar_allocate_zeroed(slots, sizeof *regions->guide_chances);
    regions->guides = luar_allocate_sparse(slots * sizeof *regions->guides);
    regions->light_lists = luar_allocate_sparse(slots * sizeof *regions->light_lists);
    regions->sums = luar_allocate_sparse(slots * sizeof *regions->sums);
    return regions->guide_chances && regions->guides && regions->light_lists && regions->sums &&
           luar_cell_table_init(&regions->table, slots);
}

void luar_regions_add(luar_regions *regions, const luar_region_samples *samples, luar_bucket_share share) {
    for (size_t i = 0; i < samples->count; i++) {
        const luar_region_sample *sample = &samples->items[i];
        if (!is_in_share(share, sample->key.bucket)) continue;
        bool is_new;
        int32_t slot = cell_table_claim(&regions->table, sample->key, &is_new);
        if (slot == LUAR_NONE) continue;
        luar_region_sums *sums = &regions->sums[slot];
        if (is_new) {
            *sums = (luar_region_sums){0};
            regions->light_lists[slot] = (luar_light_list){0};
        }
        if (sample->bounce.bin != LUAR_NONE) luar_guide_add(&sums->guide, &sample->bounce);
        if (sample->light.value > 0) luar_light_list_add(&sums->lights, &sample->light);
    }
}

static bool is_taken(const luar_regions *regions, size_t slot) {
    return regions->table.checks[slot / LUAR_BUCKET_SLOTS][slot % LUAR_BUCKET_SLOTS] != 0;
}

void luar_regions_update(luar_regions *regions, luar_bucket_share share) {
    for (size_t slot = 0; slot < cell_table_slots(&regions->table); slot++) {
        if (!is_in_share(share, (uint32_t)(slot / LUAR_BUCKET_SLOTS)) || !is_taken(regions, slot)) continue;
        luar_region_sums *sums = &regions->sums[slot];
        if (luar_guide_update(&regions->guides[slot], &sums->guide))
            regions->guide_chances[slot] = TRAINING_GUIDE_CHANCE;
        if (sums->lights.count > 0) luar_light_list_update(&regions->light_lists[slot], &sums->lights);
    }
}

double luar_regions_guided_share(const luar_regions *regions) {
    double guided = 0, all = 1;
    for (size_t slot = 0; slot < cell_table_slots(&regions->table); slot++) {
        if (!is_taken(regions, slot)) continue;
        const luar_guide_sums *sums = &regions->sums[slot].guide;
        all += sums->count;
        if (luar_guide_chance(sums) > 0) guided += sums->count;
    }
    return guided / all;
}

void luar_regions_settle(luar_regions *regions) {
    for (size_t slot = 0; slot < cell_table_slots(&regions->table); slot++)
        if (regions->guide_chances[slot] > 0)
            regions->guide_chances[slot] = luar_guide_chance(&regions->sums[slot].guide);
    luar_free(regions->sums);
    regions->sums = NULL;
}

void luar_regions_free(luar_regions *regions) {
    const void *blocks[] = {regions->table.checks, regions->guide_chances, regions->guides,
                            regions->light_lists, regions->sums};
    for (size_t i = 0; i < sizeof blocks / sizeof *blocks; i++) luar_free(blocks[i]);
}
