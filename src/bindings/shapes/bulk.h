/* Meshes and sphere sets, whose arrays live outside Lua. */
#ifndef LUAR_BULK_H
#define LUAR_BULK_H
#include "bindings/shapes/shape.h"
#include "shapes/mesh/mesh.h"
#include "shapes/sphere_set/sphere_set.h"

/* Each pushes a shape with an empty mesh or sphere set, which Lua frees with it. Fill that in and finish it,
 * then call luar_finish_shape. A mesh's last user value is free to anchor its part_materials. */
enum { LUAR_ANCHOR_PARTS = LUAR_ANCHOR_CONTENTS + 1 };
luar_mesh_shape *luar_new_mesh(lua_State *L);
luar_sphere_set_shape *luar_new_sphere_set(lua_State *L);
/* These give the shape on top of the stack an empty one, in place of any that it has. */
luar_mesh *luar_give_mesh(lua_State *L, luar_mesh_shape *shape);
luar_sphere_set *luar_give_sphere_set(lua_State *L, luar_sphere_set_shape *shape);

luar_reader luar_read_crease_angle; /* a double, in degrees */
#endif
