/* The colour that fog fades into: the sky, blurred until no sun, star or cloud is left in it. */
#ifndef LUAR_FOG_TABLE_H
#define LUAR_FOG_TABLE_H

enum {
    LUAR_FOG_COLUMNS = 16,
    LUAR_FOG_STEPS = 8, /* from the horizon to a pole */
    LUAR_FOG_ROWS = 2 * LUAR_FOG_STEPS + 1,
};

/* Columns are azimuths. The row k steps from the horizon lies at |y| = (k / LUAR_FOG_STEPS)^2: rows are
 * closest where the ground has to meet the sky without a seam. */
typedef struct luar_fog_table {
    float colors[LUAR_FOG_ROWS * LUAR_FOG_COLUMNS][4];
} luar_fog_table;
#endif
