/* A list of 2D draw commands, and a painter for each kind of canvas. Lengths are in points. */
#ifndef LUAR_DRAWING_H
#define LUAR_DRAWING_H
#include "base/memory.h"
#include "canvas/canvas.h"
#include "canvas/font.h"

typedef enum luar_draw_command_kind {
    LUAR_DRAW_CLIP,    /* the commands after it show only inside the rectangle */
    LUAR_DRAW_BOX,     /* radius */
    LUAR_DRAW_OUTLINE, /* radius, thickness; inside the rectangle */
    LUAR_DRAW_SHADOW,  /* radius, thickness: how far it spreads. An opaque box must follow */
    LUAR_DRAW_FADE,    /* the colour fades to transparent, away from one side */
    LUAR_DRAW_LINE,    /* thickness; from (x, y) to (x + width, y + height) */
    LUAR_DRAW_ICON,    /* at the rectangle's centre */
    LUAR_DRAW_TEXT,    /* one line, centred in the height, and cut short to fit the width */
} luar_draw_command_kind;

typedef enum luar_side { LUAR_LEFT, LUAR_RIGHT, LUAR_TOP, LUAR_BOTTOM } luar_side;

typedef struct luar_draw_command {
    luar_draw_command_kind kind;
    uint32_t color; /* 0xRRGGBBAA */
    float x, y, width, height;
    union {
        struct {
            float radius, thickness;
        };
        luar_side side;
        const struct luar_icon *icon;
        struct {
            size_t start, length; /* in the list's strings */
            float size, align;    /* 0 is left and 1 right */
            bool bold;
        } text;
    };
} luar_draw_command;

/* All zeros is an empty one. */
typedef struct luar_draw_list {
    LUAR_ARRAY(luar_draw_command) commands;
    LUAR_ARRAY(char) strings;
} luar_draw_list;

/* Where a drawing's origin falls, in points, and how many pixels a point is. */
typedef struct luar_draw_transform {
    float x, y, scale;
} luar_draw_transform;

/* False when memory runs out. */
bool luar_paint_frame(const luar_draw_list *drawing, luar_draw_transform transform, luar_font *font,
                      luar_frame *frame);
void luar_paint_cells(const luar_draw_list *drawing, luar_draw_transform transform, luar_font *font,
                      luar_cells *cells);
#endif
