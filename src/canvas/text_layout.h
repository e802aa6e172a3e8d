/* Lays out a line of UTF-8 text. Any bytes are allowed: what is not printable becomes U+FFFD. */
#ifndef LUAR_TEXT_LAYOUT_H
#define LUAR_TEXT_LAYOUT_H
#include "canvas/drawing.h"

typedef struct luar_text_layout {
    luar_font *font;
    bool in_cells, bold;
    float size;
    const char *next, *end; /* the text still to be laid out */
    bool ellipsis;          /* follows that text */
    uint32_t code;          /* the character last placed, */
    float x, pen;           /* where it starts, and where it ends, in points */
} luar_text_layout;

/* Places one more character, or gives false. */
bool luar_text_layout_step(luar_text_layout *line);
/* Places as many as end within `width`. */
void luar_text_layout_fill(luar_text_layout *line, float width);
/* A text command, aligned and truncated, with its pen at the start and measured from the command's x. */
luar_text_layout luar_text_layout_of(const luar_draw_list *drawing, const luar_draw_command *command,
                                     luar_font *font, bool in_cells);
/* Decodes UTF-8 at *next, and moves that on. Gives U+FFFD for what is not valid. */
uint32_t luar_next_character(const char **next, const char *end);
#endif
