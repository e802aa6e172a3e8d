/* Pre-splits long, thin primitives along their bounding cylinders. */
#include "geometry/bvh/presplit.h"
#include "geometry/csg/region.h"
#include "scene/build/builder.h"

void luar_bound_box_by_cylinder(luar_primitive *primitive, const luar_vec3 halves[3]) {
    int along = vec3_dot(halves[1], halves[1]) > vec3_dot(halves[0], halves[0]);
    along = vec3_dot(halves[2], halves[2]) > vec3_dot(halves[along], halves[along]) ? 2 : along;
    luar_vec3 a = halves[(along + 1) % 3], b = halves[(along + 2) % 3];
    double cylinder_radius = 1.001 * sqrt(vec3_dot(a, a) + vec3_dot(b, b) + 2 * fabs(vec3_dot(a, b)));
    if (!(cylinder_radius < 0.5 * primitive->radius)) return;
    round_vec3(primitive->axis, vec3_unit(halves[along]));
    primitive->cylinder_radius = (float)cylinder_radius;
}

static luar_box box_of(const luar_bvh_item *item) {
    return (luar_box){vec3_of(item->min), vec3_of(item->max)};
}

/* How many pieces leave the boxes a few radii across. An axis-aligned primitive gains nothing. */
static double most_pieces(const luar_primitive *primitive) {
    if (primitive->cylinder_radius == 0 || primitive->flags & LUAR_CLEAR) return 1;
    float x = fabsf(primitive->axis[0]), y = fabsf(primitive->axis[1]), z = fabsf(primitive->axis[2]);
    float slant = x + y + z - fmaxf(x, fmaxf(y, z));
    return slant * primitive->radius / (2 * primitive->cylinder_radius);
}

static double split_density(const luar_build_input *input, const luar_primitive *primitives) {
    luar_presplit stats = {.bounds = box_empty()};
    for (size_t i = 0; i < input->items.count; i++) {
        const luar_bvh_item *item = &input->items.items[i];
        luar_presplit_add(&stats, box_of(item), most_pieces(&primitives[item->number]), 1);
    }
    return luar_presplit_density(&stats);
}

static luar_bvh_item piece_of(const luar_primitive *primitive, const luar_bvh_item *whole, int piece,
                              int pieces) {
    luar_vec3 center = vec3_of(primitive->center), axis = vec3_of(primitive->axis);
    luar_vec3 from = vec3_along(center, axis, primitive->radius * (2.0 * piece / pieces - 1)),
              to = vec3_along(from, axis, primitive->radius * 2.0 / pieces);
    double reach = primitive->cylinder_radius + LUAR_ROUNDING * (vec3_magnitude(center) + primitive->radius);
    luar_box box = box_grown(box_with_point((luar_box){from, from}, to), reach);
    return luar_bvh_item_of(box_clamped(box, box_of(whole)), whole->number);
}

bool luar_presplit_primitives(luar_build_input *input, const luar_primitive *primitives) {
    double density = input->thin_count > 0 ? split_density(input, primitives) : 0;
    for (size_t i = 0, count = density > 0 ? input->items.count : 0; i < count; i++) {
        luar_bvh_item whole = input->items.items[i];
        const luar_primitive *primitive = &primitives[whole.number];
        int pieces = luar_presplit_pieces(box_of(&whole), most_pieces(primitive), density);
        if (pieces < 2) continue;
        input->items.items[i] = piece_of(primitive, &whole, 0, pieces);
        for (int piece = 1; piece < pieces; piece++)
            if (!LUAR_PUSH(input->items, piece_of(primitive, &whole, piece, pieces))) return false;
    }
    return true;
}
