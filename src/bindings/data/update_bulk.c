/* New values for meshes and sphere sets. */
#include "bindings/data/deformable.h"
#include "bindings/shapes/bulk.h"
#include "bindings/system.h"
#include "geometry/mesh/deform.h"
#include "shapes/sphere_set/deform.h"

static void check_mesh_fields(lua_State *L) {
    luar_read_fields(L, LUAR_UPDATE,
                     (const luar_field_rule[]){{"positions", luar_read_list, NULL, false},
                                               {"normals", luar_read_list, NULL, false},
                                               {"colors", luar_read_list, NULL, false},
                                               {0}});
}

static void update_mesh(lua_State *L, luar_shape *shape, const luar_shape *from) {
    luar_mesh *mesh = luar_give_mesh(L, (luar_mesh_shape *)shape), *before = mesh_of(from);
    luar_rows positions = luar_open_vectors(L, 1, LUAR_UPDATE, "positions");
    luar_rows normals = luar_open_vectors(L, 1, LUAR_UPDATE, "normals"),
              colors = luar_open_colors(L, 1, LUAR_UPDATE);
    luar_check_update_count(L, &positions, before->vertex_count, "vertices");
    luar_check_update_count(L, &normals, before->vertex_count, "vertices");
    luar_check_update_count(L, &colors, before->vertex_count, "vertices");
    if (positions.given)
        mesh->positions = luar_allocate_or_raise(L, positions.count, sizeof *mesh->positions);
    luar_read_doubles(L, &positions, (double *)mesh->positions, 3);
    luar_read_float_block(L, &normals, &mesh->normals);
    luar_read_float_block(L, &colors, &mesh->colors);
    luar_error error;
    if (!luar_mesh_update(mesh, before, luar_default_effort(L), &error))
        luar_raise(L, LUAR_UPDATE ": %s", error.message);
}

static void blend_mesh(lua_State *L, luar_shape *shape, const luar_shape *from, const luar_shape *to,
                       double share) {
    luar_mesh *mesh = luar_give_mesh(L, (luar_mesh_shape *)shape);
    luar_error error;
    if (!luar_mesh_blend(mesh, mesh_of(from), mesh_of(to), share, luar_default_effort(L), &error))
        luar_raise(L, "%s", error.message);
}

static luar_point_list vertices_of(const luar_shape *shape) {
    return (luar_point_list){(const double *)mesh_of(shape)->positions, 3, mesh_of(shape)->vertex_count};
}

const luar_deformable_kind luar_deformable_mesh = {check_mesh_fields, update_mesh, blend_mesh, vertices_of};

static void check_sphere_fields(lua_State *L) {
    luar_read_fields(L, LUAR_UPDATE,
                     (const luar_field_rule[]){{"centers", luar_read_list, NULL, false},
                                               {"radius", luar_read_positive, &(double){0}, false},
                                               {"radii", luar_read_list, NULL, false},
                                               {"colors", luar_read_list, NULL, false},
                                               {0}});
}

static void update_spheres(lua_State *L, luar_shape *shape, const luar_shape *from) {
    luar_sphere_set *set = luar_give_sphere_set(L, (luar_sphere_set_shape *)shape),
                    *before = sphere_set_of(from);
    luar_rows centers = luar_open_vectors(L, 1, LUAR_UPDATE, "centers"),
              colors = luar_open_colors(L, 1, LUAR_UPDATE);
    luar_rows radii = luar_open_numbers(L, 1, LUAR_UPDATE, "radii", luar_read_positive);
    luar_sphere_changes changes = {0};
    if (luar_get_field(L, 1, LUAR_UPDATE, "radius", luar_read_positive, &changes.radius) && radii.given)
        luar_raise(L, LUAR_UPDATE ": give radius or radii, not both");
    luar_check_update_count(L, &centers, before->count, "spheres");
    luar_check_update_count(L, &radii, before->count, "spheres");
    luar_check_update_count(L, &colors, before->count, "spheres");
    changes.centers = luar_read_as_array(L, &centers);
    changes.radii = luar_read_as_array(L, &radii);
    luar_read_float_block(L, &colors, &set->colors);
    luar_error error;
    if (!luar_sphere_set_update(set, before, changes, luar_default_effort(L), &error))
        luar_raise(L, LUAR_UPDATE ": %s", error.message);
}

static void blend_spheres(lua_State *L, luar_shape *shape, const luar_shape *from, const luar_shape *to,
                          double share) {
    luar_sphere_set *set = luar_give_sphere_set(L, (luar_sphere_set_shape *)shape);
    luar_error error;
    if (!luar_sphere_set_blend(set, sphere_set_of(from), sphere_set_of(to), share, luar_default_effort(L),
                               &error))
        luar_raise(L, "%s", error.message);
}

static luar_point_list spheres_of(const luar_shape *shape) {
    return (luar_point_list){(const double *)sphere_set_of(shape)->spheres, 4, sphere_set_of(shape)->count};
}

const luar_deformable_kind luar_deformable_spheres = {check_sphere_fields, update_spheres, blend_spheres,
                                                      spheres_of};
