/* Sets a line of UTF-8 text. Any bytes are allowed: what is not printable comes out as a visible stand-in. */
#ifndef LUAR_LETTERING_H
#define LUAR_LETTERING_H
#include "canvas/drawing.h"

typedef struct luar_lettering {
    luar_font *font;
    bool in_cells, bold;
    float size;
    const char *next, *end; /* the text still to be set */
    bool ellipsis;          /* follows that text */
    uint32_t code;          /* the character last set, */
    float x, pen;           /* where it starts, and where it ends, in points */
} luar_lettering;

/* Sets one more character, or gives false. */
bool luar_lettering_step(luar_lettering *line);
/* Sets as many as end within `width`. */
void luar_lettering_fill(luar_lettering *line, float width);
/* A text mark, aligned and cut short, with its pen at the start and measured from the mark's x. */
luar_lettering luar_lettering_of(const luar_drawing *drawing, const luar_mark *mark, luar_font *font,
                                 bool in_cells);
#endif
