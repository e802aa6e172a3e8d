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
    size_t count = luar_mesh_given_vertex_count(before);
    luar_check_update_count(L, &positions, count, "vertices");
    luar_check_update_count(L, &normals, count, "vertices");
    luar_check_update_count(L, &colors, count, "vertices");
    if (positions.given)
        mesh->positions = luar_allocate_or_raise(L, positions.count, sizeof *mesh->positions);
    luar_read_doubles(L, &positions, (double *)mesh->positions, 3);
    luar_read_float_block(L, &normals, &mesh->normals);
    luar_read_float_block(L, &colors, &mesh->colors);
    luar_error error;
    if (!luar_mesh_update(mesh, before, luar_default_effort(L), &error))
        luar_raise(L, LUAR_UPDATE ": %s", error.message);
}

static void interpolate_mesh(lua_State *L, luar_shape *shape, luar_interpolation versions) {
    luar_mesh *mesh = luar_give_mesh(L, (luar_mesh_shape *)shape);
    luar_error error;
    if (!luar_mesh_interpolate(mesh, mesh_of(versions.from), mesh_of(versions.to), versions.share,
                               luar_default_effort(L), &error))
        luar_raise(L, "%s", error.message);
}

static bool is_pose_of_mesh(const luar_shape *pose, const luar_shape *shape) {
    return luar_mesh_is_pose_of(mesh_of(pose), mesh_of(shape));
}

static void take_mesh_pose(lua_State *L, luar_shape *shape, const luar_shape *from, const luar_shape *pose) {
    luar_mesh *mesh = luar_give_mesh(L, (luar_mesh_shape *)shape);
    luar_error error;
    if (!luar_mesh_take_pose(mesh, mesh_of(from), mesh_of(pose), luar_default_effort(L), &error))
        luar_raise(L, "%s", error.message);
}

static size_t count_vertices(const luar_shape *shape) { return mesh_of(shape)->vertex_count; }
static luar_sphere_data vertex_of(const luar_shape *shape, size_t i) {
    return (luar_sphere_data){mesh_of(shape)->positions[i], 0};
}

const luar_deformable_kind luar_deformable_mesh = {check_mesh_fields,
                                                   update_mesh,
                                                   interpolate_mesh,
                                                   count_vertices,
                                                   vertex_of,
                                                   .is_pose_of = is_pose_of_mesh,
                                                   .take_pose = take_mesh_pose};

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
    if (luar_get_field(L, 1, LUAR_UPDATE, "radius", luar_read_positive, &set->least_radius) && radii.given)
        luar_raise(L, LUAR_UPDATE ": give radius or radii, not both");
    luar_check_update_count(L, &centers, before->count, "spheres");
    luar_check_update_count(L, &radii, before->count, "spheres");
    luar_check_update_count(L, &colors, before->count, "spheres");
    luar_read_as_array(L, &centers, &set->centers);
    luar_read_as_array(L, &radii, &set->radii);
    luar_read_float_block(L, &colors, &set->colors);
    luar_error error;
    if (!luar_sphere_set_update(set, before, luar_default_effort(L).threads, &error))
        luar_raise(L, LUAR_UPDATE ": %s", error.message);
}

static void interpolate_spheres(lua_State *L, luar_shape *shape, luar_interpolation versions) {
    luar_sphere_set *set = luar_give_sphere_set(L, (luar_sphere_set_shape *)shape);
    luar_error error;
    if (!luar_sphere_set_interpolate(set, sphere_set_of(versions.from), sphere_set_of(versions.to),
                                     versions.share, versions.jumps, luar_default_effort(L).threads, &error))
        luar_raise(L, "%s", error.message);
}

static size_t count_spheres(const luar_shape *shape) { return sphere_set_of(shape)->count; }
static luar_sphere_data sphere_of(const luar_shape *shape, size_t i) {
    return sphere_at(sphere_set_of(shape), i);
}

const luar_deformable_kind luar_deformable_spheres = {check_sphere_fields, update_spheres,
                                                      interpolate_spheres, count_spheres,
                                                      sphere_of,           .has_loose_points = true};
