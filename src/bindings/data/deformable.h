/* What node:update and motion blur need of each kind of shape that takes new values. Shapes are immutable, so
 * an update makes a new version, with a body of its own. */
#ifndef LUAR_BINDINGS_DEFORMABLE_H
#define LUAR_BINDINGS_DEFORMABLE_H
#include "bindings/data/rows.h"
#include "bindings/shapes/shape.h"
#include "geometry/sphere_set.h"

#define LUAR_UPDATE "node:update"

typedef struct luar_interpolation {
    const luar_shape *from, *to;
    double share;
    const bool *jumps; /* for each point, whether it stays where it starts; NULL if none does */
} luar_interpolation;

/* `shape` is on top of the stack, and starts as a copy of `from` or `to`. Its anchor LUAR_ANCHOR_CONTENTS is
 * for its own body. These raise on failure. */
typedef struct luar_deformable_kind {
    void (*check_fields)(lua_State *L); /* of the table that is alone on the stack */
    void (*update)(lua_State *L, luar_shape *shape, const luar_shape *from); /* with the table at index 1 */
    void (*interpolate)(lua_State *L, luar_shape *shape, luar_interpolation versions);
    size_t (*point_count)(const luar_shape *shape);
    luar_sphere_data (*point)(const luar_shape *shape, size_t i); /* of a shape that has versions */
    bool has_loose_points; /* each may jump by itself, as a particle that is used again does */
    /* For bodies that are made afresh for each pose. Both may be NULL. */
    bool (*is_pose_of)(const luar_shape *pose, const luar_shape *shape);
    void (*take_pose)(lua_State *L, luar_shape *shape, const luar_shape *from, const luar_shape *pose);
} luar_deformable_kind;

extern const luar_deformable_kind luar_deformable_mesh, luar_deformable_spheres, luar_deformable_tubes;
const luar_deformable_kind *luar_deformable_kind_of(const luar_shape *shape); /* NULL if it has none */

/* Raises if the rows are given, and are not `count`, which is how many `things` the shape has. */
void luar_check_update_count(lua_State *L, const luar_rows *rows, size_t count, const char *things);
#endif
