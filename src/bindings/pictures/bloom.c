#include "render/film/bloom.h"
#include "bindings/pictures/image.h"
#include "bindings/system.h"

KERNEL_BUILDS(luar_bloomer, apply_bloom);

/* Takes a fresh picture, the render's options, and a picture to write to, which may be the same one. Makes a
 * new one if that is nil or of another size. Gives the result. */
static int l_bloom(lua_State *L) {
    const luar_image *from = luar_check_image(L, 1);
    luaL_checktype(L, 2, LUA_TTABLE);
    luar_effort effort = luar_check_effort(L, 2);
    luar_bloom_def def = {.threads = effort.threads};
    double share = 0;
    luar_get_field(L, 2, "scene:render", "bloom", luar_read_nonnegative, &share);
    luar_get_field(L, 2, "scene:render", "transparent", luar_read_boolean, &def.transparent);
    def.share = (float)share;
    luar_image *to = luar_push_result_image(L, 3, from);
    if (!apply_bloom_builds[effort.isa](from, to, &def)) luar_raise(L, "out of memory for bloom");
    return 1;
}

void luar_bind_bloom(lua_State *L) { luar_set_function(L, "bloom", l_bloom); }
