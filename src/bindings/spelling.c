#include "bindings/spelling.h"
#include "bindings/core.h"

#include <ctype.h>
#include <string.h>

enum { LONGEST_NAME = 40 };

static size_t least(size_t a, size_t b) { return a < b ? a : b; }

/* The insertions, deletions, changes and swaps of neighbours that turn one name into the other. */
static size_t edit_distance(const char *a, const char *b) {
    size_t a_length = strnlen(a, LONGEST_NAME), b_length = strnlen(b, LONGEST_NAME);
    size_t edits[LONGEST_NAME + 1][LONGEST_NAME + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            edits[i][j] = i + j;
            if (i == 0 || j == 0) continue;
            size_t change = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            edits[i][j] = least(least(edits[i - 1][j], edits[i][j - 1]) + 1, edits[i - 1][j - 1] + change);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                edits[i][j] = least(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    return edits[a_length][b_length];
}

const char *luar_nearest_name(const char *word, const char *const *names) {
    const char *nearest = NULL;
    size_t fewest = strlen(word) / 3 + 2;
    for (const char *const *name = names; *name; name++) {
        size_t edits = edit_distance(word, *name);
        if (edits >= fewest) continue;
        nearest = *name;
        fewest = edits;
    }
    return nearest;
}

static int l_nearest_name(lua_State *L) {
    int count = lua_gettop(L) - 1;
    const char *word = luaL_checkstring(L, 1);
    const char **names = (const char **)lua_newuserdatauv(L, ((size_t)count + 1) * sizeof *names, 0);
    for (int i = 0; i <= count; i++) names[i] = i < count ? luaL_checkstring(L, i + 2) : NULL;
    lua_pushstring(L, luar_nearest_name(word, names));
    return 1;
}

static int l_edit_distance(lua_State *L) {
    lua_pushinteger(L, (lua_Integer)edit_distance(luaL_checkstring(L, 1), luaL_checkstring(L, 2)));
    return 1;
}

void luar_bind_spelling(lua_State *L) {
    luar_set_function(L, "nearest_name", l_nearest_name);
    luar_set_function(L, "edit_distance", l_edit_distance);
}
