/* A balanced tree over many lamps. Going down it costs the logarithm of their number, and needs no pointers:
 * each fork halves a range. After Conty Estevez and Kulla, "Importance Sampling of Many Lights" (2018). */
#include "scene/rounding.h"
#include "shading/lights/emitters.h"

typedef struct entry {
    luar_box box;
    double power; /* its irradiance from one unit away */
    int32_t emitter;
} entry;

static entry entry_of(const luar_emitter *emitter, int32_t number) {
    luar_vec3 p = vec3_of(emitter->position), u = vec3_of(emitter->u), v = vec3_of(emitter->v),
              reach = vec3_all(emitter->radius);
    entry e = {{vec3_sub(p, reach), vec3_add(p, reach)},
               (emitter->color[0] + emitter->color[1] + emitter->color[2]) / 3,
               number};
    if (emitter->kind & LUAR_EMITTER_SPHERE) e.power *= LUAR_PI * emitter->radius * emitter->radius;
    if (emitter->kind & (LUAR_EMITTER_PARALLELOGRAM | LUAR_EMITTER_TRIANGLE)) {
        e.box = box_with_point(box_with_point(e.box, vec3_add(p, u)), vec3_add(p, v));
        if (emitter->kind & LUAR_EMITTER_PARALLELOGRAM)
            e.box = box_with_point(e.box, vec3_add(p, vec3_add(u, v)));
        e.power *= vec3_length(vec3_cross(u, v)) * (emitter->kind & LUAR_EMITTER_TRIANGLE ? 0.25 : 0.5);
    }
    return e;
}

static double middle_of(const entry *e, int axis) { return e->box.min.axis[axis] + e->box.max.axis[axis]; }

/* Hoare's selection: leaves nothing greater before `wanted`, and nothing less after it. */
static void select_along(entry *entries, ptrdiff_t low, ptrdiff_t high, ptrdiff_t wanted, int axis) {
    while (low < high) {
        double pivot = middle_of(&entries[wanted], axis);
        ptrdiff_t i = low, j = high;
        while (i <= j) {
            while (middle_of(&entries[i], axis) < pivot) i++;
            while (middle_of(&entries[j], axis) > pivot) j--;
            if (i > j) break;
            entry swapped = entries[i];
            entries[i++] = entries[j];
            entries[j--] = swapped;
        }
        if (j < wanted) low = i;
        if (wanted < i) high = j;
    }
}

static entry plant(luar_light_bvh_node *forks, entry *entries, ptrdiff_t first, ptrdiff_t end) {
    if (end - first == 1) return entries[first];
    luar_box centers = box_empty();
    for (ptrdiff_t i = first; i < end; i++) centers = box_with_point(centers, box_center(entries[i].box));
    luar_vec3 size = vec3_sub(centers.max, centers.min);
    ptrdiff_t middle = (first + end) / 2;
    select_along(entries, first, end - 1, middle,
                 size.x >= size.y && size.x >= size.z ? 0
                 : size.y >= size.z                   ? 1
                                                      : 2);
    entry sides[2] = {plant(forks, entries, first, middle), plant(forks, entries, middle, end)};
    for (int i = 0; i < 2; i++) {
        round_vec3(forks[middle].sides[i].center, box_center(sides[i].box));
        forks[middle].sides[i].power = (float)fmin(sides[i].power, 1e30);
        forks[middle].radius_squared[i] =
            (float)(pow(vec3_length(vec3_sub(sides[i].box.max, sides[i].box.min)), 2) / 12);
    }
    return (entry){box_union(sides[0].box, sides[1].box), sides[0].power + sides[1].power, LUAR_NONE};
}

bool luar_light_bvh_build(luar_emitters *emitters) {
    size_t count = emitters->many.count;
    if (count < 2) return true;
    entry *entries = luar_allocate(count, sizeof *entries);
    luar_emitter *sorted = luar_allocate(count, sizeof *sorted);
    int32_t *renumbered = luar_allocate(count, sizeof *renumbered);
    emitters->forks = luar_allocate_zeroed(count, sizeof *emitters->forks);
    bool ok = entries && sorted && renumbered && emitters->forks;
    if (ok) {
        for (size_t i = 0; i < count; i++) entries[i] = entry_of(&emitters->many.items[i], (int32_t)i);
        plant(emitters->forks, entries, 0, (ptrdiff_t)count);
        for (size_t i = 0; i < count; i++) {
            sorted[i] = emitters->many.items[entries[i].emitter];
            renumbered[entries[i].emitter] = (int32_t)i;
        }
        for (size_t i = 0; i < count; i++) emitters->many.items[i] = sorted[i];
        for (int32_t *place = emitters->places.items; place < emitters->places.items + emitters->places.count;
             place++)
            if (*place != LUAR_NONE) *place = renumbered[*place];
    }
    luar_free(entries);
    luar_free(sorted);
    luar_free(renumbered);
    return ok;
}
