/* The Lua module luar.core. Each topic is a file that adds its functions to the table on top of the stack. */
#ifndef LUAR_CORE_H
#define LUAR_CORE_H
#include "base/error.h"

#include <lauxlib.h>
#include <lua.h>

#define LUAR_TOPICS(TOPIC)                                                                                   \
    TOPIC(blame)                                                                                             \
    TOPIC(spelling)                                                                                          \
    TOPIC(values)                                                                                            \
    TOPIC(vector)                                                                                            \
    TOPIC(array)                                                                                             \
    TOPIC(system)                                                                                            \
    TOPIC(process)                                                                                           \
    TOPIC(watchdog)                                                                                          \
    TOPIC(interrupt)                                                                                         \
    TOPIC(rights)                                                                                            \
    TOPIC(transform)                                                                                         \
    TOPIC(material)                                                                                          \
    TOPIC(light)                                                                                             \
    TOPIC(shape)                                                                                             \
    TOPIC(measure)                                                                                           \
    TOPIC(describe)                                                                                          \
    TOPIC(origins)                                                                                           \
    TOPIC(distance)                                                                                          \
    TOPIC(blend)                                                                                             \
    TOPIC(primitives)                                                                                        \
    TOPIC(bulk)                                                                                              \
    TOPIC(tubes)                                                                                             \
    TOPIC(heightfield)                                                                                       \
    TOPIC(isosurface)                                                                                        \
    TOPIC(outline)                                                                                           \
    TOPIC(solid_mesh)                                                                                        \
    TOPIC(update)                                                                                            \
    TOPIC(world)                                                                                             \
    TOPIC(motion)                                                                                            \
    TOPIC(paths)                                                                                             \
    TOPIC(disk)                                                                                              \
    TOPIC(reading)                                                                                           \
    TOPIC(ini)                                                                                               \
    TOPIC(nff)                                                                                               \
    TOPIC(model)                                                                                             \
    TOPIC(obj)                                                                                               \
    TOPIC(3mf)                                                                                               \
    TOPIC(vox)                                                                                               \
    TOPIC(ply_stl)                                                                                           \
    TOPIC(points)                                                                                            \
    TOPIC(npy)                                                                                               \
    TOPIC(import)                                                                                            \
    TOPIC(json)                                                                                              \
    TOPIC(codecs)                                                                                            \
    TOPIC(gltf)                                                                                              \
    TOPIC(encoder)                                                                                           \
    TOPIC(shard)                                                                                             \
    TOPIC(image)                                                                                             \
    TOPIC(texture)                                                                                           \
    TOPIC(daylight)                                                                                          \
    TOPIC(comparison)                                                                                        \
    TOPIC(contour)                                                                                           \
    TOPIC(stamp)                                                                                             \
    TOPIC(bloom)                                                                                             \
    TOPIC(denoise)                                                                                           \
    TOPIC(grid)                                                                                              \
    TOPIC(cast)                                                                                              \
    TOPIC(learning)                                                                                          \
    TOPIC(render)                                                                                            \
    TOPIC(program)                                                                                           \
    TOPIC(dependencies)                                                                                      \
    TOPIC(arrays)                                                                                            \
    TOPIC(noise)                                                                                             \
    TOPIC(voxel_grid)                                                                                        \
    TOPIC(canvas)                                                                                            \
    TOPIC(drawing)                                                                                           \
    TOPIC(blit)                                                                                              \
    TOPIC(upscaler)                                                                                          \
    TOPIC(window)                                                                                            \
    TOPIC(tty)                                                                                               \
    TOPIC(speaker)                                                                                           \
    TOPIC(water)                                                                                             \
    TOPIC(fluid)                                                                                             \
    TOPIC(collider)

#define LUAR_DECLARE_TOPIC(name) void luar_bind_##name(lua_State *L);
LUAR_TOPICS(LUAR_DECLARE_TOPIC)

__attribute__((visibility("default"))) int luaopen_luar_core(lua_State *L);

/* Makes the metatable `name`, hidden from scripts. Either list may be NULL. */
void luar_define_class(lua_State *L, const char *name, const luaL_Reg *methods, const luaL_Reg *metamethods);
/* Puts an empty table with that __mode in the registry. */
void luar_define_weak_table(lua_State *L, const char *name, const char *mode);
/* Pushes a zeroed userdata of that class, with user values in which to anchor what it points to. */
void *luar_new_object(lua_State *L, const char *class_name, size_t size, int anchor_count);
/* Small blocks from Lua's allocator, which suits them. The collector neither counts nor visits these. */
void *luar_take_block(lua_State *L, size_t size); /* NULL when memory runs out */
void luar_return_block(lua_State *L, const void *block, size_t size);
/* Set a field of the table on top of the stack. */
void luar_set_number(lua_State *L, const char *name, lua_Number value);
void luar_set_integer(lua_State *L, const char *name, lua_Integer value);
void luar_set_boolean(lua_State *L, const char *name, bool value);
void luar_set_string(lua_State *L, const char *name, const char *value);
void luar_set_function(lua_State *L, const char *name, lua_CFunction value);
/* Pushes nil and the message, for a binding to return. */
int luar_push_failure(lua_State *L, const luar_error *error);
/* Collects garbage if the core's memory has grown enough, with the `bytes` that it is about to take.
 * luar_new_object does so too, so this is only for making room before a large allocation. */
void luar_count_memory(lua_State *L, size_t bytes);
/* The same, for what replaces something of that size again and again. If collecting is cheap beside that, it
 * is done every time, so that memory stays level and is used again while it is still in the cache. */
void luar_collect_replaced(lua_State *L, size_t bytes);
/* Allocates a block that an object will own, and tells the collector of it. */
void *luar_allocate_or_raise(lua_State *L, size_t count, size_t size);
#endif
