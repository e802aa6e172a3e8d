#include "formats/images/comparison.h"

#include <math.h>

static float premultiplied(const float *pixel, int channel) {
    return channel == 3 ? pixel[3] : pixel[channel] * pixel[3];
}

static float pixel_distance(const float *a, const float *b) {
    float furthest = 0;
    for (int i = 0; i < 4; i++) {
        float delta =
            premultiplied(a, i) == premultiplied(b, i) ? 0 : fabsf(premultiplied(a, i) - premultiplied(b, i));
        if (!(delta <= furthest)) furthest = isnan(delta) ? INFINITY : delta;
    }
    return furthest;
}

static float dim_grey(const float *pixel) {
    float mean = (premultiplied(pixel, 0) + premultiplied(pixel, 1) + premultiplied(pixel, 2)) / 3;
    return mean > 0 ? 0.1F * (mean < 1 ? mean : 1) : 0;
}

luar_comparison luar_compare(const luar_image *a, const luar_image *b, float tolerance,
                             luar_image *difference) {
    luar_comparison found = {0};
    size_t at = 0;
    for (int y = 0; y < a->height; y++) {
        for (int x = 0; x < a->width; x++, at += 4) {
            float delta = pixel_distance(a->rgba + at, b->rgba + at), *marked = difference->rgba + at;
            marked[0] = marked[1] = marked[2] = dim_grey(a->rgba + at);
            marked[3] = 1;
            if (delta > found.worst) found = (luar_comparison){found.strays, delta, x, y};
            if (delta <= tolerance) continue;
            found.strays++;
            marked[0] = 1, marked[1] = delta < 1 ? delta * delta : 1, marked[2] = 0;
        }
    }
    return found;
}
