/* Shard files, for luar.cli.shard. */
#include "bindings/files/shard.h"

#include "bindings/files/reading.h"
#include "bindings/pictures/image.h"
#include "bindings/values.h"
#include "render/render.h"

#define LAYER "luar.layer"
#define SHARD "luar.shard"

luar_layer *luar_new_layer(lua_State *L, luar_tiling tiling) {
    luar_layer *layer = lua_newuserdatauv(L, luar_layer_bytes(&tiling), 0);
    layer->tiling = tiling;
    luaL_setmetatable(L, LAYER);
    return layer;
}

/* Takes the path, the layers by number, and the recipe. */
static int l_write_shard(lua_State *L) {
    const luar_layer *layers[LUAR_SHARD_LAYERS];
    size_t size = 0;
    const char *path = luaL_checkstring(L, 1), *recipe = luaL_checklstring(L, 3, &size);
    for (int i = 0; i < LUAR_SHARD_LAYERS; i++)
        layers[i] = lua_geti(L, 2, i + 1) == LUA_TNIL && i > 0 ? NULL : luaL_checkudata(L, -1, LAYER);
    luar_error error;
    if (!luar_shard_write(path, layers, recipe, size, &error)) luar_raise(L, "%s", error.message);
    return 0;
}

static int l_free(lua_State *L) {
    luar_shard *shard = luaL_checkudata(L, 1, SHARD);
    luar_free(shard->recipe);
    shard->recipe = NULL;
    return 0;
}

static bool read_shard(void *shard, luar_text *text) { return luar_shard_read(shard, text); }

static int l_read_shard(lua_State *L) {
    luar_shard *shard = luar_new_object(L, SHARD, sizeof *shard, 0);
    luar_read_file(L, read_shard, shard);
    lua_newtable(L);
    luar_set_integer(L, "number", shard->tilings[0].shard + 1);
    luar_set_integer(L, "count", shard->tilings[0].shards);
    luar_set_integer(L, "width", shard->tilings[0].width);
    luar_set_integer(L, "height", shard->tilings[0].height);
    lua_pushlstring(L, shard->recipe, shard->recipe_size);
    lua_setfield(L, -2, "text");
    lua_newtable(L);
    for (int i = 0; i < LUAR_SHARD_LAYERS; i++) {
        lua_pushinteger(L, shard->tilings[i].side);
        lua_rawseti(L, -2, i + 1);
    }
    lua_setfield(L, -2, "sides");
    return 1;
}

typedef struct pasting {
    luar_image *image;
    int layer;
} pasting;

static bool paste(void *context, luar_text *text) {
    return luar_shard_paste(((pasting *)context)->image, ((pasting *)context)->layer, text);
}

/* Takes the paths of all the shards, and a table with the layer's number, size, pass, tone map
 * and exposure. */
static int l_join_shards(lua_State *L) {
    enum { PATH = 1, OPTIONS, PATHS };
    lua_settop(L, OPTIONS);
    lua_pushvalue(L, PATH);
    int width = (int)luar_get_integer(L, OPTIONS, "width", 1, 1, LUAR_MAX_IMAGE_SIDE),
        height = (int)luar_get_integer(L, OPTIONS, "height", 1, 1, LUAR_MAX_IMAGE_SIDE);
    pasting job = {.layer = (int)luar_get_integer(L, OPTIONS, "layer", 1, 1, LUAR_SHARD_LAYERS) - 1};
    job.image = luar_new_image(L, width, height);
    for (lua_Integer i = luaL_len(L, PATHS); i > 0; i--) {
        lua_geti(L, PATHS, i);
        lua_replace(L, PATH);
        luar_read_file(L, paste, &job);
    }
    job.image->tone_map = luar_tone_map_of_render(L, OPTIONS, job.image);
    return 1;
}

void luar_bind_shard(lua_State *L) {
    static const luaL_Reg functions[] = {{"write_shard", l_write_shard},
                                         {"read_shard", l_read_shard},
                                         {"join_shards", l_join_shards},
                                         {NULL, NULL}};
    luar_define_class(L, LAYER, NULL, NULL);
    luar_define_class(L, SHARD, NULL, (const luaL_Reg[]){{"__gc", l_free}, {NULL, NULL}});
    luaL_setfuncs(L, functions, 0);
}
