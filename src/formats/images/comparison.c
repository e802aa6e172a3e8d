#include "formats/images/comparison.h"

#include <math.h>

static float seen(const float *pixel, int channel) {
    return channel == 3 ? pixel[3] : pixel[channel] * pixel[3];
}

static float distance(const float *a, const float *b) {
    float furthest = 0;
    for (int i = 0; i < 4; i++) {
        float gap = seen(a, i) == seen(b, i) ? 0 : fabsf(seen(a, i) - seen(b, i));
        if (!(gap <= furthest)) furthest = isnan(gap) ? INFINITY : gap;
    }
    return furthest;
}

static float dim_grey(const float *pixel) {
    float mean = (seen(pixel, 0) + seen(pixel, 1) + seen(pixel, 2)) / 3;
    return mean > 0 ? 0.1F * (mean < 1 ? mean : 1) : 0;
}

luar_comparison luar_compare(const luar_image *a, const luar_image *b, float tolerance,
                             luar_image *difference) {
    luar_comparison found = {0};
    size_t at = 0;
    for (int y = 0; y < a->height; y++) {
        for (int x = 0; x < a->width; x++, at += 4) {
            float gap = distance(a->rgba + at, b->rgba + at), *mark = difference->rgba + at;
            mark[0] = mark[1] = mark[2] = dim_grey(a->rgba + at);
            mark[3] = 1;
            if (gap > found.worst) found = (luar_comparison){found.strays, gap, x, y};
            if (gap <= tolerance) continue;
            found.strays++;
            mark[0] = 1, mark[1] = gap < 1 ? gap * gap : 1, mark[2] = 0;
        }
    }
    return found;
}
