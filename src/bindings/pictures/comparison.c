#include "formats/images/comparison.h"
#include "bindings/pictures/image.h"

/* Takes two images of one size, and a tolerance. */
static int l_compare_images(lua_State *L) {
    const luar_image *a = luar_check_image(L, 1), *b = luar_check_image(L, 2);
    float tolerance = (float)luaL_checknumber(L, 3);
    luaL_argcheck(L, a->width == b->width && a->height == b->height, 2, "the sizes differ");
    lua_newtable(L);
    luar_comparison found = luar_compare(a, b, tolerance, luar_new_image(L, a->width, a->height));
    lua_setfield(L, -2, "difference");
    luar_set_integer(L, "strays", (lua_Integer)found.strays);
    luar_set_number(L, "worst", found.worst);
    luar_set_integer(L, "x", found.x);
    luar_set_integer(L, "y", found.y);
    return 1;
}

void luar_bind_comparison(lua_State *L) { luar_set_function(L, "compare_images", l_compare_images); }
