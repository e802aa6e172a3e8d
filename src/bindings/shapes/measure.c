/* Scripts ask about one large shape again and again, so what has been learnt of it is kept while it lives. */
#include "bindings/shapes/measure.h"

#include "bindings/functions/program.h"
#include "bindings/shapes/shape.h"
#include "bindings/system.h"
#include "geometry/tree.h"

#define SURVEY "luar.survey"
#define SURVEYS "luar.surveys" /* in the registry: weakly, by shape */

enum {
    FEWEST_SURVEYED = 32, /* faces */
    WALKS_FOR_A_TREE = 8, /* through the whole shape, which cost about what building its tree does */
};

typedef struct survey {
    luar_box bounds;
    luar_node tree;
    int walks;
    bool has_bounds, has_tree, lacks_fields;
} survey;

static int l_free(lua_State *L) {
    survey *known = luaL_checkudata(L, 1, SURVEY);
    luar_tree_free(&known->tree);
    *known = (survey){0};
    return 0;
}

/* Of the shape at index 1. A small shape gets `blank`, which it is the caller's to keep. */
static survey *survey_of(lua_State *L, const luar_shape *shape, survey *blank) {
    if (shape->face_count < FEWEST_SURVEYED) return blank;
    lua_getfield(L, LUA_REGISTRYINDEX, SURVEYS);
    lua_pushvalue(L, 1);
    if (lua_rawget(L, -2) == LUA_TUSERDATA) return lua_touserdata(L, -1);
    lua_pushvalue(L, 1);
    survey *made = luar_new_object(L, SURVEY, sizeof *made, 0);
    lua_rawset(L, -4);
    return made;
}

int luar_measure_bounds(lua_State *L) {
    const luar_shape *shape = luar_check_own_shape(L, "bounds");
    luar_check_no_more(L, 1, "bounds", "the shape");
    survey *known = survey_of(L, shape, &(survey){0});
    luar_error error;
    if (!known->has_bounds && !luar_shape_bounds(shape, &known->bounds, &error))
        luar_raise(L, "bounds: %s", error.message);
    known->has_bounds = true;
    luar_push_vec3(L, known->bounds.min);
    luar_push_vec3(L, known->bounds.max);
    return 2;
}

/* Should that fail, the shape is walked as before. */
static void grow_tree(lua_State *L, survey *known, const luar_shape *shape) {
    if (shape->face_count > LUAR_SOLID_MAX_FACES) return;
    luar_count_memory(L, shape->face_count * sizeof(luar_node));
    luar_affine in_place = affine_identity();
    luar_placement placement = luar_placement_at(&in_place);
    luar_error error;
    known->has_tree = luar_tree_build(&known->tree, shape, &placement, &error) &&
                      luar_tree_index(&known->tree, box_everything(), &error);
}

int luar_measure_contains(lua_State *L) {
    const luar_shape *shape = luar_check_own_shape(L, "contains");
    luar_vec3 point = luar_check_xyz(L, 2, "contains", "the point", luar_read_vector);
    survey *known = survey_of(L, shape, &(survey){0});
    if (!known->lacks_fields) known->lacks_fields = !luar_refresh_shape(L, shape);
    if (known->walks < WALKS_FOR_A_TREE && ++known->walks == WALKS_FOR_A_TREE) grow_tree(L, known, shape);
    luar_effort effort = luar_default_effort(L);
    bool inside = false;
    luar_error error;
    if (!(known->has_tree ? luar_tree_contains(&known->tree, point, effort, &inside, &error)
                          : luar_shape_contains(shape, point, effort, &inside, &error)))
        luar_raise(L, "contains: %s", error.message);
    lua_pushboolean(L, inside);
    return 1;
}

void luar_bind_measure(lua_State *L) {
    luar_define_class(L, SURVEY, NULL, (const luaL_Reg[]){{"__gc", l_free}, {NULL, NULL}});
    luar_define_weak_table(L, SURVEYS, "k");
}
