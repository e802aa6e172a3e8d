/* The one reader of numbers in bulk. A script gives rows of a few numbers each as a flat list, as a list with
 * an item for each row, or as an array. Whatever is wrong raises, and names the item. */
#ifndef LUAR_ROWS_H
#define LUAR_ROWS_H
#include "bindings/data/array.h"

luar_reader luar_read_list; /* for luar_read_fields: a list or an array; stores nothing */

typedef struct luar_rows {
    const char *what, *name;  /* for messages */
    int width;                /* numbers in a row, from 1 to 3 */
    luar_reader *read_number; /* must accept every number between two that it accepts */
    luar_reader *read_row;    /* gives a luar_vec3; without it, a list has to be flat */
    bool is_color;            /* an array of bytes is then sRGB, from 0 to 255 */

    /* Set by luar_open_rows. */
    bool given, flat;
    size_t count;            /* of rows */
    int index;               /* on the stack */
    const luar_array *array; /* NULL for a list; else all its numbers have been checked */
} luar_rows;

/* Each pushes a field of the table at `table`, which must stay on the stack while it is read. A field that
 * luar_read_list would refuse is not `given`, and has no rows. */
luar_rows luar_open_rows(lua_State *L, int table, luar_rows rows);
luar_rows luar_open_numbers(lua_State *L, int table, const char *what, const char *name, luar_reader *read);
luar_rows luar_open_vectors(lua_State *L, int table, const char *what, const char *name);
luar_rows luar_open_colors(lua_State *L, int table, const char *what); /* the field `colors` */

/* Raises if the rows are given, and are not as many as the leader's. */
void luar_check_row_count(lua_State *L, const luar_rows *rows, const luar_rows *leader);

luar_vec3 luar_read_row(lua_State *L, const luar_rows *rows, size_t row); /* counted from 0 */
/* These read all the rows. Each row of doubles begins `stride` doubles after the last. */
void luar_read_floats(lua_State *L, const luar_rows *rows, float *out);
void luar_read_doubles(lua_State *L, const luar_rows *rows, double *out, size_t stride);
/* If the rows are given, sets the pointer at `address` to a block of them, which its owner must free even if
 * this raises. The block may be an array's own, and so must not be changed. */
void luar_read_float_block(lua_State *L, const luar_rows *rows, void *address);
/* Likewise, for the `data` of an array, in whichever type needs no copy. Its range may not be set. */
void luar_read_as_array(lua_State *L, const luar_rows *rows, luar_array *out);
/* Indices of `vertex_count` vertices count from 1 in a list, and from 0 in an array and in `out`. */
void luar_read_indices(lua_State *L, const luar_rows *rows, size_t vertex_count, uint32_t *out);

/* For a caller's own checks. `number` counts the numbers of all rows, from 0. */
_Noreturn void luar_reject_number(lua_State *L, const luar_rows *rows, size_t number, const char *expected);
#endif
