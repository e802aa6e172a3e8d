#include "platform/speaker.h"
#include "bindings/core.h"

#include <math.h>

#define SPEAKER "luar.speaker"

static luar_speaker *check_speaker(lua_State *L) {
    luar_speaker *speaker = luaL_checkudata(L, 1, SPEAKER);
    luaL_argcheck(L, speaker->device, 1, "the speaker is closed");
    return speaker;
}

static size_t check_clip(lua_State *L, const luar_speaker *speaker) {
    lua_Integer number = luaL_checkinteger(L, 2);
    luaL_argcheck(L, number >= 1 && (size_t)number <= speaker->clips.count, 2, "there is no such clip");
    return (size_t)number - 1;
}

static double opt_within(lua_State *L, int index, double fallback, double least, double most) {
    return fmin(fmax(luaL_optnumber(L, index, fallback), least), most);
}

static int push_last_clip(lua_State *L, const luar_speaker *speaker) {
    lua_pushinteger(L, (lua_Integer)speaker->clips.count);
    return 1;
}

static int l_speaker(lua_State *L) {
    luar_speaker *speaker = luar_new_object(L, SPEAKER, sizeof *speaker, 0);
    luar_error error;
    return luar_speaker_open(speaker, &error) ? 1 : luar_push_failure(L, &error);
}

static int l_add(lua_State *L) {
    luaL_checktype(L, 2, LUA_TTABLE);
    int rate = (int)opt_within(L, 3, LUAR_MIXER_RATE, 0, INT_MAX);
    size_t count = lua_rawlen(L, 2);
    luaL_argcheck(L, count <= INT_MAX, 2, "there are too many samples");
    float *samples = lua_newuserdatauv(L, count * sizeof *samples, 0);
    for (size_t i = 0; i < count; i++) {
        lua_rawgeti(L, 2, (lua_Integer)i + 1);
        samples[i] = (float)lua_tonumber(L, -1);
        lua_pop(L, 1);
    }
    luar_speaker *speaker = check_speaker(L);
    luar_error error;
    bool added = luar_speaker_add_mono(speaker, samples, count, rate, &error);
    return added ? push_last_clip(L, speaker) : luar_push_failure(L, &error);
}

static int l_add_wav(lua_State *L) {
    const char *path = luaL_checkstring(L, 2);
    luar_speaker *speaker = check_speaker(L);
    luar_error error;
    return luar_speaker_add_wav(speaker, path, &error) ? push_last_clip(L, speaker)
                                                       : luar_push_failure(L, &error);
}

static int l_play(lua_State *L) {
    luar_speaker *speaker = check_speaker(L);
    luar_speaker_play(speaker, check_clip(L, speaker), (float)opt_within(L, 3, 1, 0, 16),
                      (float)opt_within(L, 4, 0, -1, 1), opt_within(L, 5, 1, 0.01, 100), lua_toboolean(L, 6));
    return 0;
}

static int l_stop(lua_State *L) {
    luar_speaker *speaker = check_speaker(L);
    luar_speaker_stop(speaker, check_clip(L, speaker));
    return 0;
}

static int l_close(lua_State *L) {
    luar_speaker_close(luaL_checkudata(L, 1, SPEAKER));
    return 0;
}

void luar_bind_speaker(lua_State *L) {
    static const luaL_Reg methods[] = {{"add", l_add},   {"add_wav", l_add_wav}, {"play", l_play},
                                       {"stop", l_stop}, {"close", l_close},     {NULL, NULL}};
    static const luaL_Reg metamethods[] = {{"__gc", l_close}, {"__close", l_close}, {NULL, NULL}};
    luar_define_class(L, SPEAKER, methods, metamethods);
    luar_set_function(L, "speaker", l_speaker);
}
