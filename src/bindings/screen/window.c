/* The window, and SDL's events in the shape that luar.ui.input states. Keys keep SDL's names. */
#include "platform/window.h"
#include "bindings/blame.h"
#include "bindings/screen/canvas.h"

#include <math.h>

#define WINDOW "luar.window"

static luar_window *check_window(lua_State *L) {
    luar_window *window = luaL_checkudata(L, 1, WINDOW);
    if (!window->handle) luar_raise(L, "the window has been closed");
    return window;
}

static luar_window_size measure(lua_State *L, luar_window *window) {
    luar_window_size size;
    luar_error error;
    if (!luar_window_measure(window, &size, &error)) luar_raise(L, "%s", error.message);
    return size;
}

/* Takes a title and a size. Gives the window, or nil and the reason. */
static int l_open(lua_State *L) {
    const char *title = luaL_checkstring(L, 1);
    int width = (int)luaL_checkinteger(L, 2), height = (int)luaL_checkinteger(L, 3);
    luar_error error;
    if (luar_window_open(luar_new_object(L, WINDOW, sizeof(luar_window), 0), title, width, height, &error))
        return 1;
    return luar_push_failure(L, &error);
}

static int l_close(lua_State *L) {
    luar_window_close(luaL_checkudata(L, 1, WINDOW));
    return 0;
}

static int l_measure(lua_State *L) {
    luar_window_size size = measure(L, check_window(L));
    lua_pushinteger(L, size.width);
    lua_pushinteger(L, size.height);
    lua_pushnumber(L, size.scale);
    return 3;
}

static int l_present(lua_State *L) {
    luar_window_present(check_window(L), luar_check_frame(L, 2));
    return 0;
}

static int l_set_title(lua_State *L) {
    luar_window *window = check_window(L);
    window->sdl.SDL_SetWindowTitle(window->handle, luaL_checkstring(L, 2));
    return 0;
}

static int l_set_clipboard(lua_State *L) {
    check_window(L)->sdl.SDL_SetClipboardText(luaL_checkstring(L, 2));
    return 0;
}

static int l_set_fullscreen(lua_State *L) {
    luar_window *window = check_window(L);
    window->sdl.SDL_SetWindowFullscreen(window->handle,
                                        lua_toboolean(L, 2) ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    return 0;
}

static int l_set_relative_mouse(lua_State *L) {
    check_window(L)->sdl.SDL_SetRelativeMouseMode(lua_toboolean(L, 2) ? SDL_TRUE : SDL_FALSE);
    return 0;
}

static void set_pair(lua_State *L, const char *x_name, const char *y_name, double x, double y,
                     double factor) {
    luar_set_number(L, x_name, x * factor);
    luar_set_number(L, y_name, y * factor);
}

/* These three fill in the table on top of the stack, and give its type, or NULL for what apps never see. */
static const char *describe_key(lua_State *L, const luar_sdl *sdl, const SDL_KeyboardEvent *key) {
    luar_set_string(L, "key", sdl->SDL_GetKeyName(key->keysym.sym));
    luar_set_string(L, "scancode", sdl->SDL_GetScancodeName(key->keysym.scancode));
    luar_set_boolean(L, "repeated", key->repeat);
    return key->type == SDL_KEYDOWN ? "keydown" : "keyup";
}

static const char *describe_button(lua_State *L, const SDL_MouseButtonEvent *button, float density) {
    static const char *const names[] = {"left", "middle", "right"};
    if (button->button < SDL_BUTTON_LEFT || button->button > SDL_BUTTON_RIGHT) return NULL;
    luar_set_string(L, "button", names[button->button - SDL_BUTTON_LEFT]);
    set_pair(L, "x", "y", button->x, button->y, density);
    return button->type == SDL_MOUSEBUTTONDOWN ? "press" : "release";
}

static const char *describe(lua_State *L, luar_window *window, const SDL_Event *event) {
    float density = measure(L, window).density;
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP: return describe_key(L, &window->sdl, &event->key);
    case SDL_TEXTINPUT: luar_set_string(L, "text", event->text.text); return "text";
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP: return describe_button(L, &event->button, density);
    case SDL_MOUSEMOTION:
        set_pair(L, "x", "y", event->motion.x, event->motion.y, density);
        set_pair(L, "dx", "dy", event->motion.xrel, event->motion.yrel, density);
        return "move";
    case SDL_MOUSEWHEEL:
        set_pair(L, "dx", "dy", event->wheel.preciseX, event->wheel.preciseY, 1);
        return "wheel";
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_FOCUS_LOST) return "blur";
        return event->window.event == SDL_WINDOWEVENT_EXPOSED ? "expose" : NULL;
    case SDL_QUIT: return "quit";
    default: return NULL;
    }
}

/* Waits at most so many seconds for an event. */
static int l_next_event(lua_State *L) {
    luar_window *window = check_window(L);
    int wait = (int)ceil(1000 * luaL_checknumber(L, 2));
    for (SDL_Event event; luar_window_wait(window, &event, wait); wait = 0) {
        lua_settop(L, 2);
        lua_newtable(L);
        const char *type = describe(L, window, &event);
        if (!type) continue;
        bool is_key = event.type == SDL_KEYDOWN || event.type == SDL_KEYUP;
        unsigned modifiers = is_key ? event.key.keysym.mod : window->sdl.SDL_GetModState();
        luar_set_string(L, "type", type);
        luar_set_boolean(L, "shift", modifiers & KMOD_SHIFT);
        luar_set_boolean(L, "ctrl", modifiers & KMOD_CTRL);
        luar_set_boolean(L, "alt", modifiers & KMOD_ALT);
        return 1;
    }
    return 0;
}

void luar_bind_window(lua_State *L) {
    static const luaL_Reg methods[] = {{"close", l_close},
                                       {"measure", l_measure},
                                       {"present", l_present},
                                       {"next_event", l_next_event},
                                       {"set_title", l_set_title},
                                       {"set_clipboard", l_set_clipboard},
                                       {"set_fullscreen", l_set_fullscreen},
                                       {"set_relative_mouse", l_set_relative_mouse},
                                       {NULL, NULL}};
    luar_define_class(L, WINDOW, methods, (const luaL_Reg[]){{"__gc", l_close}, {NULL, NULL}});
    luar_set_function(L, "open_window", l_open);
}
