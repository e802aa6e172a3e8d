#include "bindings/files/model.h"

#include "base/pointer_map.h"
#include "base/workers.h"
#include "geometry/operands.h"

void luar_push_model(lua_State *L, luar_mesh *mesh, const char *path) {
    luar_error error;
    if (mesh->triangle_count > 0) {
        *luar_new_mesh(L)->mesh = *mesh;
        *mesh = (luar_mesh){0};
    } else if (!luar_sphere_set_from_vertices(luar_new_sphere_set(L)->sphere_set, mesh, &error)) {
        luar_raise(L, "%s: %s", path, error.message);
    }
    luar_finish_shape(L, path);
}

void luar_push_matrix(lua_State *L, const luar_affine *transform) {
    lua_createtable(L, 12, 2);
    for (int i = 0; i < 12; i++) {
        lua_pushnumber(L, transform->m[i / 4][i % 4]);
        lua_rawseti(L, -2, i + 1);
    }
}

/* From the list at index 2. */
static luar_material *part_material(lua_State *L, size_t part) {
    lua_rawgeti(L, 2, (lua_Integer)part + 1);
    luar_material *material = luaL_testudata(L, -1, LUAR_MATERIAL_CLASS);
    lua_pop(L, 1);
    return material;
}

/* These two work on the shape on top of the stack. */
static void give_one_material(lua_State *L, size_t part) {
    ((luar_shape *)lua_touserdata(L, -1))->material = part_material(L, part);
    lua_rawgeti(L, 2, (lua_Integer)part + 1);
    lua_setiuservalue(L, -2, LUAR_ANCHOR_MATERIAL);
}

static void give_all_materials(lua_State *L, size_t count) {
    luar_mesh_shape *shape = lua_touserdata(L, -1);
    const luar_material **materials = lua_newuserdatauv(L, count * sizeof(const luar_material *), 1);
    for (size_t part = 0; part < count; part++) materials[part] = part_material(L, part);
    lua_pushvalue(L, 2);
    lua_setiuservalue(L, -2, 1);
    lua_setiuservalue(L, -2, LUAR_ANCHOR_PARTS);
    shape->part_materials = materials;
}

/* Glass is a solid only when it is a whole mesh. So fills the list on top of the stack with a mesh for each
 * part of glass, and one for all the rest. */
static void split_off_glass(lua_State *L, const luar_mesh *whole, size_t other_parts) {
    int list = lua_gettop(L), count = 0;
    luar_mesh **pieces = lua_newuserdatauv(L, whole->part_count * sizeof(luar_mesh *), 0), *rest = NULL;
    for (size_t part = 0; part < whole->part_count; part++) {
        bool alone = luar_material_is_glass(part_material(L, part)) || other_parts == 1;
        pieces[part] = rest;
        if (!alone && rest) continue;
        pieces[part] = luar_new_mesh(L)->mesh;
        if (alone) {
            give_one_material(L, part);
        } else {
            give_all_materials(L, whole->part_count);
            rest = pieces[part];
        }
        lua_rawseti(L, list, ++count);
    }
    luar_error error;
    if (!luar_mesh_split(whole, pieces, &error)) luar_raise(L, "%s", error.message);
    for (int i = 1; i <= count; i++) {
        lua_rawgeti(L, list, i);
        luar_finish_shape(L, "luar.load");
        lua_pop(L, 1);
    }
    lua_settop(L, list);
}

static const luar_mesh *mesh_if_any(const luar_shape *shape) {
    return shape->kind == LUAR_SHAPE_MESH ? ((const luar_mesh_shape *)shape)->mesh : NULL;
}

/* Takes a shape straight from a reader, and a list with a new material or false for each of its parts. Uses
 * up both, and gives a list of shapes. With a third argument of true, only their fronts glow. */
static int l_dress(lua_State *L) {
    const luar_shape *shape = luar_check_shape(L, 1, "dress", "the model");
    luaL_checktype(L, 2, LUA_TTABLE);
    luaL_argcheck(L, mesh_if_any(shape) || shape->kind == LUAR_SHAPE_SPHERE_SET, 1, "not a model");
    size_t count = mesh_if_any(shape) ? mesh_if_any(shape)->part_count : 1, other_parts = 0;
    for (size_t part = 0; part < count; part++) {
        luar_material *material = part_material(L, part);
        if (material) material->takes_shape_colors = true;
        if (material) material->emits_from_front = lua_toboolean(L, 3);
        other_parts += !luar_material_is_glass(material);
    }
    lua_newtable(L);
    if (count > 1 && other_parts < count) {
        split_off_glass(L, mesh_if_any(shape), other_parts);
        return 1;
    }
    lua_pushvalue(L, 1);
    if (count == 1)
        give_one_material(L, 0);
    else
        give_all_materials(L, count);
    lua_rawseti(L, -2, 1);
    return 1;
}

/* For each part of a model, how long one unit of uv is on its surface; nothing for a model with no uvs. */
static int l_uv_lengths(lua_State *L) {
    const luar_mesh *mesh = mesh_if_any(luar_check_shape(L, 1, "uv_lengths", "the model"));
    if (!mesh || !mesh->uvs) return 0;
    double(*areas)[2] = lua_newuserdatauv(L, mesh->part_count * sizeof *areas, 0);
    luar_mesh_areas(mesh, areas);
    lua_newtable(L);
    for (size_t part = 0; part < mesh->part_count; part++) {
        lua_pushnumber(L, areas[part][1] > 0 ? sqrt(areas[part][0] / areas[part][1]) : 0);
        lua_rawseti(L, -2, (lua_Integer)part + 1);
    }
    return 1;
}

/* Gives a point within a part, its normal and its area; or nothing unless all of it faces one way. */
static int l_flat_part(lua_State *L) {
    const luar_mesh *mesh = mesh_if_any(luar_check_shape(L, 1, "flat_part", "the model"));
    lua_Integer part = luaL_checkinteger(L, 2) - 1;
    luar_vec3 point = vec3_all(0), vector_area = vec3_all(0);
    double area = 0, largest = 0;
    for (size_t i = 0; mesh && mesh->parts && i < mesh->triangle_count; i++) {
        if (mesh->parts[i] != part) continue;
        const uint32_t *corners = mesh->triangles[i];
        luar_vec3 a = mesh->positions[corners[0]], u = vec3_sub(mesh->positions[corners[1]], a),
                  v = vec3_sub(mesh->positions[corners[2]], a);
        luar_vec3 own = vec3_scale(vec3_cross(u, v), 0.5);
        vector_area = vec3_add(vector_area, own);
        area += vec3_length(own);
        if (vec3_length(own) <= largest) continue;
        largest = vec3_length(own);
        point = vec3_along(a, vec3_add(u, v), 1.0 / 3);
    }
    if (vec3_length(vector_area) <= 0.999 * area) return 0;
    luar_push_vec3(L, point);
    luar_push_vec3(L, vec3_unit(vector_area));
    lua_pushnumber(L, area);
    return 3;
}

static bool smooth_meshes(const luar_shape *shape, double degrees, luar_pointer_map *done,
                          luar_error *error) {
    uint32_t *is_done = luar_pointer_map_at(done, shape);
    if (!is_done) return luar_out_of_memory(error);
    if ((*is_done)++) return true;
    if (mesh_if_any(shape)) return luar_mesh_smooth(mesh_of(shape), degrees, luar_core_count(), error);
    if (shape_is_wrapper(shape))
        return smooth_meshes(((const luar_wrapper *)shape)->inner, degrees, done, error);
    const luar_compound *compound = shape_is_compound(shape) ? (const luar_compound *)shape : NULL;
    for (size_t i = 0; compound && i < compound->count; i++)
        if (!smooth_meshes(compound->members[i], degrees, done, error)) return false;
    return true;
}

/* Changes the meshes of a model in place, so it must be straight from its file. */
static int l_smooth_model(lua_State *L) {
    const luar_shape *shape = luar_check_shape(L, 1, "smooth_model", "the model");
    double degrees = luaL_checknumber(L, 2);
    luar_pointer_map done = {0};
    luar_error error;
    bool ok = smooth_meshes(shape, degrees, &done, &error);
    luar_pointer_map_free(&done);
    if (!ok) luar_raise(L, "luar.load: %s", error.message);
    return 0;
}

void luar_bind_model(lua_State *L) {
    static const luaL_Reg functions[] = {{"dress", l_dress},
                                         {"flat_part", l_flat_part},
                                         {"smooth_model", l_smooth_model},
                                         {"uv_lengths", l_uv_lengths},
                                         {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
