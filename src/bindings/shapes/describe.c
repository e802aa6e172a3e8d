/* Tells the library what a shape or a material consists of, so that the viewer can take it apart. */
#include "bindings/shapes/shape.h"
#include "bindings/shapes/transform.h"
#include "geometry/operands.h"

#define KIND_NAME(NAME, name) [LUAR_SHAPE_##NAME] = #name,
static const char *const KIND_NAMES[LUAR_SHAPE_KIND_COUNT] = {
    [LUAR_SHAPE_MOVED] = "moved",           [LUAR_SHAPE_PAINTED] = "painted",
    [LUAR_SHAPE_VISIBILITY] = "visibility", [LUAR_SHAPE_GROUP] = "group",
    [LUAR_SHAPE_UNION] = "union",           [LUAR_SHAPE_INTERSECTION] = "intersection",
    [LUAR_SHAPE_DIFFERENCE] = "difference", [LUAR_SHAPE_COMPLEMENT] = "complement",
    [LUAR_SHAPE_CLIPPED] = "clipped",       LUAR_QUADRIC_KINDS(KIND_NAME) LUAR_BODY_KINDS(KIND_NAME)};

/* Gives a table with its `kind` and its own `material`; a wrapper's `inner` and `transform`; and a compound's
 * `members`, which must not be changed, and `name`. */
static int l_describe_shape(lua_State *L) {
    const luar_shape *shape = luar_check_shape(L, 1, "describe_shape", "the argument");
    lua_settop(L, 1);
    lua_newtable(L);
    luar_set_string(L, "kind", KIND_NAMES[shape->kind]);
    if (shape->material) {
        lua_getiuservalue(L, 1, LUAR_ANCHOR_MATERIAL);
        lua_setfield(L, 2, "material");
    }
    if (shape->kind == LUAR_SHAPE_MOVED) {
        luar_push_transform(L, ((const luar_wrapper *)shape)->to_parent);
        lua_setfield(L, 2, "transform");
    }
    if (!shape_is_wrapper(shape) && !shape_is_compound(shape)) return 1;
    lua_getiuservalue(L, 1, LUAR_ANCHOR_CONTENTS);
    if (shape_is_compound(shape)) {
        lua_getfield(L, -1, "name");
        lua_setfield(L, 2, "name");
    }
    lua_setfield(L, 2, shape_is_compound(shape) ? "members" : "inner");
    return 1;
}

static const char *kind_of_material(const luar_material *material) {
    if (material->kind == LUAR_MIXED_MATERIAL) return "mix";
    if (luar_material_is_volume(material)) return "volume";
    if (luar_may_be_positive(material, LUAR_EMISSION) || luar_may_be_positive(material, LUAR_EMISSION + 1) ||
        luar_may_be_positive(material, LUAR_EMISSION + 2))
        return "emissive";
    if (luar_material_is_glass(material)) return "glass";
    if (material->values[LUAR_METALLIC] == 1) return "metal";
    return material->lobes & ~(1 << LUAR_LOBE_DIFFUSE | 1 << LUAR_LOBE_TRANSLUCENT) ? "glossy" : "matte";
}

/* Gives a word for its kind, and its colour if that is constant. */
static int l_describe_material(lua_State *L) {
    const luar_material *material = luaL_checkudata(L, 1, LUAR_MATERIAL_CLASS);
    lua_pushstring(L, kind_of_material(material));
    if (material->kind == LUAR_MIXED_MATERIAL || luar_channel_program(material, LUAR_COLOR)) return 1;
    const float *color = &material->values[LUAR_COLOR];
    luar_push_vec3(L, vec3(color[0], color[1], color[2]));
    return 2;
}

void luar_bind_describe(lua_State *L) {
    luar_set_function(L, "describe_shape", l_describe_shape);
    luar_set_function(L, "describe_material", l_describe_material);
}
