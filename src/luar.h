/* luar, a ray tracer driven by Lua, as a library. Build with `pkg-config --cflags --libs luar`.
 *
 * Units     Space is right-handed with +y up, in the scene's own lengths. Angles are degrees, and times are
 *           seconds. Pixel (0, 0) is at the top left.
 * Owners    Whatever you pass stays yours, and is not needed after the call, but for `user` pointers.
 * Threads   Contexts share nothing, so any number may work at once. Use each from one thread at a time,
 *           except for luar_cancel. Your callbacks run on the thread that made the call.
 * Failure   A function that fails gives false or NULL and, unless `error` is NULL, says why there. The
 *           context stays usable. luar never exits, prints, handles a signal or sets the locale, and never
 *           jumps out of your code. Do not jump or throw out of a callback. */
#ifndef LUAR_H
#define LUAR_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define LUAR_API __attribute__((visibility("default")))

struct lua_State; /* only a program that calls Lua itself needs lua.h */

typedef struct luar_error {
    char message[512]; /* such as "scene.lua:3: luar.sphere: radius must be ..." */
} luar_error;

typedef struct luar_xyz {
    double x, y, z;
} luar_xyz;

LUAR_API const char *luar_version(void); /* such as "1.2.3" */

/* ---- Contexts: a Lua state, one scene, and its latest picture ---- */

typedef struct luar_context luar_context;

/* All zeros is the default. */
typedef struct luar_settings {
    /* Your own Lua 5.4 state, with the standard libraries open, or NULL for a new one. It takes one context
     * at a time, and must be closed after it. */
    struct lua_State *lua;
    size_t memory; /* the most bytes for Lua's heap and the renderer together; 0 for no limit */
    int threads;   /* the most that work at once, the caller among them; 0 for as many as fit */
    /* True makes plain Lua faster, but then luar_cancel stops only renders, and not scripts. */
    bool unwatched_scripts;
    /* Hears of such things as a missing texture. A state of your own keeps its warning function. */
    void (*warning)(void *user, const char *message);
    void *user;
    /* By default a scene reads files and changes nothing. True gives it all of Lua's rights: to write files,
     * run programs and load native code. Scenes in a state of your own are always trusted. */
    bool trusted;
    /* A folder outside which nothing is read, or NULL. It also hides the environment from scenes. It is an
     * error to give one for trusted scenes. */
    const char *read_root;
} luar_settings;

LUAR_API luar_context *luar_open(const luar_settings *settings, luar_error *error); /* NULL for defaults */
LUAR_API void luar_close(luar_context *context); /* NULL is allowed; not from within a callback */

/* Makes one load, step, call or render fail as "cancelled": the one under way, or else the next. It also
 * stops a ray cast that is under way. It is safe from any thread or signal handler until the context is
 * closed. */
LUAR_API void luar_cancel(luar_context *context);
LUAR_API size_t luar_memory_used(const luar_context *context); /* bytes, as the limit counts them */
LUAR_API struct lua_State *luar_lua(const luar_context *context);

/* ---- Scenes ---- */

/* Opens whatever `luar render` does. On failure the scene before stays. */
LUAR_API bool luar_load_file(luar_context *context, const char *path, luar_error *error);
/* Runs Lua that returns a scene or a shape. Messages call it `name`, which may be NULL. */
LUAR_API bool luar_load_string(luar_context *context, const char *source, const char *name,
                               luar_error *error);
/* As `--set name=value` does, for every load from now on. A NULL value takes that back. */
LUAR_API bool luar_set_param(luar_context *context, const char *name, const char *value, luar_error *error);
/* Moves the scene's time on and runs its `update`, which steps its simulations. */
LUAR_API bool luar_step(luar_context *context, double seconds, luar_error *error);

typedef struct luar_view {
    luar_xyz eye, target;
    luar_xyz up; /* zeros for +y */
    double fov;  /* from the bottom of the picture to the top; 0 keeps the camera's own */
} luar_view;

/* Where the camera stands. One that frames the scene by itself needs the picture's width over its height. */
LUAR_API bool luar_get_camera(luar_context *context, double aspect, luar_view *view, luar_error *error);
LUAR_API bool luar_set_camera(luar_context *context, const luar_view *view, luar_error *error);

typedef struct luar_ray_hit {
    bool found; /* the rest is zeros if not */
    int object; /* from 1, in the order of scene:add, as in the object pass */
    double distance;
    luar_xyz position, normal; /* the normal is unit, and points out of the solid */
    int element;               /* which of many spheres, tubes or triangles, from 1; 0 on other shapes */
} luar_ray_hit;

/* The nearest surface along a direction of any length. A miss is no failure. */
LUAR_API bool luar_raycast(luar_context *context, luar_xyz origin, luar_xyz direction, luar_ray_hit *hit,
                           luar_error *error);

typedef struct luar_ray {
    luar_xyz origin, direction;
    double max_distance; /* 0 for no limit */
} luar_ray;

/* The same for many rays, on the vector kernels and every thread. It is fastest when neighbours in the list
 * are neighbours in space, as a scanner's are. After a failure, `hits` holds nothing of use. */
LUAR_API bool luar_raycast_many(luar_context *context, const luar_ray *rays, size_t count, luar_ray_hit *hits,
                                luar_error *error);
/* The rays pass through the listed objects, which are numbered as in luar_ray_hit. */
LUAR_API bool luar_raycast_ignoring(luar_context *context, const luar_ray *rays, size_t count,
                                    const int *objects, size_t object_count, luar_ray_hit *hits,
                                    luar_error *error);
/* As luar_raycast, through a place in the latest picture, in pixels: (0.5, 0.5) is the centre of the first.
 */
LUAR_API bool luar_raycast_pixel(luar_context *context, double x, double y, luar_ray_hit *hit,
                                 luar_error *error);

/* ---- Pictures ---- */

/* The options of scene:render. Any but the size may be 0, false or NULL, which leaves it to the scene. */
typedef struct luar_render_def {
    int width, height;
    const char *mode; /* "path", "whitted" or "flat" */
    const char *pass; /* "picture", "depth", "normal", "albedo", "object" or "element" */
    int samples;      /* for each pixel */
    int depth;        /* how many surfaces along a path are lit */
    uint32_t seed;
    double seconds; /* go on refining for about this long */
    int frame;      /* of an animation, from 1. The scene is stepped to it, and cannot go back */
    double shutter; /* the share of that frame's time over which "path" blurs what moves */
    bool transparent, denoise;
    bool denoise_fast;    /* in place of `denoise`: luar's own filter, which needs no library */
    const char *tone_map; /* "none", "filmic" or "raw"; this and the next are for 8-bit pictures */
    double exposure;      /* stops */
    /* For live pictures: adds `samples` (1 if 0) to those of the last render. It starts afresh by itself
     * when the scene, the camera or an option has changed. Such a picture is opaque and never denoised. */
    bool refine;
    /* Is told the share that is done, 50 times a second at most. Giving false cancels the render. Of this
     * context's functions it may call luar_cancel alone. */
    bool (*progress)(void *user, double done);
    void *user;
} luar_render_def;

LUAR_API luar_render_def luar_render_defaults(void); /* 1280 x 720 */
/* Draws the scene. `rgba` takes width * height * 4 floats: linear, not premultiplied, top row first. It may
 * be NULL, for the functions below. A render that is cancelled fails, but leaves the picture so far. */
LUAR_API bool luar_render(luar_context *context, const luar_render_def *def, float *rgba, luar_error *error);

typedef struct luar_pass_buffer {
    const char *pass; /* any that luar_render_def takes but "picture" */
    float *rgba;      /* as luar_render's */
} luar_pass_buffer;

/* As luar_render, and also fills in passes that line up with the picture, at the same frame. */
LUAR_API bool luar_render_passes(luar_context *context, const luar_render_def *def, float *rgba,
                                 const luar_pass_buffer *passes, size_t count, luar_error *error);
LUAR_API int luar_refined_samples(luar_context *context); /* what `refine` has gathered so far */

/* The latest picture as a screen shows it: bytes of R, G, B and A, in sRGB, with the tone map and exposure.
 * Each of its rows begins `pitch` bytes after the one above. */
LUAR_API bool luar_read_srgb(luar_context *context, void *pixels, size_t pitch, luar_error *error);
/* Writes it whole or not at all, as .png, .jpg, .ppm, .pfm, .hdr or .exr. */
LUAR_API bool luar_save(luar_context *context, const char *path, luar_error *error);

/* ---- Calls between your program and its scripts ---- */

typedef enum luar_type { LUAR_NIL, LUAR_BOOLEAN, LUAR_NUMBER, LUAR_TEXT, LUAR_XYZ } luar_type;

typedef struct luar_value {
    luar_type type; /* says which of the rest holds */
    bool boolean;
    double number;
    const char *text;
    luar_xyz xyz; /* a vector or a colour */
} luar_value;

enum { LUAR_MAX_VALUES = 16 }; /* as the arguments of one call */

/* Arguments last until it returns. The result begins as nil, and its text is copied once it has returned.
 * To raise an error in the script, fill in `error` and give false. It may use the context. */
typedef bool luar_function(void *user, const luar_value *arguments, int count, luar_value *result,
                           luar_error *error);

/* Offers `function` to scripts as the global `name`. */
LUAR_API bool luar_register(luar_context *context, const char *name, luar_function *function, void *user,
                            luar_error *error);
/* Calls a script's global function. `result` may be NULL; its text lasts until the next luar_call. */
LUAR_API bool luar_call(luar_context *context, const char *name, const luar_value *arguments, int count,
                        luar_value *result, luar_error *error);

typedef enum luar_element { LUAR_FLOAT, LUAR_DOUBLE, LUAR_UINT32, LUAR_UINT8 } luar_element;

/* Copies `count` numbers, and offers them to scripts as the global array `name`. Each call makes a new array,
 * so shapes that were made from an earlier one stay as they are until node:update gives them this one. */
LUAR_API bool luar_set_array(luar_context *context, const char *name, luar_element type, const void *data,
                             size_t count, luar_error *error);

/* The module alone, with no context, for luaL_requiref(L, "luar", luaopen_luar, 0). It raises as Lua does. */
LUAR_API int luaopen_luar(struct lua_State *L);

#ifdef __cplusplus
}
#endif
#endif
