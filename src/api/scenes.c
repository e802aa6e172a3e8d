/* Loading and stepping the scene, and its camera. */
#include "api/context.h"

typedef struct texts {
    const char *first, *second;
} texts;

static void push_texts(lua_State *L, const texts *both) {
    lua_pushstring(L, both->first);
    lua_pushstring(L, both->second);
}

static void load_file(lua_State *L, luar_context *context, void *data) {
    push_texts(L, data);
    luar_call_session(L, context, "load_file", 2, 0);
}

bool luar_load_file(luar_context *context, const char *path, luar_error *error) {
    return luar_perform_cancellable(context, load_file, &(texts){.first = path}, error);
}

static void load_string(lua_State *L, luar_context *context, void *data) {
    luar_require(L, ((texts *)data)->first, "luar_load_string", "source");
    push_texts(L, data);
    luar_call_session(L, context, "load_string", 2, 0);
}

bool luar_load_string(luar_context *context, const char *source, const char *name, luar_error *error) {
    return luar_perform_cancellable(context, load_string, &(texts){source, name}, error);
}

static void set_param(lua_State *L, luar_context *context, void *data) {
    luar_require(L, ((texts *)data)->first, "luar_set_param", "name");
    push_texts(L, data);
    luar_call_session(L, context, "set_param", 2, 0);
}

bool luar_set_param(luar_context *context, const char *name, const char *value, luar_error *error) {
    return luar_perform(context, set_param, &(texts){name, value}, error);
}

static void step(lua_State *L, luar_context *context, void *seconds) {
    lua_pushnumber(L, *(double *)seconds);
    luar_call_session(L, context, "step", 1, 0);
}

bool luar_step(luar_context *context, double seconds, luar_error *error) {
    return luar_perform_cancellable(context, step, &seconds, error);
}

typedef struct sighting {
    double aspect;
    luar_view *view;
} sighting;

static void get_camera(lua_State *L, luar_context *context, void *data) {
    const sighting *s = data;
    luar_require(L, s->view, "luar_get_camera", "view");
    lua_pushnumber(L, s->aspect);
    luar_call_session(L, context, "get_camera", 1, 4);
    *s->view = (luar_view){luar_to_xyz(L, 1), luar_to_xyz(L, 2), luar_to_xyz(L, 3), lua_tonumber(L, 4)};
}

bool luar_get_camera(luar_context *context, double aspect, luar_view *view, luar_error *error) {
    return luar_perform(context, get_camera, &(sighting){aspect, view}, error);
}

static void set_camera(lua_State *L, luar_context *context, void *data) {
    const luar_view *view = *(const luar_view **)data;
    luar_require(L, view, "luar_set_camera", "view");
    luar_push_xyz(L, view->eye);
    luar_push_xyz(L, view->target);
    luar_push_xyz(L, view->up);
    lua_pushnumber(L, view->fov);
    luar_call_session(L, context, "set_camera", 4, 0);
}

bool luar_set_camera(luar_context *context, const luar_view *view, luar_error *error) {
    return luar_perform(context, set_camera, (void *)&view, error);
}
