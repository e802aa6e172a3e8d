/* A context's beginning and end. In the registry, its address is the key of its anchors. */
#include "api/context.h"

#include "base/version.h"
#include "bindings/rights.h"
#include "host/library.h"
#include "host/stdlib/stoppable.h"

static const char OPEN_CONTEXT = 0; /* its address is a key of the registry */

const char *luar_version(void) { return LUAR_VERSION; }

luar_context *luar_context_of(lua_State *L) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, &OPEN_CONTEXT);
    luar_context *context = lua_touserdata(L, -1);
    lua_pop(L, 1);
    return context;
}

void luar_push_anchor(lua_State *L, const luar_context *context, luar_anchor anchor) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, context);
    lua_rawgeti(L, -1, anchor);
    lua_remove(L, -2);
}

void luar_set_anchor(lua_State *L, const luar_context *context, luar_anchor anchor) {
    lua_rawgetp(L, LUA_REGISTRYINDEX, context);
    lua_insert(L, -2);
    lua_rawseti(L, -2, anchor);
    lua_pop(L, 1);
}

int luaopen_luar(lua_State *L) {
    luaL_checkversion(L);
    luar_offer_library(L);
    luar_push_module(L, "luar");
    return 1;
}

static int set_up(lua_State *L) {
    luar_context *context = lua_touserdata(L, 1);
    const luar_settings *settings = lua_touserdata(L, 2);
    if (luar_context_of(L)) return luaL_error(L, "this Lua state has a context already");
    if (context->owns_state) luar_open_stoppable_libraries(L);
    luaopen_luar(L);
    luar_restrain_scripts(L);
    lua_createtable(L, LUAR_RESULT, 0);
    lua_rawsetp(L, LUA_REGISTRYINDEX, context);
    luar_push_module(L, "luar.session");
    lua_pushboolean(L, context->owns_state);
    lua_call(L, 1, 1);
    luar_set_anchor(L, context, LUAR_SESSION);
    luar_push_module(L, "luar.blame");
    luar_set_anchor(L, context, LUAR_BLAME);
    if (!context->trusted) {
        luar_set_host_entry(L, luar_run_task);
        luar_limit_reading(L, settings->read_root);
        luar_restrict_scenes(L, "luar_settings.trusted (--trust)");
    }
    context->thread = lua_newthread(L);
    luar_set_anchor(L, context, LUAR_THREAD);
    lua_pushlightuserdata(L, context);
    lua_rawsetp(L, LUA_REGISTRYINDEX, &OPEN_CONTEXT);
    return 0;
}

static bool start_lua(luar_context *context, const luar_settings *settings, luar_error *error) {
    /* What a pool has once held it keeps, so under a limit the renderer could not have it. */
    luar_pool *pool = settings->memory > 0 ? NULL : &context->pool;
    lua_State *L = context->state = settings->lua ? settings->lua : luar_new_state(pool, &context->warnings);
    if (!L || !lua_checkstack(L, LUA_MINSTACK)) return luar_out_of_memory(error);
    lua_pushcfunction(L, set_up);
    lua_pushlightuserdata(L, context);
    lua_pushlightuserdata(L, (void *)settings);
    if (lua_pcall(L, 2, 0, 0) != LUA_OK) {
        luar_fail(error, "%s", lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "cannot start Lua");
        lua_pop(L, 1);
        return false;
    }
    if (!settings->unwatched_scripts) luar_watch_scripts(context->thread);
    if (settings->memory > 0 && !luar_meter_fit(&context->meter, L, context->quota))
        return luar_fail(error, "out of memory: the limit is %zu bytes, and Lua's heap alone is %zu",
                         settings->memory, luar_heap_bytes(L));
    if (settings->memory > 0) luar_watch_for_shortage(&context->shortage, context->thread);
    context->room_when_collected = luar_quota_remaining(context->quota);
    return true;
}

static luar_context *create(const luar_settings *settings, luar_error *error) {
    if (settings->threads < 0) return luar_fail(error, "luar_open: threads must not be negative"), NULL;
    bool trusted = settings->trusted || settings->lua;
    if (trusted && settings->read_root)
        return luar_fail(error, "luar_open: read_root cannot confine trusted scenes, or a state of your own"),
               NULL;
    luar_context *context = luar_allocate_zeroed(1, sizeof *context);
    if (!context) return luar_out_of_memory(error), NULL;
    context->owns_state = !settings->lua;
    context->trusted = trusted;
    context->warnings.hear = settings->warning;
    context->warnings.user = settings->user;
    context->quota = luar_quota_create(settings->memory, settings->threads);
    if (context->quota ? start_lua(context, settings, error) : luar_out_of_memory(error)) return context;
    luar_close(context);
    return NULL;
}

luar_context *luar_open(const luar_settings *settings, luar_error *error) {
    luar_error ignored;
    luar_quota *outer = luar_quota_swap(NULL); /* another context's function may be calling */
    luar_context *context = create(settings ? settings : &(luar_settings){0}, error ? error : &ignored);
    luar_quota_swap(outer);
    return context;
}

/* Setting a key that is there allocates nothing, and so cannot raise. */
static void forget(lua_State *L, const void *key) {
    bool is_there = lua_rawgetp(L, LUA_REGISTRYINDEX, key) != LUA_TNIL;
    lua_pop(L, 1);
    if (!is_there) return;
    lua_pushnil(L);
    lua_rawsetp(L, LUA_REGISTRYINDEX, key);
}

static void leave_hosts_state(luar_context *context) {
    lua_State *L = context->state;
    if (!lua_checkstack(L, 1)) return;
    forget(L, context);
    if (luar_context_of(L) != context) return;
    context->depth++; /* finalizers are scripts too */
    lua_gc(L, LUA_GCCOLLECT);
    forget(L, &OPEN_CONTEXT);
}

/* Only trusted scripts get to run their last finalizers, and luar_cancel stops those. */
static void close_own_state(luar_context *context) {
    if (!context->trusted) luar_drop_finalizers(context->state);
    context->cancel_wanted = false;
    context->depth++;
    luar_watch_scripts(context->state);
    lua_close(context->state);
}

void luar_close(luar_context *context) {
    if (!context) return;
    context->thread = NULL;
    if (context->state) {
        luar_meter_remove(&context->meter, context->state);
        if (context->owns_state)
            close_own_state(context);
        else
            leave_hosts_state(context);
    }
    luar_pool_free(&context->pool);
    luar_quota_release(context->quota);
    luar_free(context);
}

size_t luar_memory_used(const luar_context *context) {
    return context->quota->bytes + (context->meter.quota ? 0 : luar_heap_bytes(context->state));
}

lua_State *luar_lua(const luar_context *context) { return context->state; }
