#include "failing_heap.h"

#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { FIRST_DESCRIPTOR = 3, DESCRIPTORS = 12, PATIENCE_SECONDS = 60 };

#define WRAP(type, name, parameters)                                                                         \
    type real_##name parameters __asm__("__real_" #name);                                                    \
    type wrapped_##name parameters __asm__("__wrap_" #name)
WRAP(void *, malloc, (size_t size));
WRAP(void *, realloc, (void *block, size_t size));
WRAP(int, posix_memalign, (void **block, size_t alignment, size_t size));
WRAP(void, free, (void *block));
WRAP(pid_t, fork, (void));

failing_heap heap;

int open_descriptors(void) {
    int count = 0;
    for (int i = FIRST_DESCRIPTOR; i < DESCRIPTORS; i++) count += fcntl(i, F_GETFD) >= 0;
    return count;
}

void close_inherited_descriptors(void) {
    for (int i = FIRST_DESCRIPTOR; i < DESCRIPTORS; i++) close(i);
}

bool child_succeeds(int child) {
    int status = 0;
    if (child < 0 || waitpid(child, &status, 0) != child) return false;
    if (WIFSIGNALED(status)) (void)fprintf(stderr, "killed by signal %d\n", WTERMSIG(status));
    return status == 0;
}

/* Notes where each open file stands, since a child that reads on moves it for the parent too. */
static bool note_files(off_t *places) {
    for (int i = FIRST_DESCRIPTOR; i < DESCRIPTORS; i++) {
        int flags = fcntl(i, F_GETFL);
        places[i] = flags < 0 ? -1 : lseek(i, 0, SEEK_CUR);
        if (flags >= 0 && (places[i] < 0 || (flags & O_ACCMODE) != O_RDONLY)) return false;
    }
    return true;
}

static bool become_child(bool is_core) {
    heap.armed = false;
    heap.is_child = true;
    heap.refused_core = is_core;
    alarm(PATIENCE_SECONDS);
    return true;
}

static bool fork_and_refuse(bool is_core, const off_t *places) {
    pid_t child = real_fork();
    if (child == 0) return become_child(is_core);
    heap.tried++;
    if (!child_succeeds(child)) {
        heap.faults++;
        (void)fprintf(stderr, "  on refusing %s allocation %ld\n", is_core ? "the core's" : "Lua's",
                      is_core ? heap.core_count : heap.lua_count);
    }
    for (int i = FIRST_DESCRIPTOR; i < DESCRIPTORS; i++)
        if (places[i] >= 0) lseek(i, places[i], SEEK_SET);
    return false;
}

static bool refuses_core(void) {
    if (!heap.armed) return heap.keeps_refusing;
    heap.core_count++;
    if (heap.sole_refusal > 0) return heap.core_count == heap.sole_refusal && become_child(true);
    off_t places[DESCRIPTORS];
    if (!note_files(places)) {
        if (heap.put_off_count == sizeof heap.put_off / sizeof *heap.put_off) abort();
        heap.put_off[heap.put_off_count++] = heap.core_count;
        return false;
    }
    if (fork_and_refuse(true, places)) return true;
    return heap.keeps_refusing = fork_and_refuse(true, places);
}

/* Lua collects and asks again before it gives up, so it is refused twice. */
static bool refuses_lua(void) {
    static bool is_retry;
    if (is_retry) return is_retry = false, true;
    if (!heap.armed) return heap.keeps_refusing;
    off_t places[DESCRIPTORS];
    if (++heap.lua_count % heap.lua_stride != 0 || heap.sole_refusal > 0) return false;
    if (!note_files(places)) abort();
    if (!fork_and_refuse(false, places)) return false;
    heap.keeps_refusing = heap.lua_count / heap.lua_stride % 2 == 0;
    return is_retry = true;
}

void *wrapped_realloc(void *block, size_t size) {
    void *moved = refuses_lua() ? NULL : real_realloc(block, size);
    heap.live_blocks += moved && !block;
    return moved;
}

void *wrapped_malloc(size_t size) {
    void *block = refuses_core() ? NULL : real_malloc(size);
    heap.live_blocks += block != NULL;
    return block;
}

int wrapped_posix_memalign(void **block, size_t alignment, size_t size) {
    int failure = refuses_core() ? 1 : real_posix_memalign(block, alignment, size);
    heap.live_blocks += failure == 0;
    return failure;
}

void wrapped_free(void *block) {
    heap.live_blocks -= block != NULL;
    real_free(block);
}

/* What Assimp does in a process of its own is left alone. */
pid_t wrapped_fork(void) {
    pid_t child = real_fork();
    if (child == 0) heap.armed = heap.keeps_refusing = false;
    return child;
}
