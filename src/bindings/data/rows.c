#include "bindings/data/rows.h"

#include "base/memory.h"
#include "formats/srgb.h"

#include <string.h>

const char *luar_read_list(lua_State *L, int index, void *out) {
    (void)out;
    return lua_istable(L, index) || luar_test_array(L, index) ? NULL : "a list or an array";
}

void luar_reject_number(lua_State *L, const luar_rows *rows, size_t number, const char *expected) {
    lua_Integer item = (lua_Integer)(rows->flat ? number : number / (size_t)rows->width) + 1;
    const char *name = lua_pushfstring(L, "%s[%I]", rows->name, item);
    if (rows->array)
        lua_geti(L, rows->index, item);
    else
        lua_rawgeti(L, rows->index, item);
    luar_raise_wrong_value(L, rows->what, name, expected, -1);
}

static bool is_srgb(const luar_rows *rows) { return rows->is_color && rows->array->type == LUAR_UINT8; }

static const char *find_fault(lua_State *L, const luar_rows *rows, double number) {
    lua_pushnumber(L, number);
    const char *expected = rows->read_number(L, -1, &number);
    lua_pop(L, 1);
    return expected;
}

/* An array knows its range, so it is searched only when something may be wrong. */
static void check_array(lua_State *L, const luar_rows *rows) {
    const luar_array *array = rows->array;
    if (is_srgb(rows) || (!find_fault(L, rows, array->least) && !find_fault(L, rows, array->greatest)))
        return;
    for (size_t i = 0; i < array->count; i++) {
        const char *expected = find_fault(L, rows, array_number(array, i));
        if (expected) luar_reject_number(L, rows, i, expected);
    }
}

static bool starts_with_number(lua_State *L, int list) {
    bool is_number = lua_rawgeti(L, list, 1) == LUA_TNUMBER;
    lua_pop(L, 1);
    return is_number;
}

luar_rows luar_open_rows(lua_State *L, int table, luar_rows rows) {
    lua_getfield(L, table, rows.name);
    rows.index = lua_gettop(L);
    rows.given = !luar_read_list(L, rows.index, NULL);
    if (!rows.given) return rows;
    rows.array = luar_test_array(L, rows.index);
    rows.flat = rows.array || !rows.read_row || starts_with_number(L, rows.index);
    size_t length = rows.array ? rows.array->count : lua_rawlen(L, rows.index);
    size_t per_row = rows.flat ? (size_t)rows.width : 1;
    if (length % per_row != 0)
        luar_raise(L, "%s: %s has %I numbers, which is not a multiple of %d", rows.what, rows.name,
                   (lua_Integer)length, rows.width);
    rows.count = length / per_row;
    if (rows.array) check_array(L, &rows);
    return rows;
}

luar_rows luar_open_numbers(lua_State *L, int table, const char *what, const char *name, luar_reader *read) {
    return luar_open_rows(L, table, (luar_rows){what, name, 1, .read_number = read});
}

luar_rows luar_open_vectors(lua_State *L, int table, const char *what, const char *name) {
    return luar_open_rows(L, table,
                          (luar_rows){what, name, 3, luar_read_number, .read_row = luar_read_vector});
}

static const char *read_level(lua_State *L, int index, void *out) {
    const char *expected = luar_read_nonnegative(L, index, out);
    return expected || *(double *)out <= LUAR_MOST_REFLECTANCE ? expected : "from 0 to 1, and not to 255";
}

luar_rows luar_open_colors(lua_State *L, int table, const char *what) {
    return luar_open_rows(
        L, table, (luar_rows){what, "colors", 3, read_level, luar_read_reflectance, .is_color = true});
}

void luar_check_row_count(lua_State *L, const luar_rows *rows, const luar_rows *leader) {
    if (rows->given && rows->count != leader->count)
        luar_raise(L, "%s: %s has %I entries, but %s has %I", rows->what, rows->name,
                   (lua_Integer)rows->count, leader->name, (lua_Integer)leader->count);
}

static luar_vec3 read_list_row(lua_State *L, const luar_rows *rows, size_t row) {
    luar_vec3 values = vec3_all(0);
    size_t items = rows->flat ? (size_t)rows->width : 1;
    for (size_t i = 0; i < items; i++) {
        lua_rawgeti(L, rows->index, (lua_Integer)(row * items + i) + 1);
        const char *expected =
            rows->flat ? rows->read_number(L, -1, &values.axis[i]) : rows->read_row(L, -1, &values);
        if (expected) luar_reject_number(L, rows, row * (size_t)rows->width + i, expected);
        lua_pop(L, 1);
    }
    return values;
}

luar_vec3 luar_read_row(lua_State *L, const luar_rows *rows, size_t row) {
    if (!rows->array) return read_list_row(L, rows, row);
    luar_vec3 values = vec3_all(0);
    for (int i = 0; i < rows->width; i++) {
        double number = array_number(rows->array, row * (size_t)rows->width + (size_t)i);
        values.axis[i] = is_srgb(rows) ? srgb_to_linear(number / 255) : number;
    }
    return values;
}

void luar_read_floats(lua_State *L, const luar_rows *rows, float *out) {
    if (rows->count == 0) return;
    if (!rows->array) {
        for (size_t row = 0; row < rows->count; row++) {
            luar_vec3 values = read_list_row(L, rows, row);
            for (int i = 0; i < rows->width; i++) *out++ = (float)values.axis[i];
        }
        return;
    }
    luar_array array = *rows->array;
    if (array.type == LUAR_FLOAT) {
        memcpy(out, array.data, array.count * sizeof *out);
    } else if (is_srgb(rows)) {
        float linear[256];
        srgb_fill_table(linear);
        for (size_t i = 0; i < array.count; i++) out[i] = linear[((const uint8_t *)array.data)[i]];
    } else {
        for (size_t i = 0; i < array.count; i++) out[i] = (float)array_number(&array, i);
    }
}

void luar_read_doubles(lua_State *L, const luar_rows *rows, double *out, size_t stride) {
    if (rows->array && rows->array->type == LUAR_FLOAT && rows->width == 3) { /* most of the work */
        const float *point = rows->array->data;
        for (size_t left = rows->count; left > 0; left--, point += 3, out += stride)
            out[0] = point[0], out[1] = point[1], out[2] = point[2];
        return;
    }
    for (size_t row = 0; row < rows->count; row++, out += stride) {
        luar_vec3 values = luar_read_row(L, rows, row);
        for (int i = 0; i < rows->width; i++) out[i] = values.axis[i];
    }
}

void luar_read_float_block(lua_State *L, const luar_rows *rows, void *address) {
    if (!rows->given) return;
    bool is_ready = rows->array && rows->array->type == LUAR_FLOAT;
    float *block = is_ready ? luar_share(rows->array->data)
                            : luar_allocate_or_raise(L, rows->count * (size_t)rows->width, sizeof *block);
    memcpy(address, (void *)&block, sizeof block);
    if (!is_ready) luar_read_floats(L, rows, block);
}

void luar_read_as_array(lua_State *L, const luar_rows *rows, luar_array *out) {
    if (rows->array) {
        *out = *rows->array;
        luar_share(out->data);
    } else if (rows->given) {
        size_t count = rows->count * (size_t)rows->width;
        *out = (luar_array){LUAR_DOUBLE, count, .data = luar_allocate_or_raise(L, count, sizeof(double))};
        luar_read_doubles(L, rows, out->data, (size_t)rows->width);
    }
}

void luar_read_indices(lua_State *L, const luar_rows *rows, size_t vertex_count, uint32_t *out) {
    lua_Integer first = rows->array ? 0 : 1, last = first + (lua_Integer)vertex_count - 1;
    for (size_t row = 0, number = 0; row < rows->count; row++) {
        luar_vec3 values = luar_read_row(L, rows, row);
        for (int i = 0; i < rows->width; i++, number++) {
            double index = values.axis[i] - (double)first;
            if (!(index >= 0 && index < fmin((double)vertex_count, UINT32_MAX)) || (uint32_t)index != index)
                luar_reject_number(L, rows, number,
                                   lua_pushfstring(L, "a vertex's index, from %I to %I", first, last));
            out[number] = (uint32_t)index;
        }
    }
}
