/* Groups the thin bands of a finely divided lathe under band nodes, level by level.
 * trace/intersectors/band_node.simd.c gives the gain. */
#include "geometry/csg/region.h"
#include "scene/build/builder.h"

#define LEAST_SAVING 4.0 /* the area of its members' boxes, over that of a node's */

static bool is_worth_grouping(const luar_pending_band *bands, size_t count) {
    luar_box whole = box_empty();
    double area = 0;
    for (size_t i = 0; i < count; i++) {
        whole = box_union(whole, bands[i].bounds);
        area += luar_box_area(bands[i].bounds);
    }
    return area > LEAST_SAVING * luar_box_area(whole);
}

static luar_band_node *begin_node(const luar_builder *builder) {
    const luar_rounder *rounder = &builder->input->rounder;
    luar_band_node *band_node = luar_arena_allocate(rounder->arena, sizeof *band_node);
    if (!band_node) return NULL;
    luar_affine to_chart = luar_affine_from(&builder->band_chart, rounder->origin);
    *band_node = (luar_band_node){
        .stretch_out = (float)(vec3_length(affine_row(&to_chart, 0)) + vec3_length(affine_row(&to_chart, 2))),
        .stretch_up = (float)vec3_length(affine_row(&to_chart, 1))};
    luar_round_affine(band_node->to_chart, &to_chart);
    return band_node;
}

static luar_annulus annulus_union(luar_annulus a, luar_annulus b) {
    return (luar_annulus){fminf(a.low, b.low), fmaxf(a.high, b.high), fminf(a.inner, b.inner),
                          fmaxf(a.outer, b.outer)};
}

/* *whole may be the first of the bands. */
static bool add_node(luar_builder *builder, const luar_pending_band *bands, size_t count,
                     luar_pending_band *whole) {
    luar_band_node *band_node = begin_node(builder);
    if (!band_node) return false;
    luar_pending_band all = {box_empty(), bands->annulus, (int32_t)builder->tables->primitives.count};
    for (const luar_pending_band *band = bands; band < bands + count; band++) {
        band_node->members[band_node->count] = band->primitive;
        band_node->annuli[band_node->count++] = band->annulus;
        all.bounds = box_union(all.bounds, band->bounds);
        all.annulus = annulus_union(all.annulus, band->annulus);
    }
    luar_primitive primitive = {.radius = (float)vec3_length(vec3_sub(all.bounds.max, all.bounds.min)) / 2,
                                .material = LUAR_NONE,
                                .flags = LUAR_BAND_NODE,
                                .solid = LUAR_NONE,
                                .object = builder->tables->primitives.items[bands->primitive].object,
                                .band_node = band_node};
    round_vec3(primitive.center, box_center(all.bounds));
    *whole = all;
    return LUAR_PUSH(builder->tables->primitives, primitive);
}

static bool group_one_level(luar_builder *builder) {
    luar_pending_band *bands = builder->bands.items, *end = bands + builder->bands.count, *kept = bands;
    for (const luar_pending_band *next = bands; next < end; kept++) {
        size_t count = end - next < LUAR_BAND_NODE_SIZE ? (size_t)(end - next) : LUAR_BAND_NODE_SIZE;
        if (!is_worth_grouping(next, count)) {
            *kept = *next++;
            continue;
        }
        if (!add_node(builder, next, count, kept)) return false;
        next += count;
    }
    builder->bands.count = (size_t)(kept - bands);
    return true;
}

bool luar_group_bands(luar_builder *builder) {
    for (size_t before = 0; builder->bands.count != before;) {
        before = builder->bands.count;
        if (!group_one_level(builder)) return luar_out_of_memory(builder->error);
    }
    for (size_t i = 0; i < builder->bands.count; i++) {
        const luar_pending_band *band = &builder->bands.items[i];
        if (!LUAR_PUSH(builder->input->items, luar_bvh_item_of(band->bounds, (uint32_t)band->primitive)))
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

bool luar_defer_band(luar_builder *builder, const luar_face *face) {
    luar_build_input *input = builder->input;
    luar_vec3 origin = input->rounder.origin;
    luar_pending_band band = {{vec3_sub(face->bounds.min, origin), vec3_sub(face->bounds.max, origin)},
                              face->band,
                              (int32_t)input->items.items[--input->items.count].number};
    if (!is_same_chart(&builder->band_chart, &face->to_chart) && !luar_group_bands(builder)) return false;
    builder->band_chart = face->to_chart;
    return LUAR_PUSH(builder->bands, band) || luar_out_of_memory(builder->error);
}
