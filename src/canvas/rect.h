/* Private to the painters: rectangles of whole pixels or cells. */
#ifndef LUAR_RECT_H
#define LUAR_RECT_H
#include "canvas/drawing.h"

#include <math.h>

typedef struct rect {
    int left, top, right, bottom; /* the last two are just outside */
} rect;

static inline int min_int(int a, int b) { return a < b ? a : b; }
static inline int max_int(int a, int b) { return a > b ? a : b; }
static inline float clamp(float value, float low, float high) {
    return value > low ? (value < high ? value : high) : low;
}

/* Rounds, keeping far enough inside an int that sums of places cannot overflow. */
static inline int round_to_int(float place) {
    return (int)(clamp(place, -1e8F, 1e8F) + (1e8 + 0.5)) - 100000000;
}

static inline rect overlap(rect a, rect b) {
    return (rect){max_int(a.left, b.left), max_int(a.top, b.top), min_int(a.right, b.right),
                  min_int(a.bottom, b.bottom)};
}

static inline bool is_empty(rect a) { return a.left >= a.right || a.top >= a.bottom; }

static inline rect rect_of(const luar_draw_command *command, luar_draw_transform at) {
    float x = command->x + at.x, y = command->y + at.y;
    return (rect){round_to_int(x * at.scale), round_to_int(y * at.scale),
                  round_to_int((x + command->width) * at.scale),
                  round_to_int((y + command->height) * at.scale)};
}

static inline bool fades_across(luar_side side) { return side == LUAR_LEFT || side == LUAR_RIGHT; }

/* From 255 at the side of a fade that is solid to 0 at the other. `place` is a column or a row. */
static inline int fade_at(rect box, luar_side side, int place) {
    int first = fades_across(side) ? box.left : box.top, end = fades_across(side) ? box.right : box.bottom;
    int along = round_to_int(255 * ((float)(place - first) + 0.5F) / (float)max_int(end - first, 1));
    return side == LUAR_LEFT || side == LUAR_TOP ? 255 - along : along;
}
#endif
