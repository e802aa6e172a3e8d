#include "bindings/functions/voxel_grid.h"

#include "bindings/data/rows.h"
#include "bindings/functions/program.h"
#include "bindings/system.h"
#include "tape/code.h"

#define GRID "luar.grid"

luar_voxel_grid *luar_new_voxel_grid(lua_State *L) {
    return luar_new_object(L, GRID, sizeof(luar_voxel_grid), 0);
}

const luar_voxel_grid *luar_test_voxel_grid(lua_State *L, int index) {
    const luar_voxel_grid *grid = luaL_testudata(L, index, GRID);
    return grid && grid->level_count > 0 ? grid : NULL;
}

static const luar_voxel_grid *check_own_grid(lua_State *L, const char *method) {
    const luar_voxel_grid *grid = luar_test_voxel_grid(L, 1);
    if (!grid) luar_raise(L, "call it with a colon, as in grid:%s(...)", method);
    return grid;
}

static const char *read_size(lua_State *L, int index, void *out) {
    luar_vec3 *size = out;
    bool good = !luar_read_extent(L, index, size);
    for (int k = 0; good && k < 3; k++) good = size->axis[k] == floor(size->axis[k]);
    return good ? NULL : "three whole numbers {nx, ny, nz}, or one";
}

static const char *read_values(lua_State *L, int index, void *out) {
    bool good = lua_isfunction(L, index) || !luar_read_list(L, index, out);
    return good ? NULL : "a flat list of numbers, an array, or a function";
}

static int l_grid(lua_State *L) {
    luar_vec3 size;
    luar_box bounds = box_everything();
    luar_read_fields(L, GRID,
                     (const luar_field_rule[]){{"size", read_size, &size, true},
                                               {"values", read_values, NULL, true},
                                               {"bounds", luar_read_bounds, &bounds, false},
                                               {0}});
    const luar_program *program = NULL;
    double count = size.x * size.y * size.z;
    luar_rows values = luar_open_numbers(L, 1, GRID, "values", luar_read_number);
    if (!values.given) {
        luar_push_new_program(L, values.index, "distance");
        program = luar_fresh_program(L, -1);
    } else if ((double)values.count != count) {
        luar_raise(L, GRID ": values has %I numbers, but size calls for %I", (lua_Integer)values.count,
                   (lua_Integer)fmax(0, fmin(count, 0x1p62)));
    }
    luar_effort effort = luar_default_effort(L);
    luar_count_memory(L, (size_t)fmax(0, fmin(count, LUAR_GRID_MAX_SAMPLES)) * sizeof(float));
    luar_voxel_grid *grid = luar_new_voxel_grid(L);
    luar_error error;
    if (!luar_grid_allocate(grid, size.axis, LUAR_VOXEL_FLOAT, box_is_finite(bounds) ? &bounds : NULL,
                            &error))
        luar_raise(L, GRID ": %s", error.message);
    if (!program)
        luar_read_floats(L, &values, grid->samples.data);
    else if (!luar_evaluate_voxels(&grid->samples, grid->bounds, program->tape, effort.isa, effort.threads,
                                   &error))
        luar_raise_as_is(L, error.message);
    if (!luar_grid_finish(grid, effort.isa, effort.threads, &error))
        luar_raise(L, GRID ": %s", error.message);
    return 1;
}

static int l_free(lua_State *L) {
    luar_grid_free(luaL_checkudata(L, 1, GRID));
    return 0;
}

static int l_sample(lua_State *L) {
    const luar_voxel_grid *grid = check_own_grid(L, "sample");
    luar_vec3 point = luar_check_xyz(L, 2, "grid:sample", "the point", luar_read_vector);
    float arguments[] = {LUAR_MASK_TRUE, (float)point.x, (float)point.y, (float)point.z}, value = 0;
    luar_operate(LUAR_OP_grid, (struct luar_tape_resource){.grid = grid}, arguments, &value);
    lua_pushnumber(L, value);
    return 1;
}

static int l_bounds(lua_State *L) {
    const luar_voxel_grid *grid = check_own_grid(L, "bounds");
    luar_push_vec3(L, grid->bounds.min);
    luar_push_vec3(L, grid->bounds.max);
    return 2;
}

static int l_size(lua_State *L) {
    const luar_voxel_grid *grid = check_own_grid(L, "size");
    for (int k = 0; k < 3; k++) lua_pushinteger(L, grid->samples.size[k]);
    return 3;
}

static int l_range(lua_State *L) {
    const luar_voxel_grid *grid = check_own_grid(L, "range");
    const luar_grid_level *whole = &grid->levels[grid->level_count - 1];
    lua_pushnumber(L, *(const float *)whole->low.data);
    lua_pushnumber(L, *(const float *)whole->high.data);
    return 2;
}

void luar_bind_voxel_grid(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"sample", l_sample}, {"bounds", l_bounds}, {"size", l_size}, {"range", l_range}, {NULL, NULL}};
    luar_define_class(L, GRID, methods, (const luaL_Reg[]){{"__gc", l_free}, {NULL, NULL}});
    luar_set_function(L, "grid", l_grid);
    luaL_newlib(L, methods);
    lua_setfield(L, -2, "grid_methods"); /* for the compiler */
}
