/* A queue of rays, each with a state. The last in are the first out, which keeps it short however a ray tree
 * branches. A wave is traced and shaded where it lies, while the rays that come of it are pushed onto a
 * second buffer, so popping copies nothing. */
#ifndef LUAR_RAY_STACK_H
#define LUAR_RAY_STACK_H
#include "render/states.h"
#include "trace/trace.h"

/* Rays, and their states, which are all of one kind. */
typedef struct ray_array {
    ray *rays;
    union {
        void *states;
        path_state *paths;
        crossing_state *crossings;
        photon_state *photons;
    };
} ray_array;

typedef struct ray_buffer {
    ray_array items;
    int count, capacity;
} ray_buffer;

/* Begins as all zeros. Every call passes the same size of state. */
typedef struct ray_stack {
    ray_buffer filling, draining;
} ray_stack;

/* False when memory runs out. */
bool ray_buffer_grow(ray_buffer *buffer, size_t state_size) KERNEL(ray_buffer_grow);
/* Takes up to a wave off the top, and gives its number of vectors. *wave has room for a whole wave of any
 * kind, which is the caller's until the next pop. */
int ray_stack_pop(ray_stack *stack, ray_array *wave, size_t state_size) KERNEL(ray_stack_pop);
void ray_stack_free(ray_stack *stack) KERNEL(ray_stack_free);

INLINE int ray_stack_count(const ray_stack *stack) { return stack->filling.count + stack->draining.count; }

/* Keeps only the first `used_size` bytes of the state. False when memory runs out. */
INLINE bool ray_stack_push(ray_stack *stack, const ray *r, const void *state, size_t state_size,
                           size_t used_size, unsigned lanes) {
    ray_buffer *buffer = &stack->filling;
    if (!lanes) return true;
    if (buffer->count + LANES > buffer->capacity && !ray_buffer_grow(buffer, state_size)) return false;
    lane_move move = plan_append(&buffer->count, vmask_of(lanes));
    ray_array items = buffer->items;
    APPEND_LANES(&move, items.rays, r);
    append_lanes(&move, items.states, state_size, state, used_size);
    return true;
}
#endif
