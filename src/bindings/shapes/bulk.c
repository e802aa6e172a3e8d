#include "bindings/shapes/bulk.h"

#include "base/memory.h"

#define MESH_OWNER "luar.mesh"
#define SPHERE_SET_OWNER "luar.sphere_set"

luar_mesh_shape *luar_new_mesh(lua_State *L) {
    luar_mesh_shape *shape = luar_new_shape(L, sizeof *shape, LUAR_ANCHOR_PARTS);
    shape->shape.kind = LUAR_SHAPE_MESH;
    shape->mesh = luar_new_object(L, MESH_OWNER, sizeof *shape->mesh, 0);
    lua_setiuservalue(L, -2, LUAR_ANCHOR_CONTENTS);
    return shape;
}

luar_sphere_set_shape *luar_new_sphere_set(lua_State *L) {
    luar_sphere_set_shape *shape = luar_new_shape(L, sizeof *shape, LUAR_ANCHOR_CONTENTS);
    shape->shape.kind = LUAR_SHAPE_SPHERE_SET;
    shape->sphere_set = luar_new_object(L, SPHERE_SET_OWNER, sizeof *shape->sphere_set, 0);
    lua_setiuservalue(L, -2, LUAR_ANCHOR_CONTENTS);
    return shape;
}

static int l_free_mesh(lua_State *L) {
    luar_mesh_free(luaL_checkudata(L, 1, MESH_OWNER));
    return 0;
}

static int l_free_sphere_set(lua_State *L) {
    luar_sphere_set_free(luaL_checkudata(L, 1, SPHERE_SET_OWNER));
    return 0;
}

/* A field of the constructor's table that lists rows of `width` numbers: flat, or else one item a row. */
typedef struct rows {
    const char *what, *name;
    int width, index;
    luar_reader *read_number, *read_row; /* without read_row, the list has to be flat */
    bool given, flat;
    size_t count;
} rows;

/* Leaves the list on the stack. */
static rows open_rows(lua_State *L, rows list) {
    list.given = lua_getfield(L, 1, list.name) == LUA_TTABLE;
    list.index = lua_gettop(L);
    if (!list.given) return list;
    list.flat = lua_rawgeti(L, list.index, 1) == LUA_TNUMBER || !list.read_row;
    lua_pop(L, 1);
    size_t length = lua_rawlen(L, list.index), per_row = list.flat ? (size_t)list.width : 1;
    if (length % per_row != 0)
        luar_raise(L, "%s: %s has %I numbers, which is not a multiple of %d", list.what, list.name,
                   (lua_Integer)length, list.width);
    list.count = length / per_row;
    return list;
}

static void check_row_count(lua_State *L, const rows *list, const rows *leader) {
    if (list->given && list->count != leader->count)
        luar_raise(L, "%s: %s has %I entries, but %s has %I", list->what, list->name,
                   (lua_Integer)list->count, leader->name, (lua_Integer)leader->count);
}

_Noreturn static void reject_item(lua_State *L, const rows *list, lua_Integer item, const char *expected) {
    const char *name = lua_pushfstring(L, "%s[%I]", list->name, item);
    lua_rawgeti(L, list->index, item);
    luar_raise_wrong_value(L, list->what, name, expected, -1);
}

static luar_vec3 read_row(lua_State *L, const rows *list, size_t row) {
    luar_vec3 values = vec3_all(0);
    int items = list->flat ? list->width : 1;
    for (int i = 0; i < items; i++) {
        lua_Integer item = (lua_Integer)row * items + i + 1;
        lua_rawgeti(L, list->index, item);
        const char *expected =
            list->flat ? list->read_number(L, -1, &values.axis[i]) : list->read_row(L, -1, &values);
        if (expected) reject_item(L, list, item, expected);
        lua_pop(L, 1);
    }
    return values;
}

static void *allocate_or_raise(lua_State *L, size_t count, size_t size) {
    luar_count_memory(L, count * size);
    void *block = luar_allocate(count, size);
    if (!block) luar_raise(L, "out of memory");
    return block;
}

static void read_floats(lua_State *L, const rows *list, float *out) {
    for (size_t row = 0; row < list->count; row++) {
        luar_vec3 values = read_row(L, list, row);
        for (int i = 0; i < list->width; i++) *out++ = (float)values.axis[i];
    }
}

static rows open_vectors(lua_State *L, const char *what, const char *name) {
    return open_rows(L, (rows){what, name, 3, .read_number = luar_read_number, .read_row = luar_read_vector});
}

static const char *read_level(lua_State *L, int index, void *out) {
    const char *expected = luar_read_nonnegative(L, index, out);
    return expected || *(double *)out <= LUAR_MOST_REFLECTANCE ? expected : "from 0 to 1, and not to 255";
}

static rows open_colors(lua_State *L, const char *what) {
    return open_rows(L,
                     (rows){what, "colors", 3, .read_number = read_level, .read_row = luar_read_reflectance});
}

/* Without indices, each three positions are a triangle. */
static void read_triangles(lua_State *L, const rows *indices, luar_mesh *mesh) {
    if (!indices->given && mesh->vertex_count % 3 != 0)
        luar_raise(L, "luar.mesh: without indices, positions must hold whole triangles");
    mesh->triangle_count = indices->given ? indices->count : mesh->vertex_count / 3;
    mesh->triangles = allocate_or_raise(L, mesh->triangle_count, sizeof *mesh->triangles);
    for (size_t row = 0; row < mesh->triangle_count; row++) {
        double first = 3 * (double)row + 1;
        luar_vec3 corners = indices->given ? read_row(L, indices, row) : vec3(first, first + 1, first + 2);
        for (int i = 0; i < 3; i++) {
            double corner = corners.axis[i];
            if (corner < 1 || corner > (double)mesh->vertex_count || corner != floor(corner))
                reject_item(
                    L, indices, indices->flat ? (lua_Integer)first + i : (lua_Integer)row + 1,
                    lua_pushfstring(L, "a vertex's index, from 1 to %I", (lua_Integer)mesh->vertex_count));
            mesh->triangles[row][i] = (uint32_t)(corner - 1);
        }
    }
}

static int l_mesh(lua_State *L) {
    const char *what = "luar.mesh";
    luar_read_fields(L, what,
                     (const luar_field_rule[]){{"positions", luar_read_table, NULL, true},
                                               {"indices", luar_read_table, NULL, false},
                                               {"normals", luar_read_table, NULL, false},
                                               {"uvs", luar_read_table, NULL, false},
                                               {"colors", luar_read_table, NULL, false},
                                               LUAR_MATERIAL_RULE,
                                               {0}});
    rows positions = open_vectors(L, what, "positions"), indices = open_vectors(L, what, "indices");
    rows normals = open_vectors(L, what, "normals"), colors = open_colors(L, what);
    rows uvs = open_rows(L, (rows){what, "uvs", 2, .read_number = luar_read_number});
    check_row_count(L, &normals, &positions);
    check_row_count(L, &uvs, &positions);
    check_row_count(L, &colors, &positions);

    luar_mesh_shape *shape = luar_new_mesh(L);
    luar_mesh *mesh = shape->mesh;
    mesh->vertex_count = positions.count;
    mesh->positions = allocate_or_raise(L, positions.count, sizeof *mesh->positions);
    for (size_t i = 0; i < positions.count; i++) mesh->positions[i] = read_row(L, &positions, i);
    read_triangles(L, &indices, mesh);
    if (normals.given) mesh->normals = allocate_or_raise(L, normals.count, sizeof *mesh->normals);
    if (uvs.given) mesh->uvs = allocate_or_raise(L, uvs.count, sizeof *mesh->uvs);
    if (colors.given) mesh->colors = allocate_or_raise(L, colors.count, sizeof *mesh->colors);
    read_floats(L, &normals, (float *)mesh->normals);
    read_floats(L, &uvs, (float *)mesh->uvs);
    read_floats(L, &colors, (float *)mesh->colors);

    luar_error error;
    if (!luar_mesh_finish(mesh, &error)) luar_raise(L, "%s: %s", what, error.message);
    shape->shape.material = luar_take_material(L);
    return luar_finish_shape(L, what);
}

static int l_spheres(lua_State *L) {
    const char *what = "luar.spheres";
    double radius = 0;
    luar_read_fields(L, what,
                     (const luar_field_rule[]){{"centers", luar_read_table, NULL, true},
                                               {"radius", luar_read_positive, &radius, false},
                                               {"radii", luar_read_table, NULL, false},
                                               {"colors", luar_read_table, NULL, false},
                                               LUAR_MATERIAL_RULE,
                                               {0}});
    rows centers = open_vectors(L, what, "centers"), colors = open_colors(L, what);
    rows radii = open_rows(L, (rows){what, "radii", 1, .read_number = luar_read_positive});
    if (radii.given && radius > 0) luar_raise(L, "%s: give radius or radii, not both", what);
    if (radius == 0) radius = 1;
    check_row_count(L, &radii, &centers);
    check_row_count(L, &colors, &centers);

    luar_sphere_set_shape *shape = luar_new_sphere_set(L);
    luar_sphere_set *sphere_set = shape->sphere_set;
    sphere_set->count = centers.count;
    sphere_set->spheres = allocate_or_raise(L, centers.count, sizeof *sphere_set->spheres);
    for (size_t i = 0; i < centers.count; i++)
        sphere_set->spheres[i] =
            (luar_sphere_data){read_row(L, &centers, i), radii.given ? read_row(L, &radii, i).x : radius};
    if (colors.given) sphere_set->colors = allocate_or_raise(L, colors.count, sizeof *sphere_set->colors);
    read_floats(L, &colors, (float *)sphere_set->colors);

    luar_error error;
    if (!luar_sphere_set_finish(sphere_set, &error)) luar_raise(L, "%s: %s", what, error.message);
    shape->shape.material = luar_take_material(L);
    return luar_finish_shape(L, what);
}

void luar_bind_bulk(lua_State *L) {
    static const luaL_Reg functions[] = {{"mesh", l_mesh}, {"spheres", l_spheres}, {NULL, NULL}};
    luar_define_class(L, MESH_OWNER, NULL, (const luaL_Reg[]){{"__gc", l_free_mesh}, {NULL, NULL}});
    luar_define_class(L, SPHERE_SET_OWNER, NULL,
                      (const luaL_Reg[]){{"__gc", l_free_sphere_set}, {NULL, NULL}});
    luaL_setfuncs(L, functions, 0);
}
