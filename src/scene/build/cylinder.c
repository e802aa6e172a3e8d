#include "scene/build/cylinder.h"

#include "scene/rounding.h"

#define EXACT 1e-12 /* a difference that only rounding can have made */

/* A plane that clips, as seen from a point. */
typedef struct end {
    luar_vec3 outward;
    double distance;
} end;

static bool find_end(const luar_term *term, luar_vec3 from, end *found) {
    if (term->kind != LUAR_TERM_QUADRIC || !luar_quadric_is_plane(&term->quadric)) return false;
    luar_vec3 gradient = luar_quadric_gradient(&term->quadric, from);
    double scale = (term->inverted ? -1 : 1) / vec3_length(gradient);
    *found = (end){vec3_scale(gradient, scale), -luar_quadric_value(&term->quadric, from) * scale};
    return true;
}

/* Whether the quadric's squares are `steepness` times the squared distance from a line along `axis`. */
static bool is_round_about(const luar_quadric *q, luar_vec3 axis, double steepness) {
    luar_vec3 squares = vec3(q->xx, q->yy, q->zz), products = vec3(q->yz, q->xz, q->xy);
    for (int i = 0; i < 3; i++) {
        double square = 1 - axis.axis[i] * axis.axis[i],
               product = -2 * axis.axis[(i + 1) % 3] * axis.axis[(i + 2) % 3];
        if (!(fabs(squares.axis[i] - steepness * square) + fabs(products.axis[i] - steepness * product) <
              EXACT * steepness))
            return false;
    }
    return true;
}

bool luar_fit_cylinder(luar_primitive *primitive, const luar_face *face, luar_vec3 origin) {
    const luar_quadric *q = &face->surface.quadric;
    const luar_term *clip = face->clip;
    luar_vec3 center = box_center(face->bounds);
    double steepness = (q->xx + q->yy + q->zz) / 2;
    end top, bottom;
    if (face->surface.inverted || !clip || clip->kind != LUAR_TERM_ALL || clip->size != 3 ||
        !find_end(&clip[1], center, &top) || !find_end(&clip[2], center, &bottom) ||
        !(vec3_magnitude(vec3_add(top.outward, bottom.outward)) < EXACT) ||
        !is_round_about(q, top.outward, steepness))
        return false;
    luar_vec3 off_axis = vec3_scale(luar_quadric_gradient(q, center), 0.5 / steepness);
    center = vec3_along(vec3_sub(center, off_axis), top.outward, (top.distance - bottom.distance) / 2);
    double cylinder_radius = sqrt(-luar_quadric_value(q, center) / steepness),
           half_length = (top.distance + bottom.distance) / 2;
    bool is_paraboloid = fabs(vec3_dot(off_axis, top.outward)) > EXACT * half_length;
    if (is_paraboloid || !(half_length > 2 * cylinder_radius)) return false;
    round_vec3(primitive->center, vec3_sub(center, origin));
    round_vec3(primitive->axis, top.outward);
    primitive->radius = (float)hypot(half_length, cylinder_radius);
    primitive->cylinder_radius = (float)cylinder_radius;
    return true;
}
