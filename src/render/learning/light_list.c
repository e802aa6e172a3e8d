#include "render/learning/light_list.h"

#include <math.h>

#define MOST_LISTED_SHARE 0.9F
#define DOUBTED_SAMPLES 4.0F /* with this many behind it, a list gets half its share */

typedef struct luar_light_candidate candidate;

void luar_light_list_add(luar_light_sums *sums, const luar_light_sample *sample) {
    sums->total += sample->value;
    sums->count++;
    candidate *place = sums->candidates;
    for (candidate *c = place; c < sums->candidates + LUAR_LIGHT_CANDIDATES; c++) {
        if (c->cluster == sample->cluster && c->sum > 0) {
            place = c;
            break;
        }
        if (c->sum < place->sum) place = c;
    }
    if (place->cluster != sample->cluster) {
        if (place->sum >= sample->value) return;
        *place = (candidate){.cluster = sample->cluster};
    }
    place->sum += sample->value;
    place->moment += sample->value * sample->value * sample->chance;
}

/* An insertion sort, since they are nearly in order from the last time. */
static void sort_brightest_first(candidate *candidates) {
    for (int i = 1; i < LUAR_LIGHT_CANDIDATES; i++) {
        candidate moved = candidates[i];
        int k = i;
        for (; k > 0 && candidates[k - 1].moment < moved.moment; k--) candidates[k] = candidates[k - 1];
        candidates[k] = moved;
    }
}

void luar_light_list_update(luar_light_list *list, luar_light_sums *sums) {
    sort_brightest_first(sums->candidates);
    float listed = 0, weights = 0;
    for (int i = 0; i < LUAR_LISTED_LIGHTS; i++) {
        listed += sums->candidates[i].sum;
        weights += list->chances[i] = sqrtf(sums->candidates[i].moment);
        list->clusters[i] = sums->candidates[i].cluster;
    }
    float trust = (float)sums->count / ((float)sums->count + DOUBTED_SAMPLES);
    float scale = MOST_LISTED_SHARE * trust * listed / (sums->total * weights);
    for (int i = 0; i < LUAR_LISTED_LIGHTS; i++)
        list->chances[i] = scale > 0 && scale < INFINITY ? list->chances[i] * scale : 0;
}
