/* A list of flat marks, and a painter for each kind of canvas. Lengths are in points. */
#ifndef LUAR_DRAWING_H
#define LUAR_DRAWING_H
#include "base/memory.h"
#include "canvas/canvas.h"
#include "canvas/font.h"

typedef enum luar_mark_kind {
    LUAR_MARK_CLIP,    /* the marks after it show only inside the rectangle */
    LUAR_MARK_BOX,     /* radius */
    LUAR_MARK_OUTLINE, /* radius, thickness; inside the rectangle */
    LUAR_MARK_SHADOW,  /* radius, thickness: how far it spreads. An opaque box must follow */
    LUAR_MARK_FADE,    /* the colour thins to nothing, away from one side */
    LUAR_MARK_LINE,    /* thickness; from (x, y) to (x + width, y + height) */
    LUAR_MARK_ICON,    /* at the rectangle's centre */
    LUAR_MARK_TEXT,    /* one line, centred in the height, and cut short to fit the width */
} luar_mark_kind;

typedef enum luar_side { LUAR_LEFT, LUAR_RIGHT, LUAR_TOP, LUAR_BOTTOM } luar_side;

typedef struct luar_mark {
    luar_mark_kind kind;
    uint32_t color; /* 0xRRGGBBAA */
    float x, y, width, height;
    union {
        struct {
            float radius, thickness;
        };
        luar_side side;
        const struct luar_icon *icon;
        struct {
            size_t start, length; /* in the drawing's letters */
            float size, align;    /* 0 is left and 1 right */
            bool bold;
        } text;
    };
} luar_mark;

/* All zeros is an empty one. */
typedef struct luar_drawing {
    LUAR_ARRAY(luar_mark) marks;
    LUAR_ARRAY(char) letters;
} luar_drawing;

/* Where a drawing's origin falls, in points, and how many pixels a point is. */
typedef struct luar_placing {
    float x, y, scale;
} luar_placing;

/* False when memory runs out. */
bool luar_paint_frame(const luar_drawing *drawing, luar_placing placing, luar_font *font, luar_frame *frame);
void luar_paint_cells(const luar_drawing *drawing, luar_placing placing, luar_font *font, luar_cells *cells);
#endif
