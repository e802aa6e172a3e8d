/* The atmosphere behind luar.daylight. */
#include "bindings/pictures/image.h"
#include "bindings/values.h"
#include "shading/lights/atmosphere.h"

#define ATMOSPHERE "luar.atmosphere"

/* Takes the haze. */
static int l_atmosphere(lua_State *L) {
    double haze = 0;
    luar_check(L, 1, "luar.daylight", "haze", luar_read_nonnegative, &haze);
    luar_atmosphere_init(luar_new_object(L, ATMOSPHERE, sizeof(luar_atmosphere), 0), haze);
    return 1;
}

/* Takes an atmosphere, and the sun's elevation in radians. Gives an image, and the light of the sun and the
 * sky. */
static int l_draw_daylight(lua_State *L) {
    const luar_atmosphere *atmosphere = luaL_checkudata(L, 1, ATMOSPHERE);
    double elevation = 0;
    luar_check(L, 2, "luar.daylight", "elevation", luar_read_number, &elevation);
    luar_image *image = luar_new_image(L, LUAR_DAYLIGHT_WIDTH, LUAR_DAYLIGHT_HEIGHT);
    luar_daylight light = luar_draw_daylight(atmosphere, elevation, image->rgba);
    luar_push_vec3(L, light.sun);
    luar_push_vec3(L, light.sky);
    return 3;
}

void luar_bind_daylight(lua_State *L) {
    luar_define_class(L, ATMOSPHERE, NULL, NULL);
    luar_set_function(L, "atmosphere", l_atmosphere);
    luar_set_function(L, "draw_daylight", l_draw_daylight);
}
