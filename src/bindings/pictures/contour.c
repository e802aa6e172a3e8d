/* The outline of what an image covers, by marching squares on its alpha. */
#include "bindings/pictures/image.h"

/* Pixel centres round one square, in order. */
static const int CORNERS[4][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};

static float coverage_above_half(const luar_image *image, int x, int y) {
    return image->rgba[4 * ((size_t)y * (size_t)image->width + (size_t)x) + 3] - 0.5F;
}

/* Adds the places where the outline crosses the square's sides. There are none, two or four. */
static void add_crossings(lua_State *L, const luar_image *image, int x, int y, lua_Integer *count) {
    float levels[4];
    for (int i = 0; i < 4; i++) levels[i] = coverage_above_half(image, x + CORNERS[i][0], y + CORNERS[i][1]);
    for (int from = 0; from < 4; from++) {
        int to = (from + 1) % 4;
        if ((levels[from] > 0) == (levels[to] > 0)) continue;
        double share = levels[from] / (levels[from] - levels[to]);
        for (int axis = 0; axis < 2; axis++) {
            double offset = 0.5 + CORNERS[from][axis] + share * (CORNERS[to][axis] - CORNERS[from][axis]);
            lua_pushnumber(L, axis == 0 ? (x + offset) / image->width : (y + offset) / image->height);
            lua_rawseti(L, -2, ++*count);
        }
    }
}

/* Gives a flat list of lines, each as u0, v0, u1, v1, from 0 at the top left to 1. */
static int l_contour(lua_State *L) {
    const luar_image *image = luar_check_image(L, 1);
    lua_newtable(L);
    lua_Integer count = 0;
    for (int y = 0; y + 1 < image->height; y++)
        for (int x = 0; x + 1 < image->width; x++) add_crossings(L, image, x, y, &count);
    return 1;
}

void luar_bind_contour(lua_State *L) { luar_set_function(L, "contour", l_contour); }
