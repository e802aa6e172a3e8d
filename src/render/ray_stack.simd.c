#include "render/ray_stack.h"

#include <string.h>

static void free_items(const ray_array *items) {
    luar_free(items->rays);
    luar_free(items->states);
}

bool ray_buffer_grow(ray_buffer *buffer, size_t state_size) {
    int capacity = buffer->capacity > 0 ? 2 * buffer->capacity : 4 * WAVE;
    ray_array grown = {luar_allocate_sparse((size_t)capacity / LANES * sizeof(ray)),
                       {luar_allocate_sparse((size_t)capacity / LANES * sizeof(path_state))}};
    bool ok = grown.rays && grown.states;
    if (ok && buffer->count > 0) {
        memcpy(grown.rays, buffer->items.rays, (size_t)vectors_for(buffer->count) * sizeof(ray));
        memcpy(grown.states, buffer->items.states, (size_t)vectors_for(buffer->count) * state_size);
    }
    free_items(ok ? &buffer->items : &grown);
    if (ok) *buffer = (ray_buffer){grown, buffer->count, capacity};
    return ok;
}

int ray_stack_pop(ray_stack *stack, ray_array *wave, size_t state_size) {
    ray_stack swapped = {.filling = stack->draining, .draining = stack->filling};
    if (stack->filling.count > 0) *stack = swapped;
    ray_buffer *buffer = &stack->draining;
    int all = vectors_for(buffer->count), vectors = all < WAVE_VECTORS ? all : WAVE_VECTORS,
        first = all - vectors;
    *wave =
        (ray_array){buffer->items.rays + first, {(char *)buffer->items.states + (size_t)first * state_size}};
    ray *last = &wave->rays[vectors - 1];
    last->t_max = vselect(vfirst(buffer->count - (all - 1) * LANES), last->t_max, INACTIVE);
    buffer->count = first * LANES;
    return vectors;
}

void ray_stack_free(ray_stack *stack) {
    free_items(&stack->filling.items);
    free_items(&stack->draining.items);
}
