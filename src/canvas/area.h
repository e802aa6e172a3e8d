/* Private to the painters: rectangles of whole pixels or cells. */
#ifndef LUAR_AREA_H
#define LUAR_AREA_H
#include "canvas/drawing.h"

#include <math.h>

typedef struct area {
    int left, top, right, bottom; /* the last two are just outside */
} area;

static inline int least(int a, int b) { return a < b ? a : b; }
static inline int most(int a, int b) { return a > b ? a : b; }
static inline float clamp(float value, float low, float high) {
    return value > low ? (value < high ? value : high) : low;
}

/* Rounds, keeping far enough inside an int that sums of places cannot overflow. */
static inline int nearest(float place) { return (int)(clamp(place, -1e8F, 1e8F) + (1e8 + 0.5)) - 100000000; }

static inline area overlap(area a, area b) {
    return (area){most(a.left, b.left), most(a.top, b.top), least(a.right, b.right),
                  least(a.bottom, b.bottom)};
}

static inline bool is_empty(area a) { return a.left >= a.right || a.top >= a.bottom; }

static inline area area_of(const luar_mark *mark, luar_placing at) {
    float x = mark->x + at.x, y = mark->y + at.y;
    return (area){nearest(x * at.scale), nearest(y * at.scale), nearest((x + mark->width) * at.scale),
                  nearest((y + mark->height) * at.scale)};
}

static inline bool fades_across(luar_side side) { return side == LUAR_LEFT || side == LUAR_RIGHT; }

/* From 255 at the side of a fade that is solid to 0 at the other. `place` is a column or a row. */
static inline int fade_at(area box, luar_side side, int place) {
    int first = fades_across(side) ? box.left : box.top, end = fades_across(side) ? box.right : box.bottom;
    int along = nearest(255 * ((float)(place - first) + 0.5F) / (float)most(end - first, 1));
    return side == LUAR_LEFT || side == LUAR_TOP ? 255 - along : along;
}
#endif
