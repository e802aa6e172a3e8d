#include "host/state.h"

#include <lauxlib.h>
#include <string.h>

enum { LIBRARY_KILOBYTES = 1536 };

/* A message of one piece that starts with @ is a control word. */
static void gather_warning(void *context, const char *piece, int more) {
    luar_warnings *warnings = context;
    if (warnings->length == 0 && !more && piece[0] == '@') {
        if (strcmp(piece, "@off") == 0) warnings->off = true;
        if (strcmp(piece, "@on") == 0) warnings->off = false;
        return;
    }
    size_t length = strnlen(piece, sizeof warnings->text - 1 - warnings->length);
    memcpy(warnings->text + warnings->length, piece, length);
    warnings->length += length;
    if (more) return;
    warnings->text[warnings->length] = '\0';
    warnings->length = 0;
    if (warnings->hear && !warnings->off) warnings->hear(warnings->user, warnings->text);
}

lua_State *luar_new_state(luar_pool *pool, luar_warnings *warnings) {
    lua_State *L = pool ? lua_newstate(luar_pool_resize, pool) : luaL_newstate();
    if (!L) return NULL;
    lua_setwarnf(L, gather_warning, warnings);
    lua_gc(L, LUA_GCGEN, 0, 0);
    lua_gc(L, LUA_GCSTEP, -LIBRARY_KILOBYTES); /* a credit: loading the library leaves nothing to collect */
    return L;
}

size_t luar_heap_bytes(lua_State *L) {
    return (size_t)lua_gc(L, LUA_GCCOUNT) * 1024 + (size_t)lua_gc(L, LUA_GCCOUNTB);
}

static void *resize_metered(void *context, void *block, size_t old_size, size_t size) {
    luar_meter *meter = context;
    size_t had = block ? old_size : 0, more = size > had ? size - had : 0;
    if (more > 0 && !luar_quota_charge(meter->quota, more)) return NULL;
    void *moved = meter->resize(meter->heap, block, old_size, size);
    size_t has = moved || size == 0 ? size : had;
    if (had + more > has) luar_quota_refund(meter->quota, had + more - has);
    meter->bytes += has - had;
    return moved;
}

bool luar_meter_fit(luar_meter *meter, lua_State *L, luar_quota *quota) {
    size_t bytes = luar_heap_bytes(L);
    if (!luar_quota_charge(quota, bytes)) return false;
    *meter = (luar_meter){.quota = quota, .bytes = bytes};
    meter->resize = lua_getallocf(L, &meter->heap);
    lua_setallocf(L, resize_metered, meter);
    return true;
}

void luar_meter_remove(luar_meter *meter, lua_State *L) {
    if (!meter->quota) return;
    lua_setallocf(L, meter->resize, meter->heap);
    luar_quota_refund(meter->quota, meter->bytes);
    meter->quota = NULL;
}
