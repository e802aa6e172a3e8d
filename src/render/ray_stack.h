/* A queue of rays, each with a state. The last in are the first out, which keeps it short however a ray tree
 * branches. */
#ifndef LUAR_RAY_STACK_H
#define LUAR_RAY_STACK_H
#include "trace/trace.h"

/* Begins as all zeros. Every call passes the same size of state. */
typedef struct ray_stack {
    ray *rays;
    void *states;
    int count, capacity;
} ray_stack;

bool ray_stack_grow(ray_stack *stack, size_t state_size) KERNEL(ray_stack_grow);
/* Takes up to a wave off the top, and gives its number of vectors. */
int ray_stack_pop(ray_stack *stack, ray *rays, void *states, size_t state_size) KERNEL(ray_stack_pop);
void ray_stack_free(ray_stack *stack) KERNEL(ray_stack_free);

/* False when memory runs out. */
INLINE bool ray_stack_push(ray_stack *stack, const ray *r, const void *state, size_t state_size,
                           unsigned lanes) {
    if (!lanes) return true;
    if (stack->count + 2 * LANES > stack->capacity && !ray_stack_grow(stack, state_size)) return false;
    lane_move move = plan_append(&stack->count, vmask_of(lanes));
    APPEND_LANES(&move, stack->rays, r);
    append_lanes(&move, stack->states, state_size, state, state_size);
    return true;
}
#endif
