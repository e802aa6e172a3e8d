#include "host/stdlib/matcher.h"

#include "bindings/interrupt.h"

#include <ctype.h>
#include <string.h>

enum { MAX_DEPTH = 200 }; /* of pending alternatives, as in Lua */

/* What matches one character: a literal, `.`, a class such as `%a`, or a set in brackets. */
typedef struct item {
    const char *start, *end;
} item;

static void count(luar_matcher *m, ptrdiff_t steps) { luar_count_steps(m->L, &m->steps, (size_t)steps); }

static inline item read_item(const luar_matcher *m, const char *start) {
    const char *p = start + 1;
    if (*start == '%' && p++ == m->pattern_end) luaL_error(m->L, "malformed pattern (ends with '%%')");
    if (*start != '[') return (item){start, p};
    p += *p == '^';
    for (const char *first = p; p < m->pattern_end; p += *p == '%' ? 2 : 1)
        if (*p == ']' && p > first) return (item){start, p + 1};
    luaL_error(m->L, "malformed pattern (missing ']')");
    __builtin_unreachable();
}

/* What follows a `%` is a class's letter, in upper case for its complement, or else stands for itself. */
static bool is_in_class(int c, int letter) {
    int found = 0;
    switch (letter | 0x20) {
    case 'a': found = isalpha(c); break;
    case 'c': found = iscntrl(c); break;
    case 'd': found = isdigit(c); break;
    case 'g': found = isgraph(c); break;
    case 'l': found = islower(c); break;
    case 'p': found = ispunct(c); break;
    case 's': found = isspace(c); break;
    case 'u': found = isupper(c); break;
    case 'w': found = isalnum(c); break;
    case 'x': found = isxdigit(c); break;
    case 'z': found = c == 0; break;
    default: return c == letter;
    }
    return (found != 0) == (letter >= 'a');
}

static bool is_in_set(int c, item set) {
    const unsigned char *p = (const unsigned char *)set.start + 1, *end = (const unsigned char *)set.end - 1;
    bool negated = *p == '^', found = false;
    for (p += negated; p < end && !found;) {
        bool is_class = *p == '%', is_range = !is_class && p + 2 < end && p[1] == '-';
        found = is_class ? is_in_class(c, p[1]) : p[0] <= c && c <= p[is_range ? 2 : 0];
        p += is_class ? 2 : is_range ? 3 : 1;
    }
    return found != negated;
}

static inline bool accepts(luar_matcher *m, item one, const char *at) {
    count(m, one.end - one.start);
    if (at == m->text_end) return false;
    if (*one.start == '%') return is_in_class((unsigned char)*at, (unsigned char)one.start[1]);
    return *one.start == '[' ? is_in_set((unsigned char)*at, one) : *one.start == '.' || *one.start == *at;
}

/* The functions below take a place in the text and one in the pattern, and give a place in the text, or NULL
 * where there is no match. */
static const char *match_rest(luar_matcher *m, const char *at, const char *p, int depth);

static const char *open_capture(luar_matcher *m, const char *at, const char *p, int depth) {
    if (m->capture_count == LUAR_MAX_CAPTURES) luaL_error(m->L, "too many captures");
    bool is_position = p[1] == ')';
    m->captures[m->capture_count++] = (luar_capture){at, is_position ? at : NULL, is_position};
    const char *end = match_rest(m, at, p + 1 + is_position, depth + 1);
    if (!end) m->capture_count--;
    return end;
}

static const char *close_capture(luar_matcher *m, const char *at, const char *p, int depth) {
    for (int i = m->capture_count - 1; i >= 0; i--) {
        if (m->captures[i].end) continue;
        m->captures[i].end = at;
        const char *end = match_rest(m, at, p + 1, depth + 1);
        if (!end) m->captures[i].end = NULL;
        return end;
    }
    return luaL_error(m->L, "invalid pattern capture"), NULL;
}

static const char *skip_balanced(luar_matcher *m, const char *at, const char *pair) {
    if (pair + 2 > m->pattern_end) luaL_error(m->L, "malformed pattern (missing arguments to '%%b')");
    if (at == m->text_end || *at != pair[0]) return NULL;
    size_t open = 1;
    for (at++; at < m->text_end && open > 0; at++) {
        open = *at == pair[1] ? open - 1 : open + (*at == pair[0]);
        count(m, 1);
    }
    return open == 0 ? at : NULL;
}

static const char *skip_captured(luar_matcher *m, const char *at, int number) {
    if (number < 1 || number > m->capture_count || !m->captures[number - 1].end)
        return luaL_error(m->L, "invalid capture index %%%d", number), NULL;
    const luar_capture *capture = &m->captures[number - 1];
    ptrdiff_t length = capture->end - capture->start;
    if (capture->is_position || length > m->text_end - at) return NULL;
    count(m, 1 + length);
    return memcmp(at, capture->start, (size_t)length) == 0 ? at + length : NULL;
}

/* For %b, %f and %1 to %9, which never backtrack. Moves `*p` past it. */
static const char *match_escape(luar_matcher *m, const char *at, const char **p) {
    const char *letter = *p + 1;
    if (*letter == 'b') return *p += 4, skip_balanced(m, at, letter + 1);
    if (*letter != 'f') return *p += 2, skip_captured(m, at, *letter - '0');
    if (letter[1] != '[') luaL_error(m->L, "missing '[' after '%%f' in pattern");
    item set = read_item(m, letter + 1);
    *p = set.end;
    count(m, set.end - set.start);
    return !is_in_set(at > m->text ? (unsigned char)at[-1] : 0, set) && is_in_set((unsigned char)*at, set)
               ? at
               : NULL;
}

/* The item is known to match once, and a `*`, `+`, `-` or `?` follows it. */
static const char *match_repeated(luar_matcher *m, const char *at, item one, int depth) {
    const char *rest = one.end + 1, *end = NULL;
    if (*one.end == '-') {
        while (!(end = match_rest(m, at, rest, depth + 1)) && accepts(m, one, at)) at++;
        return end;
    }
    ptrdiff_t least = *one.end == '+', most = 1;
    while (*one.end != '?' && accepts(m, one, at + most)) most++;
    for (; !end && most >= least; most--) end = match_rest(m, at + most, rest, depth + 1);
    return end;
}

static const char *match_rest(luar_matcher *m, const char *at, const char *p, int depth) {
    if (depth >= MAX_DEPTH) luaL_error(m->L, "pattern too complex");
    count(m, 1);
    while (at && p < m->pattern_end) {
        if (*p == '(') return open_capture(m, at, p, depth);
        if (*p == ')') return close_capture(m, at, p, depth);
        if (*p == '$' && p + 1 == m->pattern_end) return at == m->text_end ? at : NULL;
        if (*p == '%' && (p[1] == 'b' || p[1] == 'f' || (p[1] >= '0' && p[1] <= '9'))) {
            at = match_escape(m, at, &p);
            continue;
        }
        item one = read_item(m, p);
        bool is_optional = *one.end == '*' || *one.end == '-' || *one.end == '?';
        bool matches = accepts(m, one, at);
        if (matches && (is_optional || *one.end == '+')) return match_repeated(m, at, one, depth);
        if (!is_optional) at = matches ? at + 1 : NULL;
        p = one.end + is_optional;
    }
    return at;
}

const char *luar_match_at(luar_matcher *matcher, const char *at) {
    matcher->capture_count = 0;
    return match_rest(matcher, at, matcher->pattern, 0);
}
