/* Stands in for malloc, through the linker's --wrap, in luar and in Lua. At each allocation the process
 * forks: the child is refused and deals with that, and the parent is served and goes on. So a run is not
 * repeated up to each allocation. It is for one thread. */
#ifndef FAILING_HEAP_H
#define FAILING_HEAP_H
#include <stdbool.h>

typedef struct failing_heap {
    bool armed;
    long lua_stride;            /* one in so many of Lua's allocations is tried, and all of the core's */
    long lua_count, core_count; /* asked for while armed */
    long tried, faults;         /* children, and those that did not exit with 0 */
    long live_blocks;

    /* In a child. */
    bool is_child, refused_core;
    bool keeps_refusing; /* until this is cleared; half of the children are so */

    /* A fork cannot copy a pipe or a file being written. The core's allocations while one is open are noted,
     * for a run of their own that has `sole_refusal` set. */
    long put_off[256], put_off_count;
    long sole_refusal;
} failing_heap;

extern failing_heap heap;

/* A pipe or a file open for writing would be taken for one of luar's own. */
void close_inherited_descriptors(void);
int open_descriptors(void);
bool child_succeeds(int child);
#endif
