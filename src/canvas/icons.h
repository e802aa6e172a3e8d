/* Icons: strokes for pixels, and a glyph for cells. */
#ifndef LUAR_ICONS_H
#define LUAR_ICONS_H
#include <stdint.h>

typedef struct luar_icon {
    const char *name;
    uint32_t glyph;
    float thickness;
    int stroke_count;
    float strokes[2][4]; /* from x, y to x, y, in points from the centre */
} luar_icon;

const luar_icon *luar_find_icon(const char *name); /* or NULL */
#endif
