/* A smooth function of the endless plane, as two square grids of a cubic B-spline's points. One lies about
 * the origin, and copies of the other fill all the rest. They agree along their edges. */
#ifndef LUAR_SHEETS_H
#define LUAR_SHEETS_H
#include "sim/ripples.h"

typedef enum luar_sheet { LUAR_OUTER_SHEET, LUAR_MIDDLE_SHEET, LUAR_SHEET_COUNT } luar_sheet;

typedef struct luar_sheets {
    int size;
    float density; /* points to a unit of length */
    ptrdiff_t pitch;
    float *values; /* rows and columns run from -1 to size + 1, so that a look-up never wraps */
} luar_sheets;

static inline ptrdiff_t sheet_floats(const luar_sheets *sheets) { return (sheets->size + 3) * sheets->pitch; }
static inline float *sheet_row(const luar_sheets *sheets, luar_sheet sheet, int row) {
    return sheets->values + sheet * sheet_floats(sheets) + (row + 1) * sheets->pitch + 1;
}

/* Six times the weights of four points, and of their slope, at t between the middle two. They serve for
 * numbers and for vectors. */
#define SPLINE_WEIGHTS(t)                                                                                    \
    {                                                                                                        \
        (1 - (t)) * (1 - (t)) * (1 - (t)), 4 + (t) * (t) * (3 * (t)-6), 1 + (t) * (3 + (t) * (3 - 3 * (t))), \
            (t) * (t) * (t)                                                                                  \
    }
#define SPLINE_SLOPES(t)                                                                                     \
    { -3 * (1 - (t)) * (1 - (t)), (t) * (9 * (t)-12), 3 + (t) * (6 - 9 * (t)), 3 * (t) * (t) }
#endif
