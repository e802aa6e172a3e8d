#include "render/learning/guide.h"

#include <math.h>

#define FEWEST_SAMPLES 100
#define BLUR 0.08F       /* the share of a bin's moment that each neighbour along an axis gets */
#define DECAY 0.5F       /* of what older guides have shown of the mixtures */
#define LEAST_GAIN 1.05F /* guided samples cost more, and are less evenly spread */

static const float MIXTURES[LUAR_GUIDE_MIXTURES] = {0, 0.3F, 0.55F, 0.8F};

void luar_guide_add(luar_guide_sums *sums, const luar_guide_sample *sample) {
    float moment = sample->value * sample->value * sample->pdf;
    sums->count++;
    sums->moments[sample->bin] += moment;
    for (int i = 0; sample->guide_pdf >= 0 && i < LUAR_GUIDE_MIXTURES; i++)
        sums->mixture_moments[i] +=
            moment / (sample->bsdf_pdf + MIXTURES[i] * (sample->guide_pdf - sample->bsdf_pdf));
}

static int bin_at(int x, int y) {
    static const uint8_t spread[LUAR_GUIDE_SIDE] = {0,  1,  4,  5,  16, 17, 20, 21,
                                                    64, 65, 68, 69, 80, 81, 84, 85};
    return spread[x] | spread[y] << 1;
}

/* Blurs along each row, and transposes. An edge of the square meets its own mirror image. */
static void blur_rows(float from[LUAR_GUIDE_SIDE][LUAR_GUIDE_SIDE],
                      float to[LUAR_GUIDE_SIDE][LUAR_GUIDE_SIDE]) {
    enum { LAST = LUAR_GUIDE_SIDE - 1 };
    for (int y = 0; y <= LAST; y++)
        for (int x = 0; x <= LAST; x++)
            to[x][y] =
                (1 - 2 * BLUR) * from[y][x] + BLUR * ((x > 0 ? from[y][x - 1] : from[LAST - y][0]) +
                                                      (x < LAST ? from[y][x + 1] : from[LAST - y][LAST]));
}

static bool build(luar_guide *guide, const float *moments) {
    float square[LUAR_GUIDE_SIDE][LUAR_GUIDE_SIDE], turned[LUAR_GUIDE_SIDE][LUAR_GUIDE_SIDE], total = 0;
    for (int y = 0; y < LUAR_GUIDE_SIDE; y++)
        for (int x = 0; x < LUAR_GUIDE_SIDE; x++) total += square[y][x] = sqrtf(moments[bin_at(x, y)]);
    if (!(total > 1e-30F && total < INFINITY)) return false;
    blur_rows(square, turned);
    blur_rows(turned, square);
    float *weights = guide->nodes[0], *bins = weights + LUAR_GUIDE_NODES - 1;
    for (int y = 0; y < LUAR_GUIDE_SIDE; y++)
        for (int x = 0; x < LUAR_GUIDE_SIDE; x++) bins[bin_at(x, y)] = square[y][x] * (1 / total);
    for (int i = LUAR_GUIDE_NODES - 1; i > 0; i--)
        weights[i - 1] = guide->nodes[i][0] + guide->nodes[i][1] + guide->nodes[i][2] + guide->nodes[i][3];
    return true;
}

bool luar_guide_update(luar_guide *guide, luar_guide_sums *sums) {
    bool has_grown =
        sums->count >= FEWEST_SAMPLES && sums->count >= sums->built_count + sums->built_count / 4;
    if (has_grown && build(guide, sums->moments)) {
        sums->built_count = sums->count;
        for (int i = 0; i < LUAR_GUIDE_MIXTURES; i++) sums->mixture_moments[i] *= DECAY;
    }
    return sums->built_count > 0;
}

float luar_guide_chance(const luar_guide_sums *sums) {
    int best = 1;
    for (int i = 2; i < LUAR_GUIDE_MIXTURES; i++)
        if (sums->mixture_moments[i] < sums->mixture_moments[best]) best = i;

    return sums->mixture_moments[best] * LEAST_GAIN < sums->mixture_moments[0] ? MIXTURES[best] : 0;
}
