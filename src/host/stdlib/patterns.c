/* string.find, match, gmatch and gsub. */
#include "host/stdlib/stoppable.h"

#include "bindings/interrupt.h"
#include "host/stdlib/matcher.h"

#include <string.h>

enum { TEXT = 1, PATTERN, REPLACEMENT }; /* arguments */

/* The captures are left as they are, since clearing them would take as long as a short match. */
static void start_matcher(lua_State *L, luar_matcher *m) {
    size_t text_length = 0, pattern_length = 0;
    m->text = luaL_checklstring(L, TEXT, &text_length);
    m->pattern = luaL_checklstring(L, PATTERN, &pattern_length);
    m->text_end = m->text + text_length;
    m->pattern_end = m->pattern + pattern_length;
    m->L = L;
    m->steps = 0;
    m->capture_count = 0;
}

static bool take_anchor(luar_matcher *m) {
    bool is_anchored = *m->pattern == '^';
    m->pattern += is_anchored;
    return is_anchored;
}

/* Where the third argument says to begin. Past the text's end, it is one past. */
static const char *check_start(const luar_matcher *m) {
    lua_Integer position = luaL_optinteger(m->L, 3, 1), length = m->text_end - m->text;
    if (position > 0) return m->text + (position - 1 > length ? length + 1 : position - 1);
    return position == 0 || position < -length ? m->text : m->text_end + position;
}

/* Counting from 0. A pattern with no captures has the whole match as its first. */
static void push_capture(const luar_matcher *m, int index, const char *start, const char *end) {
    luar_capture capture = index < m->capture_count ? m->captures[index] : (luar_capture){start, end, false};
    if (index > 0 && index >= m->capture_count) luaL_error(m->L, "invalid capture index %%%d", index + 1);
    if (!capture.end) luaL_error(m->L, "unfinished capture");
    if (capture.is_position)
        lua_pushinteger(m->L, capture.start - m->text + 1);
    else
        lua_pushlstring(m->L, capture.start, (size_t)(capture.end - capture.start));
}

static int push_captures(const luar_matcher *m, const char *start, const char *end) {
    int count = m->capture_count > 0 ? m->capture_count : 1;
    luaL_checkstack(m->L, count, "too many captures");
    for (int i = 0; i < count; i++) push_capture(m, i, start, end);
    return count;
}

/* Moves `*start` on to the first match, and gives its end, or NULL. */
static const char *search(luar_matcher *m, const char **start) {
    bool is_anchored = take_anchor(m);
    for (; *start <= m->text_end; ++*start) {
        const char *end = luar_match_at(m, *start);
        if (end || is_anchored) return end;
    }
    return NULL;
}

/* The same for plain text, in linear time. */
static const char *search_plain(const luar_matcher *m, const char **start) {
    size_t length = (size_t)(m->pattern_end - m->pattern);
    *start =
        *start <= m->text_end ? memmem(*start, (size_t)(m->text_end - *start), m->pattern, length) : NULL;
    return *start ? *start + length : NULL;
}

static bool is_plain(const luar_matcher *m) {
    for (const char *p = m->pattern; p < m->pattern_end; p += strlen(p) + 1)
        if (strpbrk(p, "%.[(*+-?^$")) return false;
    return true;
}

static int l_find(lua_State *L) {
    luar_matcher m;
    start_matcher(L, &m);
    const char *start = check_start(&m);
    const char *end = lua_toboolean(L, 4) || is_plain(&m) ? search_plain(&m, &start) : search(&m, &start);
    if (!end) return luaL_pushfail(L), 1;
    lua_pushinteger(L, start - m.text + 1);
    lua_pushinteger(L, end - m.text);
    return 2 + (m.capture_count > 0 ? push_captures(&m, start, end) : 0);
}

static int l_match(lua_State *L) {
    luar_matcher m;
    start_matcher(L, &m);
    const char *start = check_start(&m), *end = search(&m, &start);
    return end ? push_captures(&m, start, end) : (luaL_pushfail(L), 1);
}

typedef struct iteration {
    luar_matcher matcher;
    const char *next, *last_end; /* an empty match where the last one ended does not count */
} iteration;

/* Its upvalues are the text, the pattern and the iteration. */
static int next_match(lua_State *L) {
    iteration *state = lua_touserdata(L, lua_upvalueindex(3));
    state->matcher.L = L;
    for (const char *start = state->next; start <= state->matcher.text_end; start++) {
        const char *end = luar_match_at(&state->matcher, start);
        if (!end || end == state->last_end) continue;
        state->next = state->last_end = end;
        return push_captures(&state->matcher, start, end);
    }
    return 0;
}

static int l_gmatch(lua_State *L) {
    luaL_checkstring(L, TEXT);
    luaL_checkstring(L, PATTERN);
    lua_settop(L, 3);
    iteration *state = lua_newuserdatauv(L, sizeof *state, 0);
    start_matcher(L, &state->matcher);
    state->next = check_start(&state->matcher);
    state->last_end = NULL;
    lua_remove(L, 3);
    lua_pushcclosure(L, next_match, 3);
    return 1;
}

/* Adds the replacement string, with its %0 to %9 and %% filled in. */
static void add_template(luar_matcher *m, luaL_Buffer *out, const char *start, const char *end) {
    size_t length = 0;
    const char *p = lua_tolstring(m->L, REPLACEMENT, &length), *template_end = p + length;
    for (const char *escape; (escape = memchr(p, '%', (size_t)(template_end - p))); p = escape + 2) {
        luaL_addlstring(out, p, (size_t)(escape - p));
        if (escape[1] == '%') {
            luaL_addchar(out, '%');
        } else if (escape[1] == '0') {
            luaL_addlstring(out, start, (size_t)(end - start));
        } else if (escape[1] >= '1' && escape[1] <= '9') {
            push_capture(m, escape[1] - '1', start, end);
            luaL_addvalue(out);
        } else {
            luaL_error(m->L, "invalid use of '%%' in replacement string");
        }
        luar_count_steps(m->L, &m->steps, (size_t)(end - start));
    }
    luaL_addlstring(out, p, (size_t)(template_end - p));
    luar_count_steps(m->L, &m->steps, length);
}

static void add_replacement(luar_matcher *m, luaL_Buffer *out, const char *start, const char *end) {
    lua_State *L = m->L;
    if (lua_isstring(L, REPLACEMENT)) {
        add_template(m, out, start, end);
        return;
    }
    if (lua_istable(L, REPLACEMENT)) {
        push_capture(m, 0, start, end);
        lua_gettable(L, REPLACEMENT);
    } else {
        lua_pushvalue(L, REPLACEMENT);
        lua_call(L, push_captures(m, start, end), 1);
    }
    if (!lua_toboolean(L, -1)) {
        lua_pop(L, 1);
        lua_pushlstring(L, start, (size_t)(end - start));
    }
    if (!lua_isstring(L, -1)) luaL_error(L, "invalid replacement value (a %s)", luaL_typename(L, -1));
    size_t length = lua_rawlen(L, -1);
    luaL_addvalue(out);
    luar_count_steps(L, &m->steps, length);
}

static int l_gsub(lua_State *L) {
    luar_matcher m;
    start_matcher(L, &m);
    lua_Integer most = luaL_optinteger(L, 4, LUA_MAXINTEGER), count = 0;
    luaL_argexpected(
        L, lua_isstring(L, REPLACEMENT) || lua_istable(L, REPLACEMENT) || lua_isfunction(L, REPLACEMENT),
        REPLACEMENT, "string/function/table");
    const char *last_start = take_anchor(&m) ? m.text : m.text_end, *copied = m.text;
    luaL_Buffer out;
    luaL_buffinit(L, &out);
    for (const char *start = m.text; start <= last_start && count < most;) {
        const char *end = luar_match_at(&m, start);
        if (!end || (count > 0 && end == copied)) {
            start++;
            continue;
        }
        luaL_addlstring(&out, copied, (size_t)(start - copied));
        add_replacement(&m, &out, start, end);
        start = copied = end;
        count++;
    }
    if (count > 0) {
        luaL_addlstring(&out, copied, (size_t)(m.text_end - copied));
        luaL_pushresult(&out);
    } else {
        lua_pushvalue(L, TEXT);
    }
    lua_pushinteger(L, count);
    return 2;
}

void luar_replace_pattern_functions(lua_State *L) {
    static const luaL_Reg functions[] = {
        {"find", l_find}, {"match", l_match}, {"gmatch", l_gmatch}, {"gsub", l_gsub}, {NULL, NULL}};
    luaL_setfuncs(L, functions, 0);
}
