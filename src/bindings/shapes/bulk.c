#include "bindings/shapes/bulk.h"

#include "base/workers.h"
#include "bindings/data/rows.h"

#define MESH_OWNER "luar.mesh"
#define SPHERE_SET_OWNER "luar.sphere_set"

luar_mesh *luar_give_mesh(lua_State *L, luar_mesh_shape *shape) {
    shape->mesh = luar_new_object(L, MESH_OWNER, sizeof *shape->mesh, 0);
    lua_setiuservalue(L, -2, LUAR_ANCHOR_CONTENTS);
    return shape->mesh;
}

luar_sphere_set *luar_give_sphere_set(lua_State *L, luar_sphere_set_shape *shape) {
    shape->sphere_set = luar_new_object(L, SPHERE_SET_OWNER, sizeof *shape->sphere_set, 0);
    lua_setiuservalue(L, -2, LUAR_ANCHOR_CONTENTS);
    return shape->sphere_set;
}

luar_mesh_shape *luar_new_mesh(lua_State *L) {
    luar_mesh_shape *shape = luar_new_shape(L, sizeof *shape, LUAR_ANCHOR_PARTS);
    shape->shape.kind = LUAR_SHAPE_MESH;
    luar_give_mesh(L, shape);
    return shape;
}

luar_sphere_set_shape *luar_new_sphere_set(lua_State *L) {
    luar_sphere_set_shape *shape = luar_new_shape(L, sizeof *shape, LUAR_ANCHOR_CONTENTS);
    shape->shape.kind = LUAR_SHAPE_SPHERE_SET;
    luar_give_sphere_set(L, shape);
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

/* Without indices, each three positions are a triangle. */
static void read_triangles(lua_State *L, const luar_rows *indices, luar_mesh *mesh) {
    if (!indices->given && mesh->vertex_count % 3 != 0)
        luar_raise(L, "luar.mesh: without indices, positions must hold whole triangles");
    mesh->triangle_count = indices->given ? indices->count : mesh->vertex_count / 3;
    mesh->triangles = luar_allocate_or_raise(L, mesh->triangle_count, sizeof *mesh->triangles);
    uint32_t *corners = (uint32_t *)mesh->triangles;
    if (indices->given)
        luar_read_indices(L, indices, mesh->vertex_count, corners);
    else
        for (size_t i = 0; i < mesh->vertex_count; i++) corners[i] = (uint32_t)i;
}

const char *luar_read_crease_angle(lua_State *L, int index, void *out) {
    bool is_good = !luar_read_nonnegative(L, index, out) && *(double *)out <= 180;
    return is_good ? NULL : "an angle from 0 to 180 degrees";
}

static int l_mesh(lua_State *L) {
    const char *what = "luar.mesh";
    double smooth = NAN;
    luar_read_fields(L, what,
                     (const luar_field_rule[]){{"positions", luar_read_list, NULL, true},
                                               {"indices", luar_read_list, NULL, false},
                                               {"normals", luar_read_list, NULL, false},
                                               {"smooth", luar_read_crease_angle, &smooth, false},
                                               {"uvs", luar_read_list, NULL, false},
                                               {"colors", luar_read_list, NULL, false},
                                               LUAR_MATERIAL_RULE,
                                               {0}});
    luar_rows positions = luar_open_vectors(L, 1, what, "positions"),
              indices = luar_open_vectors(L, 1, what, "indices");
    luar_rows normals = luar_open_vectors(L, 1, what, "normals"), colors = luar_open_colors(L, 1, what);
    luar_rows uvs = luar_open_rows(L, 1, (luar_rows){what, "uvs", 2, .read_number = luar_read_number});
    if (normals.given && !isnan(smooth)) luar_raise(L, "%s: give normals or smooth, not both", what);
    luar_check_row_count(L, &normals, &positions);
    luar_check_row_count(L, &uvs, &positions);
    luar_check_row_count(L, &colors, &positions);

    luar_mesh_shape *shape = luar_new_mesh(L);
    luar_mesh *mesh = shape->mesh;
    mesh->vertex_count = positions.count;
    mesh->positions = luar_allocate_or_raise(L, positions.count, sizeof *mesh->positions);
    luar_read_doubles(L, &positions, (double *)mesh->positions, 3);
    read_triangles(L, &indices, mesh);
    luar_read_float_block(L, &normals, &mesh->normals);
    luar_read_float_block(L, &uvs, &mesh->uvs);
    luar_read_float_block(L, &colors, &mesh->colors);

    luar_error error;
    if (!luar_mesh_finish(mesh, &error) ||
        (!isnan(smooth) && !luar_mesh_smooth(mesh, smooth, luar_core_count(), &error)))
        luar_raise(L, "%s: %s", what, error.message);
    shape->shape.material = luar_take_material(L);
    return luar_finish_shape(L, what);
}

static int l_spheres(lua_State *L) {
    const char *what = "luar.spheres";
    double radius = 0;
    luar_read_fields(L, what,
                     (const luar_field_rule[]){{"centers", luar_read_list, NULL, true},
                                               {"radius", luar_read_positive, &radius, false},
                                               {"radii", luar_read_list, NULL, false},
                                               {"colors", luar_read_list, NULL, false},
                                               LUAR_MATERIAL_RULE,
                                               {0}});
    luar_rows centers = luar_open_vectors(L, 1, what, "centers"), colors = luar_open_colors(L, 1, what);
    luar_rows radii = luar_open_numbers(L, 1, what, "radii", luar_read_positive);
    if (radii.given && radius > 0) luar_raise(L, "%s: give radius or radii, not both", what);
    if (radius == 0) radius = 1;
    luar_check_row_count(L, &radii, &centers);
    luar_check_row_count(L, &colors, &centers);

    luar_sphere_set_shape *shape = luar_new_sphere_set(L);
    luar_sphere_set *sphere_set = shape->sphere_set;
    sphere_set->count = centers.count;
    sphere_set->spheres = luar_allocate_or_raise(L, centers.count, sizeof *sphere_set->spheres);
    for (size_t i = 0; i < centers.count; i++)
        sphere_set->spheres[i] = (luar_sphere_data){luar_read_row(L, &centers, i),
                                                    radii.given ? luar_read_row(L, &radii, i).x : radius};
    luar_read_float_block(L, &colors, &sphere_set->colors);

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
