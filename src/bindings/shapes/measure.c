/* Scripts query one large shape many times, so its bounds and its CSG tree are cached while it lives. */
#include "bindings/shapes/measure.h"

#include "bindings/functions/program.h"
#include "bindings/shapes/shape.h"
#include "bindings/system.h"
#include "geometry/csg/tree.h"

#define CACHE "luar.query_cache"
#define CACHES "luar.query_caches" /* in the registry: weakly, by shape */

enum {
    MIN_CACHED_FACES = 32,   /* faces */
    QUERIES_BEFORE_TREE = 8, /* linear queries, which cost about as much as building the tree */
};

typedef struct query_cache {
    luar_box bounds;
    luar_csg_node tree;
    int queries;
    bool has_bounds, has_tree, lacks_fields;
} query_cache;

static int l_free(lua_State *L) {
    query_cache *known = luaL_checkudata(L, 1, CACHE);
    luar_csg_free(&known->tree);
    *known = (query_cache){0};
    return 0;
}

/* Of the shape at index 1. A small shape gets `blank`, which it is the caller's to keep. */
static query_cache *cache_of(lua_State *L, const luar_shape *shape, query_cache *blank) {
    if (shape->face_count < MIN_CACHED_FACES) return blank;
    lua_getfield(L, LUA_REGISTRYINDEX, CACHES);
    lua_pushvalue(L, 1);
    if (lua_rawget(L, -2) == LUA_TUSERDATA) return lua_touserdata(L, -1);
    lua_pushvalue(L, 1);
    query_cache *made = luar_new_object(L, CACHE, sizeof *made, 0);
    lua_rawset(L, -4);
    return made;
}

int luar_measure_bounds(lua_State *L) {
    const luar_shape *shape = luar_check_own_shape(L, "bounds");
    luar_check_no_more(L, 1, "bounds", "the shape");
    query_cache *known = cache_of(L, shape, &(query_cache){0});
    luar_error error;
    if (!known->has_bounds && !luar_shape_bounds(shape, &known->bounds, &error))
        luar_raise(L, "bounds: %s", error.message);
    known->has_bounds = true;
    luar_push_vec3(L, known->bounds.min);
    luar_push_vec3(L, known->bounds.max);
    return 2;
}

/* If this fails, queries stay linear. */
static void build_tree(lua_State *L, query_cache *known, const luar_shape *shape) {
    if (shape->face_count > LUAR_SOLID_MAX_FACES) return;
    luar_count_memory(L, shape->face_count * sizeof(luar_csg_node));
    luar_affine in_place = affine_identity();
    luar_placement placement = luar_placement_at(&in_place);
    luar_error error;
    known->has_tree = luar_csg_build(&known->tree, shape, &placement, &error) &&
                      luar_csg_build_index(&known->tree, box_everything(), &error);
}

int luar_measure_contains(lua_State *L) {
    const luar_shape *shape = luar_check_own_shape(L, "contains");
    luar_vec3 point = luar_check_xyz(L, 2, "contains", "the point", luar_read_vector);
    query_cache *known = cache_of(L, shape, &(query_cache){0});
    if (!known->lacks_fields) known->lacks_fields = !luar_refresh_shape(L, shape);
    if (known->queries < QUERIES_BEFORE_TREE && ++known->queries == QUERIES_BEFORE_TREE)
        build_tree(L, known, shape);
    luar_effort effort = luar_default_effort(L);
    bool inside = false;
    luar_error error;
    if (!(known->has_tree ? luar_csg_contains(&known->tree, point, effort, &inside, &error)
                          : luar_shape_contains(shape, point, effort, &inside, &error)))
        luar_raise(L, "contains: %s", error.message);
    lua_pushboolean(L, inside);
    return 1;
}

void luar_bind_measure(lua_State *L) {
    luar_define_class(L, CACHE, NULL, (const luaL_Reg[]){{"__gc", l_free}, {NULL, NULL}});
    luar_define_weak_table(L, CACHES, "k");
}
