/* Gathers the thin bands of a finely drawn lathe into stacks, and those into taller ones. */
#include "geometry/csg/region.h"
#include "scene/builder.h"

#define LEAST_SAVING 4.0 /* the area of its members' boxes, over that of a stack's */

static bool is_worth_stacking(const luar_loose_band *bands, size_t count) {
    luar_box whole = box_empty();
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        whole = box_union(whole, bands[i].bounds);
        area += luar_box_area(bands[i].bounds);
    }
    return area > LEAST_SAVING * luar_box_area(whole);
}

static luar_stack *begin_stack(const luar_builder *builder) {
    const luar_rounder *rounder = &builder->planting->rounder;
    luar_stack *stack = luar_arena_allocate(rounder->arena, sizeof *stack);
    if (!stack) return NULL;
    luar_affine to_chart = luar_affine_from(&builder->band_chart, rounder->origin);
    *stack = (luar_stack){
        .stretch_out = (float)(vec3_length(affine_row(&to_chart, 0)) + vec3_length(affine_row(&to_chart, 2))),
        .stretch_up = (float)vec3_length(affine_row(&to_chart, 1))};
    luar_round_affine(stack->to_chart, &to_chart);
    return stack;
}

static luar_annulus washer_union(luar_annulus a, luar_annulus b) {
    return (luar_annulus){fminf(a.low, b.low), fmaxf(a.high, b.high), fminf(a.inner, b.inner),
                          fmaxf(a.outer, b.outer)};
}

/* *whole may be the first of the bands. */
static bool add_stack(luar_builder *builder, const luar_loose_band *bands, size_t count,
                      luar_loose_band *whole) {
    luar_stack *stack = begin_stack(builder);
    if (!stack) return false;
    luar_loose_band all = {box_empty(), bands->washer, (int32_t)builder->tables->primitives.count};
    for (const luar_loose_band *band = bands; band < bands + count; band++) {
        stack->members[stack->count] = band->primitive;
        stack->washers[stack->count++] = band->washer;
        all.bounds = box_union(all.bounds, band->bounds);
        all.washer = washer_union(all.washer, band->washer);
    }
    luar_primitive primitive = {.radius = (float)vec3_length(vec3_sub(all.bounds.max, all.bounds.min)) / 2,
                                .material = LUAR_NONE,
                                .flags = LUAR_STACK,
                                .solid = LUAR_NONE,
                                .object = builder->tables->primitives.items[bands->primitive].object,
                                .stack = stack};
    round_vec3(primitive.center, box_center(all.bounds));
    *whole = all;
    return LUAR_PUSH(builder->tables->primitives, primitive);
}

static bool stack_once(luar_builder *builder) {
    luar_loose_band *bands = builder->bands.items, *end = bands + builder->bands.count, *kept = bands;
    for (const luar_loose_band *next = bands; next < end; kept++) {
        size_t count = end - next < LUAR_STACK_SIZE ? (size_t)(end - next) : LUAR_STACK_SIZE;
        if (!is_worth_stacking(next, count)) {
            *kept = *next++;
            continue;
        }
        if (!add_stack(builder, next, count, kept)) return false;
        next += count;
    }
    builder->bands.count = (size_t)(kept - bands);
    return true;
}

bool luar_stack_bands(luar_builder *builder) {
    for (size_t before = 0; builder->bands.count != before;) {
        before = builder->bands.count;
        if (!stack_once(builder)) return luar_out_of_memory(builder->error);
    }
    for (size_t i = 0; i < builder->bands.count; i++) {
        const luar_loose_band *band = &builder->bands.items[i];
        if (!LUAR_PUSH(builder->planting->items, luar_bvh_item_of(band->bounds, (uint32_t)band->primitive)))
            return luar_out_of_memory(builder->error);
    }
    builder->bands.count = 0;
    return true;
}

static bool is_same_chart(const luar_affine *a, const luar_affine *b) {
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++)
            if (a->m[i][j] != b->m[i][j]) return false;
    return true;
}

bool luar_hold_band(luar_builder *builder, const luar_face *face) {
    luar_planting *planting = builder->planting;
    luar_vec3 origin = planting->rounder.origin;
    luar_loose_band band = {{vec3_sub(face->bounds.min, origin), vec3_sub(face->bounds.max, origin)},
                            face->band,
                            (int32_t)planting->items.items[--planting->items.count].number};
    if (!is_same_chart(&builder->band_chart, &face->to_chart) && !luar_stack_bands(builder)) return false;
    builder->band_chart = face->to_chart;
    return LUAR_PUSH(builder->bands, band) || luar_out_of_memory(builder->error);
}
