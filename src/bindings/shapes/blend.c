/* luar.blend is made of ordinary compounds: a union of the parts and their fillet, in a group that keeps it
 * apart from other unions. Cutting is the same on the complement: a - b is ~(~a | b). */
#include "bindings/shapes/distance.h"
#include "bindings/shapes/shape.h"
#include "bindings/system.h"
#include "geometry/validate.h"
#include "shapes/fillet/fillet.h"

#define WHAT "luar.blend"

/* Replaces the list of shapes on top of the stack by their compound. */
static luar_compound *join(lua_State *L, luar_shape_kind kind) {
    size_t count = lua_rawlen(L, -1);
    luar_compound *compound = luar_new_shape(L, luar_compound_size(count), LUAR_ANCHOR_CONTENTS);
    compound->shape.kind = kind;
    compound->count = count;
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, -2, (lua_Integer)i + 1);
        compound->members[i] = lua_touserdata(L, -1);
        lua_pop(L, 1);
    }
    lua_insert(L, -2);
    lua_setiuservalue(L, -2, LUAR_ANCHOR_CONTENTS);
    luar_finish_shape(L, WHAT);
    return compound;
}

/* Pops a shape into the list below it. */
static void append(lua_State *L) { lua_rawseti(L, -2, (lua_Integer)lua_rawlen(L, -2) + 1); }

/* Replaces the value on top of the stack by a list of it. */
static void make_list(lua_State *L) {
    lua_newtable(L);
    lua_insert(L, -2);
    append(L);
}

static luar_compound *wrap(lua_State *L, luar_shape_kind kind) {
    make_list(L);
    return join(L, kind);
}

/* Appends the shapes of one list to that on top of the stack. A union among them must stay one part. */
static void append_parts(lua_State *L, int list, size_t count, const char *name) {
    if (count > LUAR_SOLID_MAX_FACES) luar_raise(L, WHAT ": more than %d parts", LUAR_SOLID_MAX_FACES);
    for (int i = 1; i <= (int)count; i++) {
        lua_rawgeti(L, list, i);
        const luar_shape *part = luaL_testudata(L, -1, LUAR_SHAPE_CLASS);
        if (!part) luar_raise_wrong_value(L, WHAT, lua_pushfstring(L, "%s %d", name, i), "a shape", -2);
        if (!luar_shape_is_solid(part))
            luar_raise(L, WHAT ": %s %d is not a solid: " LUAR_WHAT_IS_OPEN, name, i);
        if (part->kind == LUAR_SHAPE_UNION) wrap(L, LUAR_SHAPE_GROUP);
        append(L);
    }
}

/* Replaces the list of parts on top of the stack by their union, with fillets. */
static void join_smoothly(lua_State *L, double radius) {
    if (radius == 0 || lua_rawlen(L, -1) == 1) {
        join(L, LUAR_SHAPE_UNION);
        return;
    }
    luar_fillet *fillet = luar_new_shape(L, sizeof *fillet, LUAR_ANCHOR_CONTENTS);
    luar_fillet_init(fillet, radius);
    luar_distance_field *field = luar_new_distance_field(L, -2);
    lua_setiuservalue(L, -2, LUAR_ANCHOR_CONTENTS);
    append(L);
    const luar_compound *blend = join(L, LUAR_SHAPE_UNION);
    luar_error error;
    if (!luar_fillet_build(fillet, blend, field, luar_default_effort(L), &error))
        luar_raise(L, WHAT ": %s", error.message);
    luar_finish_shape(L, WHAT);
}

static const char *read_cutters(lua_State *L, int index, void *out) {
    (void)out;
    static const char wanted[] = "a shape, or a list of them";
    if (!lua_istable(L, index)) return luaL_testudata(L, index, LUAR_SHAPE_CLASS) ? NULL : wanted;
    size_t count = 0;
    index = lua_absindex(L, index);
    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) count++;
    return count == lua_rawlen(L, index) ? NULL : wanted;
}

static int l_blend(lua_State *L) {
    enum { FIELDS = 1, CUTTERS };
    double radius = 0;
    size_t count =
        luar_read_list_and_fields(L, WHAT,
                                  (const luar_field_rule[]){{"radius", luar_read_nonnegative, &radius, true},
                                                            {"cut", read_cutters, NULL, false},
                                                            LUAR_MATERIAL_RULE,
                                                            {0}});
    luar_error error;
    if (count == 0) luar_raise(L, WHAT ": there must be at least one part");
    if (radius > 0 && !luar_validate_length(radius, "radius", &error))
        luar_raise(L, WHAT ": %s", error.message);
    if (lua_getfield(L, FIELDS, "cut") != LUA_TTABLE) make_list(L);
    lua_newtable(L);
    append_parts(L, FIELDS, count, "part");
    join_smoothly(L, radius);
    if (lua_rawlen(L, CUTTERS) > 0) {
        wrap(L, LUAR_SHAPE_COMPLEMENT);
        make_list(L);
        append_parts(L, CUTTERS, lua_rawlen(L, CUTTERS), "cut");
        join_smoothly(L, radius);
        wrap(L, LUAR_SHAPE_COMPLEMENT);
    }
    luar_compound *group = wrap(L, LUAR_SHAPE_GROUP);
    group->shape.material = luar_take_material(L);
    return 1;
}

void luar_bind_blend(lua_State *L) { luar_set_function(L, "blend", l_blend); }
