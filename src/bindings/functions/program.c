#include "bindings/functions/program.h"

#include "bindings/functions/voxel_grid.h"
#include "bindings/pictures/image.h"
#include "bindings/shapes/distance.h"
#include "bindings/system.h"
#include "geometry/operands.h"
#include "geometry/shape_ops.h"
#include "tape/code.h"

#include <string.h>

#define PROGRAM "luar.program"
#define OWNERS "luar.programs"         /* in the registry: each userdata, weakly, by its address */
#define MAKER "luar.program_maker"     /* in the registry: the `new` of luar.program */
#define FIELD_CLOCK "luar.field_clock" /* in the registry: a table, whose `time` distance functions read */

KERNEL_BUILDS(tape_run_function, tape_run);
KERNEL_BUILDS(tape_run_function, tape_run_boxes);

enum { REFRESHER = 1, RESOURCES }; /* the user values */
enum { MOST_NESTED_FIELDS = 8 };

static luar_program *check_program(lua_State *L, int index) { return luaL_checkudata(L, index, PROGRAM); }

luar_program *luar_push_new_program(lua_State *L, int index, const char *role) {
    lua_pushvalue(L, index);
    lua_getfield(L, LUA_REGISTRYINDEX, MAKER);
    lua_insert(L, -2);
    lua_pushstring(L, role);
    lua_call(L, 2, 1);
    return check_program(L, -1);
}

static void push_owner(lua_State *L, const luar_program *program) {
    lua_getfield(L, LUA_REGISTRYINDEX, OWNERS);
    if (lua_rawgetp(L, -1, program) == LUA_TNIL) luar_raise(L, "the function has been collected");
    lua_remove(L, -2);
}

static void refresh_field(lua_State *L, const luar_distance_field *field, int depth);

/* `pass` is the stack index of a value that names this pass over many programs, or 0. */
static void refresh_within(lua_State *L, const luar_program *program, int depth, int pass) {
    if (program->tape && luar_is_rendering(L)) return; /* other threads may be running it */
    push_owner(L, program);
    lua_getiuservalue(L, -1, REFRESHER);
    lua_insert(L, -2);
    if (pass) lua_pushvalue(L, pass);
    lua_call(L, pass ? 2 : 1, 0);
    if (!program->tape) luar_raise(L, "the function has not been compiled");
    for (size_t i = 0; luar_tape_changing_field(program->tape, i); i++)
        refresh_field(L, luar_tape_changing_field(program->tape, i), depth + 1);
}

static void refresh(lua_State *L, const luar_program *program) { refresh_within(L, program, 0, 0); }

static void refresh_field(lua_State *L, const luar_distance_field *field, int depth) {
    if (depth > MOST_NESTED_FIELDS)
        luar_raise(L, "distance: distance functions measure one another more than %d deep, or in a circle",
                   MOST_NESTED_FIELDS);
    for (const luar_distance_node *node = field->root; node < field->root + field->root->size; node++) {
        if (!distance_node_is_leaf(node)) continue;
        if (node->leaf->program) refresh_within(L, node->leaf->program, depth, 0);
        const luar_shape_ops *ops = shape_ops(node->leaf->shape);
        luar_error error;
        if (ops->is_deformable && !luar_is_rendering(L) &&
            !ops->prepare(node->leaf->shape, luar_default_effort(L), &error))
            luar_raise(L, "distance: %s", error.message);
    }
}

void luar_refresh_field(lua_State *L, const luar_distance_field *field) {
    if (!field->can_change) return;
    luar_set_field_time(L, 0);
    refresh_field(L, field, 0);
}

const luar_program *luar_fresh_program(lua_State *L, int index) {
    const luar_program *program = luaL_testudata(L, index, PROGRAM);
    if (program) refresh(L, program);
    return program;
}

void luar_refresh_programs(lua_State *L, luar_program *const *programs, size_t count) {
    if (count == 0) return;
    lua_newtable(L);
    for (size_t i = 0; i < count; i++) refresh_within(L, programs[i], 0, lua_gettop(L));
    lua_pop(L, 1);
}

void luar_set_field_time(lua_State *L, double time) {
    lua_getfield(L, LUA_REGISTRYINDEX, FIELD_CLOCK);
    luar_set_number(L, "time", time);
    lua_pop(L, 1);
}

bool luar_refresh_shape(lua_State *L, const luar_shape *shape) {
    bool found = false;
    while (shape_is_wrapper(shape) || shape_is_compound(shape)) {
        if (shape_is_wrapper(shape)) {
            shape = ((const luar_wrapper *)shape)->inner;
            continue;
        }
        const luar_compound *compound = (const luar_compound *)shape;
        if (compound->count == 0) return found;
        size_t trunk = compound_largest_member(compound);
        for (size_t i = 0; i < compound->count; i++)
            if (i != trunk) found |= luar_refresh_shape(L, compound->members[i]);
        shape = compound->members[trunk];
    }
    if (!shape_ops(shape)->program || !shape_ops(shape)->program(shape, 0)) return found;
    luar_set_field_time(L, 0);
    refresh(L, shape_ops(shape)->program(shape, 0));
    return true;
}

/* Takes the function that brings it up to date. */
static int l_program(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_getfield(L, LUA_REGISTRYINDEX, OWNERS);
    luar_program *program = luar_new_object(L, PROGRAM, sizeof *program, RESOURCES);
    lua_pushvalue(L, 1);
    lua_setiuservalue(L, -2, REFRESHER);
    lua_pushvalue(L, -1);
    lua_rawsetp(L, -3, program);
    return 1;
}

static int l_set_maker(lua_State *L) {
    lua_settop(L, 1);
    lua_setfield(L, LUA_REGISTRYINDEX, MAKER);
    return 0;
}

static int l_destroy(lua_State *L) {
    luar_program *program = check_program(L, 1);
    luar_tape_destroy((luar_tape *)program->tape);
    program->tape = NULL;
    return 0;
}

static int l_refresh(lua_State *L) {
    refresh(L, check_program(L, 1));
    return 0;
}

static const void *check_array(lua_State *L, int index, size_t item_size, size_t *count) {
    const char *bytes = luaL_checklstring(L, index, count);
    *count /= item_size;
    return bytes;
}

/* Leaves scratch on the stack, and on top a list that anchors what the resources point to, or nil for none.
 */
static void read_resources(lua_State *L, int list, luar_tape_def *def) {
    luaL_checktype(L, list, LUA_TTABLE);
    def->resource_count = lua_rawlen(L, list);
    if (def->resource_count == 0) {
        lua_pushnil(L);
        return;
    }
    struct luar_tape_resource *resources = lua_newuserdatauv(L, def->resource_count * sizeof *resources, 0);
    lua_newtable(L);
    for (size_t i = 0; i < def->resource_count; i++) {
        resources[i] = (struct luar_tape_resource){0};
        if (lua_rawgeti(L, list, (lua_Integer)i + 1) == LUA_TSTRING)
            resources[i].bytes.start = lua_tolstring(L, -1, &resources[i].bytes.size);
        else if (luar_test_voxel_grid(L, -1))
            resources[i].grid = lua_touserdata(L, -1);
        else if (luaL_testudata(L, -1, LUAR_FIELD_CLASS))
            resources[i].field = lua_touserdata(L, -1);
        else
            resources[i].texture = luar_check_texture(L, -1);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    def->resources = resources;
}

static void build_mipmaps(lua_State *L, const luar_tape_def *def) {
    for (const luar_instruction *step = def->code; step < def->code + def->code_count; step++) {
        bool filters = step->operation == LUAR_OP_filter || step->operation == LUAR_OP_filter_color;
        luar_texture *texture = filters && step->resource < def->resource_count
                                    ? (luar_texture *)def->resources[step->resource].texture
                                    : NULL;
        size_t bytes = texture ? luar_missing_mipmap_bytes(texture) : 0;
        if (bytes == 0) continue;
        luar_count_memory(L, bytes);
        if (!luar_build_mipmaps(texture, luar_default_effort(L).threads))
            luar_raise(L, "out of memory for an image's mipmaps");
    }
}

/* Takes packed instructions, constants and outputs, and a list of resources. */
static int l_load(lua_State *L) {
    luar_program *program = check_program(L, 1);
    if (program->tape && luar_is_rendering(L))
        luar_raise(L, "a function cannot be compiled again during a render");
    luar_tape_def def = {0};
    def.code = check_array(L, 2, sizeof *def.code, &def.code_count);
    def.constants = check_array(L, 3, sizeof *def.constants, &def.constant_count);
    def.outputs = check_array(L, 4, sizeof *def.outputs, &def.output_count);
    read_resources(L, 5, &def);
    build_mipmaps(L, &def);
    luar_error error;
    luar_tape *tape = luar_tape_create(&def, &error);
    if (!tape) luar_raise(L, "%s", error.message);
    luar_tape_destroy((luar_tape *)program->tape);
    program->tape = tape;
    lua_setiuservalue(L, 1, RESOURCES);
    return 0;
}

/* Pushes room for `rows` arrays of `size` floats. */
static float *push_rows(lua_State *L, size_t rows, size_t size) {
    return memset(lua_newuserdatauv(L, rows * size * sizeof(float), 0), 0, rows * size * sizeof(float));
}

/* Takes a number of points, a list of packed floats for each input (zeros where one is short or absent), and
 * a table that may give the `isa` and a number of `repeats`, for timing. Gives packed floats for
 * each output. With `boxes` in the table, the inputs and outputs are those of tape_run_boxes. */
static int l_run(lua_State *L) {
    const luar_program *program = check_program(L, 1);
    lua_Integer count = luaL_checkinteger(L, 2);
    luaL_argcheck(L, count >= 0 && count <= 1 << 24, 2, "too many points");
    luaL_checktype(L, 3, LUA_TTABLE);
    luaL_checktype(L, 4, LUA_TTABLE);
    luar_isa isa = luar_check_effort(L, 4).isa;
    lua_Integer repeats = luar_get_integer(L, 4, "repeats", 1, 1, INT32_MAX);
    bool has_boxes = false;
    luar_get_field(L, 4, "run", "boxes", luar_read_boolean, &has_boxes);
    tape_run_function *run = has_boxes ? tape_run_boxes_builds[isa] : tape_run_builds[isa];
    refresh(L, program);

    size_t bytes = (size_t)count * sizeof(float), size = (size_t)count + 16;
    float *rows = push_rows(L, LUAR_INPUT_COUNT + LUAR_TAPE_MAX_OUTPUTS, size),
          *outputs[LUAR_TAPE_MAX_OUTPUTS];
    const float *inputs[LUAR_INPUT_COUNT];
    for (int i = 0; i < LUAR_INPUT_COUNT; i++, rows += size) {
        size_t given = 0;
        const char *floats = lua_rawgeti(L, 3, i + 1) == LUA_TSTRING ? lua_tolstring(L, -1, &given) : "";
        inputs[i] = memcpy(rows, floats, given < bytes ? given : bytes);
        lua_pop(L, 1);
    }
    for (int i = 0; i < LUAR_TAPE_MAX_OUTPUTS; i++, rows += size) outputs[i] = rows;

    luar_machine *machine = luar_machine_create();
    if (!machine) luar_raise(L, "out of memory");
    while (repeats-- > 0) run(machine, program->tape, inputs, outputs, (int)count);
    luar_error error;
    bool ran = !luar_machine_fault(machine) || luar_fail(&error, "%s", luar_machine_fault(machine));
    luar_machine_destroy(machine);
    if (!ran) luar_raise_as_is(L, error.message);
    int output_count = has_boxes ? 2 : luar_tape_output_count(program->tape);
    luaL_checkstack(L, output_count, NULL);
    for (int i = 0; i < output_count; i++) lua_pushlstring(L, (const char *)outputs[i], bytes);
    return output_count;
}

/* What the compiler needs to know of tape/code.h. */
static void push_layout(lua_State *L) {
    lua_newtable(L);
    luar_set_integer(L, "input_count", LUAR_INPUT_COUNT);
    luar_set_integer(L, "first_register", LUAR_FIRST_REGISTER);
    luar_set_integer(L, "first_constant", LUAR_FIRST_CONSTANT);
    luar_set_integer(L, "max_registers", LUAR_TAPE_MAX_REGISTERS);
    luar_set_integer(L, "max_arguments", LUAR_MAX_ARGUMENTS);
    luar_set_integer(L, "max_results", LUAR_MAX_RESULTS);
    lua_newtable(L);
    for (int code = 0; code < LUAR_OPERATION_COUNT; code++) {
        lua_createtable(L, 0, 3);
        luar_set_integer(L, "code", code);
        luar_set_integer(L, "arguments", luar_signatures[code].arguments);
        luar_set_integer(L, "results", luar_signatures[code].results);
        lua_setfield(L, -2, luar_signatures[code].name);
    }
    lua_setfield(L, -2, "operations");
}

void luar_bind_program(lua_State *L) {
    static const luaL_Reg methods[] = {
        {"load", l_load}, {"refresh", l_refresh}, {"run", l_run}, {NULL, NULL}};
    luar_define_class(L, PROGRAM, methods, (const luaL_Reg[]){{"__gc", l_destroy}, {NULL, NULL}});
    luar_define_weak_table(L, OWNERS, "v");
    luaL_setfuncs(
        L, (const luaL_Reg[]){{"program", l_program}, {"set_program_maker", l_set_maker}, {NULL, NULL}}, 0);
    luaL_getsubtable(L, LUA_REGISTRYINDEX, FIELD_CLOCK);
    luar_set_number(L, "time", 0);
    lua_setfield(L, -2, "field_clock");
    push_layout(L);
    lua_setfield(L, -2, "tape");
}
