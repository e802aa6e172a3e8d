#include "platform/kitty_graphics.h"

#include "base/memory.h"
#include "os/os.h"
#include "platform/tty.h"

#include <errno.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { CHUNK_BYTES = 3072, LONGEST_HEADER = 160, TIMEOUT_MILLISECONDS = 200 };

static size_t size_of(const luar_frame *frame) { return 4 * (size_t)frame->width * (size_t)frame->height; }

static void send(const luar_frame *frame, const char *keys, const char *medium, const uint8_t *bytes,
                 size_t count) {
    char text[LONGEST_HEADER + CHUNK_BYTES / 3 * 4 + 2];
    for (size_t sent = 0; sent < count; sent += CHUNK_BYTES) {
        int more = count - sent > CHUNK_BYTES;
        char *at = text;
        if (sent == 0)
            at += snprintf(at, LONGEST_HEADER, "\x1b_G%.80s,f=32,s=%d,v=%d,%s,m=%d;", keys, frame->width,
                           frame->height, medium, more);
        else
            at += snprintf(at, LONGEST_HEADER, "\x1b_Gm=%d;", more);
        at = luar_put_base64(at, bytes + sent, more ? CHUNK_BYTES : count - sent);
        *at++ = '\x1b', *at++ = '\\';
        luar_tty_write(text, (size_t)(at - text));
    }
}

/* The terminal removes the object once it is read, so waiting for that keeps us a frame ahead at most. */
static int create_shared(const char *name) {
    for (int waited = 0;; waited++) {
        if (waited == TIMEOUT_MILLISECONDS) shm_unlink(name);
        int object = shm_open(name, O_RDWR | O_CREAT | O_EXCL, 0600);
        if (object >= 0 || errno != EEXIST || waited == TIMEOUT_MILLISECONDS) return object;
        usleep(1000);
    }
}

bool luar_kitty_share(const luar_frame *frame, const char *keys) {
    const char *name = luar_tty_shared_name();
    int object = create_shared(name);
    if (object < 0) return false;
    bool written = luar_os_fill_shared_memory(object, frame->rgba, size_of(frame));
    close(object);
    if (written) send(frame, keys, "t=s", (const uint8_t *)name, strlen(name));
    return written;
}

bool luar_kitty_stream(const luar_frame *frame, const char *keys) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
    size_t room = libdeflate_zlib_compress_bound(NULL, size_of(frame));
    uint8_t *packed = luar_allocate(room, 1);
    bool ok = compressor && packed;
    if (ok)
        send(frame, keys, "o=z", packed,
             libdeflate_zlib_compress(compressor, frame->rgba, size_of(frame), packed, room));
    luar_free(packed);
    libdeflate_free_compressor(compressor);
    return ok;
}
