#include "bindings/pictures/grid.h"

#include "base/memory.h"
#include "bindings/pictures/image.h"
#include "bindings/values.h"

#include <string.h>

static const struct {
    const char *name;
    int planes;
} kinds[] = {[LUAR_RAYS] = {"luar.rays", LUAR_RAY_PLANES},
             [LUAR_HITS] = {"luar.hits", LUAR_HIT_PLANES},
             [LUAR_BITMAP] = {"luar.bitmap", LUAR_BITMAP_PLANES}};

static size_t word_count(const luar_grid *grid, luar_grid_kind kind) {
    return grid_stride(grid) * (size_t)grid->height * (size_t)kinds[kind].planes;
}

luar_grid *luar_new_grid(lua_State *L, luar_grid_kind kind, int width, int height) {
    luar_grid *grid = luar_new_object(L, kinds[kind].name, sizeof *grid, 1);
    *grid = (luar_grid){.width = width, .height = height};
    luar_count_memory(L, word_count(grid, kind) * sizeof(float));
    grid->words = luar_allocate(word_count(grid, kind), sizeof(float));
    if (!grid->words) luar_raise(L, "out of memory for a buffer of %d x %d", width, height);
    return grid;
}

luar_grid *luar_check_grid(lua_State *L, int index, luar_grid_kind kind) {
    luar_grid *grid = luaL_testudata(L, index, kinds[kind].name);
    if (!grid || !grid->words)
        luar_raise_wrong_value(L, "luar.pipeline", "the buffer", kinds[kind].name, index);
    return grid;
}

static luar_grid *check_any_grid(lua_State *L) {
    return luar_check_grid(L, 1,
                           luaL_testudata(L, 1, kinds[LUAR_RAYS].name)   ? LUAR_RAYS
                           : luaL_testudata(L, 1, kinds[LUAR_HITS].name) ? LUAR_HITS
                                                                         : LUAR_BITMAP);
}

static int l_free(lua_State *L) {
    luar_grid *grid = lua_touserdata(L, 1);
    luar_free(grid->words);
    grid->words = NULL;
    return 0;
}

static int l_size(lua_State *L) {
    const luar_grid *grid = check_any_grid(L);
    lua_pushinteger(L, grid->width);
    lua_pushinteger(L, grid->height);
    return 2;
}

/* One pixel of the grid at index 1, whose column and row follow it. */
typedef struct cell {
    luar_grid *grid;
    float *words;
} cell;

static cell check_cell(lua_State *L, luar_grid_kind kind) {
    luar_grid *grid = luar_check_grid(L, 1, kind);
    int x = (int)luar_check_coordinate(L, 2, kinds[kind].name, "x", grid->width);
    int y = (int)luar_check_coordinate(L, 3, kinds[kind].name, "y", grid->height);
    return (cell){grid, grid_at(grid, kinds[kind].planes, 0, x, y)};
}

static float *word_of(cell at, int plane) { return at.words + (size_t)plane * grid_stride(at.grid); }

static luar_vec3 get_vector(cell at, int plane) {
    return vec3(*word_of(at, plane), *word_of(at, plane + 1), *word_of(at, plane + 2));
}

static void set_vector(cell at, int plane, luar_vec3 value) {
    for (int k = 0; k < 3; k++) *word_of(at, plane + k) = (float)value.axis[k];
}

static int l_get_ray(lua_State *L) {
    cell at = check_cell(L, LUAR_RAYS);
    luar_push_vec3(L, at.grid->has_origins ? vec3_add(at.grid->eye, get_vector(at, LUAR_RAY_ORIGIN))
                                           : at.grid->eye);
    luar_push_vec3(L, get_vector(at, LUAR_RAY_DIRECTION));
    return 2;
}

static void give_origins(luar_grid *rays) {
    for (int y = 0; y < rays->height; y++)
        memset(grid_at(rays, LUAR_RAY_PLANES, LUAR_RAY_ORIGIN, 0, y), 0,
               3 * grid_stride(rays) * sizeof(float));
    rays->has_origins = true;
}

static int l_set_ray(lua_State *L) {
    cell at = check_cell(L, LUAR_RAYS);
    luar_vec3 origin, direction;
    luar_check(L, 4, "rays:set", "the origin", luar_read_vector, &origin);
    luar_check(L, 5, "rays:set", "the direction", luar_read_vector, &direction);
    luar_vec3 offset = vec3_sub(origin, at.grid->eye);
    if (!at.grid->has_origins && vec3_magnitude(offset) > 0) give_origins(at.grid);
    set_vector(at, LUAR_RAY_ORIGIN, offset);
    set_vector(at, LUAR_RAY_DIRECTION, vec3_length(direction) > 0 ? vec3_unit(direction) : vec3_all(0));
    return 0;
}

static int l_get_hit(lua_State *L) {
    cell at = check_cell(L, LUAR_HITS);
    int32_t object = 0;
    memcpy(&object, word_of(at, LUAR_HIT_OBJECT), sizeof object);
    if (object < 0) {
        lua_pushnil(L);
        return 1;
    }
    lua_createtable(L, 0, 4);
    luar_set_number(L, "distance", *word_of(at, LUAR_HIT_DISTANCE));
    luar_set_vector(L, "normal", get_vector(at, LUAR_HIT_NORMAL));
    luar_set_vector(L, "color", get_vector(at, LUAR_HIT_COLOR));
    lua_getiuservalue(L, 1, 1);
    lua_pushinteger(L, (lua_Integer)object + 1);
    lua_call(L, 1, 1);
    lua_setfield(L, -2, "node");
    return 1;
}

static int l_set_color(lua_State *L) {
    cell at = check_cell(L, LUAR_HITS);
    luar_vec3 color;
    luar_check(L, 4, "hits:set_color", "the colour", luar_read_color, &color);
    set_vector(at, LUAR_HIT_COLOR, color);
    return 0;
}

static int l_get_pixel(lua_State *L) {
    uint32_t pixel = 0;
    memcpy(&pixel, check_cell(L, LUAR_BITMAP).words, sizeof pixel);
    lua_pushinteger(L, pixel);
    return 1;
}

static int l_set_pixel(lua_State *L) {
    int is_whole = 0;
    uint32_t pixel = (uint32_t)lua_tointegerx(L, 4, &is_whole);
    if (!is_whole) luar_raise_wrong_value(L, "bitmap:set", "the pixel", "a whole number, 0xAABBGGRR", 4);
    memcpy(check_cell(L, LUAR_BITMAP).words, &pixel, sizeof pixel);
    return 0;
}

static void copy_pixels(const luar_grid *bitmap, void *to) {
    size_t row_size = (size_t)bitmap->width * sizeof(uint32_t);
    for (int y = 0; y < bitmap->height; y++)
        memcpy((char *)to + (size_t)y * row_size, grid_at(bitmap, LUAR_BITMAP_PLANES, 0, 0, y), row_size);
}

static int l_bytes(lua_State *L) {
    const luar_grid *bitmap = luar_check_grid(L, 1, LUAR_BITMAP);
    size_t size = (size_t)bitmap->width * (size_t)bitmap->height * sizeof(uint32_t);
    luaL_Buffer buffer;
    copy_pixels(bitmap, luaL_buffinitsize(L, &buffer, size));
    luaL_pushresultsize(&buffer, size);
    return 1;
}

static int l_image(lua_State *L) {
    const luar_grid *bitmap = luar_check_grid(L, 1, LUAR_BITMAP);
    luar_decoded_image *decoded = luar_new_empty_image(L);
    if (!luar_decoded_image_init(decoded, bitmap->width, bitmap->height)) luar_raise(L, "out of memory");
    copy_pixels(bitmap, decoded->texture.texels.values);
    return 1;
}

void luar_bind_grid(lua_State *L) {
    static const luaL_Reg methods[][6] = {
        [LUAR_RAYS] = {{"size", l_size}, {"get", l_get_ray}, {"set", l_set_ray}},
        [LUAR_HITS] = {{"size", l_size}, {"get", l_get_hit}, {"set_color", l_set_color}},
        [LUAR_BITMAP] = {{"size", l_size},
                         {"get", l_get_pixel},
                         {"set", l_set_pixel},
                         {"bytes", l_bytes},
                         {"image", l_image}},
    };
    for (size_t kind = 0; kind < sizeof kinds / sizeof *kinds; kind++)
        luar_define_class(L, kinds[kind].name, methods[kind],
                          (const luaL_Reg[]){{"__gc", l_free}, {NULL, NULL}});
}
