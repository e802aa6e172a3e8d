#include "render/ray_stack.h"

#include <string.h>

bool ray_stack_grow(ray_stack *stack, size_t state_size) {
    int capacity = stack->capacity > 0 ? 2 * stack->capacity : 4 * WAVE;
    ray_stack grown = {luar_allocate_sparse((size_t)capacity / LANES * sizeof(ray)),
                       luar_allocate_sparse((size_t)capacity / LANES * state_size), stack->count, capacity};
    bool ok = grown.rays && grown.states;
    if (ok && stack->count > 0) {
        memcpy(grown.rays, stack->rays, (size_t)vectors_for(stack->count) * sizeof(ray));
        memcpy(grown.states, stack->states, (size_t)vectors_for(stack->count) * state_size);
    }
    ray_stack_free(ok ? stack : &grown);
    if (ok) *stack = grown;
    return ok;
}

int ray_stack_pop(ray_stack *stack, ray *rays, void *states, size_t state_size) {
    int all = vectors_for(stack->count), vectors = all < WAVE_VECTORS ? all : WAVE_VECTORS,
        first = all - vectors;
    memcpy(rays, stack->rays + first, (size_t)vectors * sizeof(ray));
    memcpy(states, (char *)stack->states + (size_t)first * state_size, (size_t)vectors * state_size);
    ray *last = &rays[vectors - 1];
    last->t_max = vselect(vfirst(stack->count - (all - 1) * LANES), last->t_max, INACTIVE);
    stack->count = first * LANES;
    return vectors;
}

void ray_stack_free(ray_stack *stack) {
    luar_free(stack->rays);
    luar_free(stack->states);
}
