/* Meshes of solids, for lua/luar/export. */
#include "meshing/solid_mesh.h"
#include "bindings/progress.h"
#include "bindings/shapes/shape.h"
#include "bindings/system.h"
#include "bindings/world/world.h"
#include "geometry/operands.h"
#include "geometry/shape_ops.h"
#include "scene/material_record.h"

#define SOLID_MESH "luar.solid_mesh"

/* Names a part that has no inside, or gives NULL. Only groups can have one among their members. */
static const char *open_part(const luar_shape *shape) {
    shape = shape_unwrapped(shape);
    if (shape->solidity == LUAR_SOLID) return NULL;
    if (shape->kind == LUAR_SHAPE_GROUP) {
        const luar_compound *group = (const luar_compound *)shape;
        const char *name = NULL;
        for (size_t i = 0; i < group->count && !name; i++) name = open_part(group->members[i]);
        return name;
    }
    if (shape->solidity == LUAR_SOLID_IF_CLOSED)
        return shape_ops(shape)->is_closed(shape) ? NULL : "a mesh that is not closed";
    return shape->kind == LUAR_SHAPE_CLIPPED ? "a surface made by :clip"
           : shape->kind == LUAR_SHAPE_QUAD  ? "a quad"
           : shape->kind == LUAR_SHAPE_CONE  ? "an open cylinder or cone"
                                             : "an open surface";
}

static bool name_endless_face(void *name, const luar_face *face, luar_error *error) {
    (void)error;
    if (!box_is_finite(face->bounds))
        *(const char **)name = luar_quadric_is_plane(&face->surface.quadric) ? "a plane" : "a quadric";
    return true;
}

/* Gives nothing for a finite solid. Else it gives "open" or "endless", and the part that makes it so. */
static int l_find_unmeshable(lua_State *L) {
    const luar_shape *shape = luar_check_shape(L, 1, "shape:save", "the shape");
    const char *part = open_part(shape);
    lua_pushstring(L, part ? "open" : "endless");
    if (!part) {
        luar_affine in_place = affine_identity();
        luar_placement placement = luar_placement_at(&in_place);
        luar_box bounds;
        luar_error error;
        if (!luar_shape_bounds(shape, &bounds, &error)) luar_raise(L, "%s", error.message);
        if (box_is_finite(bounds) || box_is_empty(bounds)) return 0;
        part = "a complement";
        if (!luar_shape_faces(shape, &placement, name_endless_face, (void *)&part, &error))
            luar_raise(L, "%s", error.message);
    }
    lua_pushstring(L, part);
    return 2;
}

/* Names a shape that is a floor, a backdrop, a panel of light or fog, and so no part of a model. */
static int l_name_scenery(lua_State *L) {
    const luar_shape *shape = luar_check_shape(L, 1, "shape:save", "the shape");
    luar_affine in_place = affine_identity();
    luar_placement placement = luar_placement_at(&in_place);
    luar_shape_kind kind = shape_unwrapped(shape)->kind;
    bool is_volume =
        kind != LUAR_SHAPE_GROUP && luar_material_is_volume(luar_shape_filling(shape, &placement));
    lua_pushstring(L, kind == LUAR_SHAPE_PLANE  ? "a plane"
                      : kind == LUAR_SHAPE_QUAD ? "a quad"
                      : is_volume               ? "a volume"
                                                : NULL);
    return 1;
}

/* The constant values of the lobes that other programs have too. */
static void push_material(lua_State *L, const luar_material *material) {
    luar_material_record record = luar_material_record_of(material);
    bool is_glass = record.flags >> LUAR_LOBE_DIELECTRIC & 1;
    bool is_glossy = is_glass || record.flags & (1 << LUAR_LOBE_REFLECTION | 1 << LUAR_LOBE_PHONG);
    lua_newtable(L);
    luar_set_boolean(L, "is_glossy", is_glossy);
    luar_set_boolean(L, "is_black", !(record.flags & LUAR_LOBE_BITS));
    luar_set_number(L, "roughness", is_glossy ? record.values[LUAR_ROUGHNESS] : 1);
    luar_set_number(L, "metallic", record.values[LUAR_METALLIC]);
    luar_set_number(L, "opacity", record.values[LUAR_OPACITY]);
    luar_set_number(L, "transmission", is_glass ? record.values[LUAR_TRANSMISSION] : 0);
    luar_set_number(L, "ior", record.values[LUAR_IOR]);
    luar_set_vector(L, "emission", vec3_of(&record.values[LUAR_EMISSION]));
    luar_set_vector(L, "absorption", vec3_of(&record.values[LUAR_ABSORPTION]));
    if (!material || !(record.flags >> LUAR_LOBE_COAT & 1)) return;
    luar_set_number(L, "coat", luar_channel_value(material, LUAR_COAT));
    luar_set_number(L, "coat_roughness", luar_channel_value(material, LUAR_COAT_ROUGHNESS));
}

/* Sets a field of the table on top of the stack to a new list, and leaves that list on top. */
static void push_list(lua_State *L, const char *name, size_t length) {
    lua_createtable(L, (int)length, 0);
    lua_pushvalue(L, -1);
    lua_setfield(L, -3, name);
}

static void set_appearance(lua_State *L, const luar_solid_mesh *mesh) {
    push_list(L, "colors", 3 * mesh->triangle_count);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        lua_pushnumber(L, mesh->triangles[i / 3].color[i % 3]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_pop(L, 1);
    push_list(L, "materials", mesh->triangle_count);
    lua_newtable(L); /* the descriptions, by material */
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const luar_material *material = mesh->triangles[i].material;
        if (lua_rawgetp(L, -1, material) == LUA_TNIL) {
            lua_pop(L, 1);
            push_material(L, material);
            lua_pushvalue(L, -1);
            lua_rawsetp(L, -3, material);
        }
        lua_rawseti(L, -3, (lua_Integer)i + 1);
    }
    lua_pop(L, 2);
}

static void push_mesh(lua_State *L, const luar_solid_mesh *mesh, bool has_appearance) {
    lua_newtable(L);
    luar_set_number(L, "tolerance", mesh->tolerance);
    push_list(L, "positions", 3 * mesh->vertex_count);
    for (size_t i = 0; i < 3 * mesh->vertex_count; i++) {
        lua_pushnumber(L, mesh->positions[i / 3][i % 3]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_pop(L, 1);
    push_list(L, "corners", 3 * mesh->triangle_count);
    for (size_t i = 0; i < 3 * mesh->triangle_count; i++) {
        lua_pushinteger(L, mesh->triangles[i / 3].corners[i % 3]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    lua_pop(L, 1);
    if (has_appearance) set_appearance(L, mesh);
}

static int l_free(lua_State *L) {
    luar_solid_mesh_free(luaL_checkudata(L, 1, SOLID_MESH));
    return 0;
}

/* Takes a world whose one shape is a finite boolean, and a table of options. Gives a luar.SolidMesh, or nil
 * and the reason. */
static int l_mesh_solid(lua_State *L) {
    enum { WORLD = 1, OPTIONS };
    luaL_argcheck(L, luar_world_count(luar_check_world(L, WORLD)) == 1, WORLD, "it must hold one shape");
    luar_meshing_job job = {.solid = luar_world_get(luar_check_world(L, WORLD), 0),
                            .effort = luar_check_effort(L, OPTIONS),
                            .progress = luar_report_progress};
    luar_get_field(L, OPTIONS, "shape:save", "tolerance", luar_read_positive, &job.tolerance);
    luar_get_field(L, OPTIONS, "shape:save", "keeps_appearance", luar_read_boolean, &job.keeps_appearance);
    luar_error error;
    if (!luar_shape_bounds(job.solid, &job.bounds, &error)) return luar_push_failure(L, &error);
    if (!box_is_finite(job.bounds))
        return luar_fail(&error, "the shape is empty"), luar_push_failure(L, &error);
    job.world = luar_ready_world(L, WORLD, box_center(job.bounds), luar_box_size(job.bounds), job.effort);
    if (job.keeps_appearance) luar_ready_materials(L, job.world);

    luar_solid_mesh *mesh = luar_new_object(L, SOLID_MESH, sizeof *mesh, 0);
    lua_getfield(L, OPTIONS, "progress");
    luar_progress_caller caller = {.L = L, .function = lua_gettop(L)};
    job.progress_context = &caller;
    bool was_rendering = luar_is_rendering(L);
    luar_set_rendering(L, true); /* so that `progress` cannot change a tape or a body */
    bool made = luar_mesh_solid(&job, mesh, &error);
    luar_set_rendering(L, was_rendering);
    if (caller.raised) return lua_error(L);
    if (!made) return luar_push_failure(L, &error);
    push_mesh(L, mesh, job.keeps_appearance);
    luar_solid_mesh_free(mesh);
    return 1;
}

void luar_bind_solid_mesh(lua_State *L) {
    static const luaL_Reg functions[] = {{"mesh_solid", l_mesh_solid},
                                         {"find_unmeshable", l_find_unmeshable},
                                         {"name_scenery", l_name_scenery},
                                         {NULL, NULL}};
    luar_define_class(L, SOLID_MESH, NULL, (const luaL_Reg[]){{"__gc", l_free}, {NULL, NULL}});
    luaL_setfuncs(L, functions, 0);
}
