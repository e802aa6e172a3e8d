/* What setting text needs of a font. Lengths are in ems, with y up. */
#ifndef LUAR_TYPEFACE_H
#define LUAR_TYPEFACE_H
#include "geometry/outline/path.h"

#include <stdint.h>

typedef struct luar_placed_glyph {
    uint32_t glyph;     /* 0 where the font has none */
    uint32_t character; /* where what it stands for is in the line */
    luar_xy position;
} luar_placed_glyph;

typedef LUAR_ARRAY(luar_placed_glyph) luar_placed_glyphs;

typedef struct luar_typeface {
    const char *name; /* for messages */
    double line_height;
    void *font;
    /* Appends the glyphs of one line, from x = 0 to *width. */
    bool (*shape)(void *font, const uint32_t *characters, size_t count, luar_placed_glyphs *glyphs,
                  double *width, luar_error *error);
    /* Draws a glyph into an empty path. */
    bool (*draw)(void *font, uint32_t glyph, luar_path *path, luar_error *error);
    void (*close)(void *font);
} luar_typeface;

/* All zeros is allowed. */
static inline void typeface_close(luar_typeface *face) {
    if (face->font) face->close(face->font);
    face->font = NULL;
}
#endif
