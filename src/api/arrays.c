/* Arrays from the host. */
#include "api/context.h"

#include "bindings/data/array.h"

typedef struct numbers {
    const char *name;
    luar_element type;
    const void *data;
    size_t count;
} numbers;

static void set_array(lua_State *L, luar_context *context, void *data) {
    (void)context;
    const char *what = "luar_set_array";
    const numbers *given = data;
    luar_require_global_name(L, given->name, what);
    if ((unsigned)given->type > LUAR_UINT8)
        luar_raise(L, "%s: type must be LUAR_FLOAT, LUAR_DOUBLE, LUAR_UINT32 or LUAR_UINT8", what);
    if (given->count > 0) luar_require(L, given->data, what, "data");
    luar_push_array(L, what, given->type, given->data, given->count);
    lua_setglobal(L, given->name);
}

bool luar_set_array(luar_context *context, const char *name, luar_element type, const void *data,
                    size_t count, luar_error *error) {
    return luar_perform(context, set_array, &(numbers){name, type, data, count}, error);
}
