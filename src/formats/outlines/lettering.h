/* Sets text in lines, and extrudes it into one mesh. */
#ifndef LUAR_LETTERING_H
#define LUAR_LETTERING_H
#include "formats/outlines/typeface.h"
#include "geometry/outline/extrusion.h"

enum { LUAR_MAX_LETTERING_BYTES = 100000 };

typedef struct luar_lettering_def {
    const uint32_t *characters;
    size_t count;
    double size;  /* of the em */
    double align; /* the share of each line's width that is left of x = 0 */
    luar_extrusion_def extrusion;
} luar_lettering_def;

typedef struct luar_missing_glyph {
    uint32_t character;
    size_t line, column; /* from 1 */
} luar_missing_glyph;

/* Fills in a mesh of zeros, and finishes it. Text that is all spaces gives one with no triangles. Sets
 * *missing only if it fails for want of a glyph. */
bool luar_extrude_text(luar_mesh *mesh, const luar_typeface *face, const luar_lettering_def *def,
                       luar_missing_glyph *missing, luar_error *error);
#endif
