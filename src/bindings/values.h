/* Reads and checks what scripts pass: single values, and tables of named fields. */
#ifndef LUAR_VALUES_H
#define LUAR_VALUES_H
#include "bindings/blame.h"
#include "math/vector.h"

#include <stddef.h>

/* A surface's colour may exaggerate a little. Far above 1, it has been written on another scale. */
enum { LUAR_MOST_REFLECTANCE = 4 };

/* Stores the value at `index` in *out and returns NULL, or else returns what it should have been. */
typedef const char *luar_reader(lua_State *L, int index, void *out);

luar_reader luar_read_number, luar_read_positive, luar_read_nonnegative, luar_read_fraction; /* double */
luar_reader luar_read_vector, luar_read_direction; /* luar_vec3; a direction is not zero, nor made unit */
luar_reader luar_read_extent;                      /* luar_vec3, from a vector or one number */
luar_reader luar_read_bounds;                      /* luar_box, which may be empty */
luar_reader luar_read_color;                       /* luar_vec3, linear */
luar_reader luar_read_reflectance;                 /* the same, for a surface */
luar_reader luar_read_boolean;                     /* bool */
luar_reader luar_read_table;                       /* stores nothing */

/* Where the string at `index` is among the words, which end with NULL; or -1. */
int luar_word_number(lua_State *L, int index, const char *const *words);
/* Reads, or raises "what: name must be ...". */
void luar_check(lua_State *L, int index, const char *what, const char *name, luar_reader *read, void *out);
/* Raises if any argument but nil follows the one at `last`, which `name` describes. */
void luar_check_no_more(lua_State *L, int last, const char *what, const char *name);
/* Reads the last argument as `read` does, or the last three numbers as a vector. */
luar_vec3 luar_check_xyz(lua_State *L, int index, const char *what, const char *name, luar_reader *read);
/* An integer field of a table that the library has filled in. */
lua_Integer luar_get_integer(lua_State *L, int index, const char *name, lua_Integer fallback,
                             lua_Integer least, lua_Integer most);
double luar_get_number(lua_State *L, int index, const char *name); /* likewise, but always there */
/* Reads a field as luar_check does. Leaves *out alone, and gives false, when it is nil. */
bool luar_get_field(lua_State *L, int table, const char *what, const char *name, luar_reader *read,
                    void *out);
void luar_push_vec3(lua_State *L, luar_vec3 v);
void luar_set_vector(lua_State *L, const char *name, luar_vec3 v); /* in the table on top of the stack */

typedef struct luar_field_rule {
    const char *name;
    luar_reader *read;
    void *out; /* holds the default */
    bool required;
} luar_field_rule;

/* Reads the table that is a constructor's only argument, and may be left out. The rules end with a NULL name.
 * Unknown, ill-typed and missing fields raise. Leaves that table alone on the stack. */
void luar_read_fields(lua_State *L, const char *what, const luar_field_rule *rules);
/* The same for a table that is also a list. Returns its length. */
size_t luar_read_list_and_fields(lua_State *L, const char *what, const luar_field_rule *rules);
#endif
