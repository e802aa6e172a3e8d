#include "bindings/data/route.h"

#include "geometry/operands.h"
#include "geometry/shape_ops.h"

#include <string.h>

enum { MOST_SEARCHED = 100000 }; /* shapes around and beside the body */

typedef struct search {
    luar_route here, found;
    int bodies, steps;
    bool is_cut_short, is_blended;
} search;

static void search_shape(search *s, const luar_shape *shape) {
    if (luar_deformable_kind_of(shape)) {
        s->found = s->here;
        s->found.body = shape;
        s->bodies++;
    }
    const luar_compound *compound = shape_is_compound(shape) ? (const luar_compound *)shape : NULL;
    size_t count = compound ? compound->count : shape_is_wrapper(shape);
    int bodies_before = s->bodies;
    for (size_t i = 0; i < count && s->bodies < 2 && !s->is_cut_short; i++) {
        s->is_cut_short = s->here.length == LUAR_LONGEST_ROUTE || ++s->steps > MOST_SEARCHED;
        if (s->is_cut_short) return;
        s->here.members[s->here.length++] = i;
        search_shape(s, compound ? compound->members[i] : ((const luar_wrapper *)shape)->inner);
        s->here.length--;
    }
    s->is_blended |=
        compound && s->bodies > bodies_before && shape_ops(compound->members[count - 1])->fillet_radius;
}

const char *luar_find_body(const luar_shape *shape, luar_route *way) {
    search s = {0};
    if (shape) search_shape(&s, shape);
    *way = s.found;
    if (s.bodies > 1)
        return "the node holds several meshes, sphere sets or tubes; give each a node of its own";
    if (s.is_blended) return "a part of a blend cannot change, since the fillets would not; use node:replace";
    if (s.is_cut_short) return "the node holds too many shapes; give the one that changes a node of its own";
    return s.bodies == 0 ? "the node holds no mesh, luar.spheres or tubes; use node:replace" : NULL;
}

void luar_push_route(lua_State *L, int index, const luar_route *way) {
    luaL_checkstack(L, way->length + LUA_MINSTACK, NULL);
    lua_pushvalue(L, index);
    for (int i = 0; i < way->length; i++) {
        if (lua_getiuservalue(L, -1, LUAR_ANCHOR_CONTENTS) != LUA_TTABLE) continue;
        lua_rawgeti(L, -1, (lua_Integer)way->members[i] + 1);
        lua_remove(L, -2);
    }
}

luar_shape *luar_push_clone(lua_State *L, int index) {
    int anchor_count = 0;
    for (; lua_getiuservalue(L, index, anchor_count + 1) != LUA_TNONE; lua_pop(L, 1)) anchor_count++;
    lua_pop(L, 1);
    size_t size = lua_rawlen(L, index);
    luar_shape *clone = memcpy(luar_new_shape(L, size, anchor_count), lua_touserdata(L, index), size);
    for (int anchor = 1; anchor <= anchor_count; anchor++) {
        lua_getiuservalue(L, index, anchor);
        lua_setiuservalue(L, -2, anchor);
    }
    return clone;
}

/* Replaces the shape on top of the stack with a copy of the one at `parent` that has it as a member. */
static void adopt(lua_State *L, int parent, size_t member) {
    int child = lua_gettop(L);
    luar_shape *clone = luar_push_clone(L, parent);
    if (shape_is_wrapper(clone)) {
        ((luar_wrapper *)clone)->inner = lua_touserdata(L, child);
        lua_pushvalue(L, child);
    } else {
        luar_compound *compound = (luar_compound *)clone;
        compound->members[member] = lua_touserdata(L, child);
        lua_getiuservalue(L, parent, LUAR_ANCHOR_CONTENTS);
        lua_createtable(L, (int)compound->count, 0);
        for (size_t i = 0; i < compound->count; i++) {
            if (i == member)
                lua_pushvalue(L, child);
            else
                lua_rawgeti(L, -2, (lua_Integer)i + 1);
            lua_rawseti(L, -2, (lua_Integer)i + 1);
        }
        lua_remove(L, -2);
    }
    lua_setiuservalue(L, -2, LUAR_ANCHOR_CONTENTS);
    luar_finish_shape(L, LUAR_UPDATE); /* an operand may no longer be closed */
    lua_remove(L, child);
}

int luar_rebuild_route(lua_State *L, int first, const luar_route *way, int length) {
    while (length-- > 0) adopt(L, first + length, way->members[length]);
    return 1;
}
