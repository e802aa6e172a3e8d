#include "host/shortage.h"

#include "bindings/watchdog.h"

#include <stdio.h>
#include <string.h>

enum { LARGEST_STACK = 17 * LUAI_MAXSTACK }; /* bytes */

/* Neither allocates nor touches the stack, unlike luar_push_users_line. */
static void note_line(luar_shortage *shortage, lua_State *L) {
    static const char library[] = "[luar]";
    lua_Debug frame;
    for (int level = 0; lua_getstack(L, level, &frame); level++) {
        lua_getinfo(L, "Sl", &frame);
        if (frame.currentline <= 0 || strncmp(frame.short_src, library, sizeof library - 1) == 0) continue;
        (void)snprintf(shortage->message, sizeof shortage->message, "%s:%d: out of memory", frame.short_src,
                       frame.currentline);
        return;
    }
}

static void *resize_and_watch(void *context, void *block, size_t old_size, size_t size) {
    luar_shortage *shortage = context;
    void *moved = shortage->resize(shortage->heap, block, old_size, size);
    if (moved || size == 0) return moved;
    /* Frames cannot be read while their stack is being moved. */
    if (!block || size > LARGEST_STACK) note_line(shortage, luar_running ? luar_running : shortage->L);
    return NULL;
}

void luar_watch_for_shortage(luar_shortage *shortage, lua_State *L) {
    *shortage = (luar_shortage){.L = L};
    shortage->resize = lua_getallocf(L, &shortage->heap);
    lua_setallocf(L, resize_and_watch, shortage);
}

const char *luar_explain_shortage(luar_shortage *shortage, const luar_quota *quota, const char *message) {
    if (strcmp(message, "not enough memory") == 0)
        message = shortage->message[0] ? shortage->message : "out of memory";
    if (!quota || !quota->refused || !strstr(message, "memory")) return message;
    (void)snprintf(shortage->explanation, sizeof shortage->explanation, "%s (the limit is %zu MiB)", message,
                   quota->max_bytes >> 20);
    return shortage->explanation;
}
