/* Matches Lua's patterns (section 6.4.1 of its manual) by backtracking, and runs the hook as it goes. */
#ifndef LUAR_MATCHER_H
#define LUAR_MATCHER_H
#include <lua.h>
#include <stdbool.h>
#include <stddef.h>

enum { LUAR_MAX_CAPTURES = 32 };

typedef struct luar_capture {
    const char *start, *end; /* the end is NULL until it is closed */
    bool is_position;
} luar_capture;

/* Both strings are Lua's, and so have a zero after their end. */
typedef struct luar_matcher {
    lua_State *L;
    const char *text, *text_end, *pattern, *pattern_end;
    size_t steps;
    int capture_count;
    luar_capture captures[LUAR_MAX_CAPTURES];
} luar_matcher;

/* The end of the match that begins exactly at `at`, or NULL. Raises for a malformed pattern. */
const char *luar_match_at(luar_matcher *matcher, const char *at);
#endif
