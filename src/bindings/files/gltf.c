/* The work of the glTF reader that is done for each vertex or number. Failures that a file can cause give nil
 * and the reason. The tables are described in lua/luar/formats/gltf. */
#include "bindings/files/model.h"
#include "bindings/shapes/transform.h"
#include "formats/gltf/primitive.h"

enum { MOST_ROWS = INT32_MAX, FIRST_TYPE = 5120, LAST_TYPE = 5126 };

/* By componentType. */
static const luar_number_type TYPES[LAST_TYPE - FIRST_TYPE + 1] = {
    LUAR_BINARY_INT8,  LUAR_BINARY_UINT8,  LUAR_BINARY_INT16,  LUAR_BINARY_UINT16,
    LUAR_BINARY_INT32, LUAR_BINARY_UINT32, LUAR_BINARY_FLOAT32};

/* Pops a luar.gltf.View, or nil for one that is absent. The caller keeps its string alive. */
static luar_accessor pop_accessor(lua_State *L) {
    luar_accessor accessor = {0};
    int view = lua_gettop(L);
    if (!lua_isnil(L, view)) {
        luaL_checktype(L, view, LUA_TTABLE);
        luaL_argcheck(L, lua_getfield(L, view, "bytes") == LUA_TSTRING, 1, "a view has no bytes");
        size_t size = 0;
        const char *bytes = lua_tolstring(L, -1, &size);
        size_t offset = (size_t)luar_get_integer(L, view, "offset", 0, 0, (lua_Integer)size);
        accessor = (luar_accessor){
            .bytes = (const uint8_t *)bytes + offset,
            .count = (size_t)luar_get_integer(L, view, "count", 0, 0, MOST_ROWS),
            .stride = (size_t)luar_get_integer(L, view, "stride", 0, 0, MOST_ROWS),
            .width = (size_t)luar_get_integer(L, view, "width", 1, 1, LUAR_MAX_ACCESSOR_WIDTH),
            .type = TYPES[luar_get_integer(L, view, "type", 0, FIRST_TYPE, LAST_TYPE) - FIRST_TYPE]};
        luar_get_field(L, view, "a view", "normalized", luar_read_boolean, &accessor.is_normalized);
        luaL_argcheck(L, luar_accessor_fits(&accessor, size - offset), 1, "a view runs past its bytes");
    }
    lua_settop(L, view - 1);
    return accessor;
}

static luar_accessor check_accessor(lua_State *L, int index) {
    luaL_checktype(L, index, LUA_TTABLE);
    lua_pushvalue(L, index);
    return pop_accessor(L);
}

static luar_accessor get_accessor(lua_State *L, int table, const char *name) {
    lua_getfield(L, table, name);
    return pop_accessor(L);
}

static void get_attributes(lua_State *L, int table, luar_accessor *attributes) {
    static const char *const names[LUAR_GLTF_ATTRIBUTE_COUNT] = {"position", "normal", "tangent",
                                                                 "uv",       "uv2",    "color"};
    for (int i = 0; i < LUAR_GLTF_ATTRIBUTE_COUNT; i++) attributes[i] = get_accessor(L, table, names[i]);
}

/* Each reads the table at `index` into an item of a list. */
typedef void item_reader(lua_State *L, int index, void *item);

static void read_target(lua_State *L, int index, void *item) {
    luar_morph_target *target = item;
    get_attributes(L, index, target->displacements);
    target->weight = luar_get_number(L, index, "weight");
}

static void read_joint_set(lua_State *L, int index, void *item) {
    *(luar_joint_set *)item =
        (luar_joint_set){get_accessor(L, index, "joints"), get_accessor(L, index, "weights")};
}

static void read_matrix(lua_State *L, int index, void *item) {
    for (int i = 0; i < 12; i++) {
        lua_rawgeti(L, index, i + 1);
        ((luar_affine *)item)->m[i % 3][i / 3] = lua_tonumber(L, -1);
        lua_pop(L, 1);
    }
}

/* Reads a list in the first argument, which may be left out, into an array that stays on the stack. */
static void *push_list(lua_State *L, const char *name, item_reader *read, size_t size, size_t *count) {
    *count = lua_getfield(L, 1, name) == LUA_TTABLE ? lua_rawlen(L, -1) : 0;
    int list = lua_gettop(L);
    char *items = lua_newuserdatauv(L, *count * size, 0);
    for (size_t i = 0; i < *count; i++, lua_pop(L, 1)) {
        luaL_argcheck(L, lua_rawgeti(L, list, (lua_Integer)i + 1) == LUA_TTABLE, 1, name);
        read(L, lua_gettop(L), items + i * size);
    }
    return items;
}

/* Gives a shape with no material, or false if the primitive has nothing to draw; and whether any of its
 * numbers were mended. */
static int l_gltf_mesh(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    luar_gltf_primitive primitive = {
        .mode = (luar_gltf_mode)luar_get_integer(L, 1, "mode", LUAR_GLTF_TRIANGLES, LUAR_GLTF_POINTS,
                                                 LUAR_GLTF_TRIANGLE_FAN),
        .indices = get_accessor(L, 1, "indices")};
    get_attributes(L, 1, primitive.attributes);
    luar_get_field(L, 1, "gltf_mesh", "uses_alpha", luar_read_boolean, &primitive.uses_alpha);
    primitive.targets =
        push_list(L, "targets", read_target, sizeof(luar_morph_target), &primitive.target_count);
    primitive.joint_sets =
        push_list(L, "joint_sets", read_joint_set, sizeof(luar_joint_set), &primitive.joint_set_count);
    primitive.joints = push_list(L, "joints", read_matrix, sizeof(luar_affine), &primitive.joint_count);

    luar_mesh *mesh = luar_new_mesh(L)->mesh; /* to own the arrays meanwhile */
    bool was_mended = false;
    luar_error error;
    if (!luar_gltf_make_mesh(mesh, &primitive, &was_mended, &error)) return luar_push_failure(L, &error);
    if (mesh->vertex_count > 0)
        luar_push_model(L, mesh, "luar.load");
    else
        lua_pushboolean(L, false);
    lua_pushboolean(L, was_mended);
    return 2;
}

/* Takes a shape from gltf_mesh, and gives whether it is a solid or has been made to count as one. */
static int l_gltf_make_solid(lua_State *L) {
    const luar_shape *shape = luar_check_shape(L, 1, "gltf_make_solid", "the mesh");
    lua_pushboolean(L, shape->kind != LUAR_SHAPE_MESH || luar_mesh_overlook_holes(mesh_of(shape)));
    return 1;
}

/* As matrix.to_transform in lua/luar/formats/gltf. */
static int l_gltf_transform(lua_State *L) {
    const double SMALLEST_AREA = 1e-30;
    const double FLAT = 1e-9, THICKNESS = 1e-4; /* as shares of a matrix's size in its other two directions */
    luaL_checktype(L, 1, LUA_TTABLE);
    luar_affine m;
    read_matrix(L, 1, &m);
    luar_vec3 x = affine_column(&m, 0), y = affine_column(&m, 1), z = affine_column(&m, 2);
    luar_vec3 yz = vec3_cross(y, z), zx = vec3_cross(z, x), xy = vec3_cross(x, y);
    double area = sqrt(vec3_dot(yz, yz) + vec3_dot(zx, zx) + vec3_dot(xy, xy));
    if (area <= fmax(SMALLEST_AREA, FLAT * (vec3_dot(x, x) + vec3_dot(y, y) + vec3_dot(z, z))))
        return lua_pushnil(L), 1;
    if (fabs(vec3_dot(x, yz)) <= FLAT * area * sqrt(area)) {
        double share = THICKNESS / sqrt(area);
        x = vec3_along(x, yz, share), y = vec3_along(y, zx, share), z = vec3_along(z, xy, share);
    }
    return luar_push_transform(L, luar_affine_frame(x, y, z, affine_column(&m, 3)));
}

/* Gives all of a view's numbers, as one flat list. */
static int l_gltf_numbers(lua_State *L) {
    luar_accessor accessor = check_accessor(L, 1);
    lua_Integer count = 0;
    lua_newtable(L);
    for (size_t row = 0; row < accessor.count; row++) {
        for (size_t column = 0; column < accessor.width; column++) {
            double number = accessor_number(&accessor, row, column);
            if (!(fabs(number) <= LUAR_MAX_COORDINATE))
                return luar_push_failure(
                    L, &(luar_error){"it has a number that is not finite, or is over 1e15"});
            lua_pushnumber(L, number);
            lua_rawseti(L, -2, ++count);
        }
    }
    return 1;
}

/* Takes views of a sparse accessor's base, indices and values, and gives its rows side by side. */
static int l_gltf_apply_sparse(lua_State *L) {
    luar_accessor base = check_accessor(L, 1), indices = check_accessor(L, 2), values = check_accessor(L, 3);
    size_t size = base.count * accessor_row_size(&base);
    luaL_Buffer buffer;
    uint8_t *dense = (uint8_t *)luaL_buffinitsize(L, &buffer, size);
    luar_error error;
    if (!luar_accessor_apply_sparse(&base, &indices, &values, dense, &error))
        return luar_push_failure(L, &error);
    luaL_pushresultsize(&buffer, size);
    return 1;
}

void luar_bind_gltf(lua_State *L) {
    static const luaL_Reg functions[] = {{"gltf_mesh", l_gltf_mesh},
                                         {"gltf_make_solid", l_gltf_make_solid},
                                         {"gltf_transform", l_gltf_transform},
                                         {"gltf_numbers", l_gltf_numbers},
                                         {"gltf_apply_sparse", l_gltf_apply_sparse},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
