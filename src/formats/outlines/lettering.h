/* Sets text in lines, and extrudes it. */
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

typedef struct luar_lettering_place {
    uint32_t part;
    luar_xy position;
} luar_lettering_place;

/* A part is a glyph, or some that touch. Each is made once, however often it occurs. All zeros is empty. */
typedef struct luar_lettering {
    LUAR_ARRAY(luar_extrusion) parts;
    LUAR_ARRAY(luar_lettering_place) places;
} luar_lettering;

/* Sets *missing only if it fails for want of a glyph. Free the lettering even when this fails. */
bool luar_extrude_text(luar_lettering *lettering, const luar_typeface *face, const luar_lettering_def *def,
                       luar_missing_glyph *missing, luar_error *error);
/* Fills in a mesh of zeros with a copy for each place, and finishes it. */
bool luar_lettering_join(const luar_lettering *lettering, luar_mesh *mesh, luar_error *error);
void luar_lettering_free(luar_lettering *lettering);
#endif
