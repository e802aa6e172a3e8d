/* Distances from points to triangles. */
#ifndef LUAR_MESHING_TRIANGLE_H
#define LUAR_MESHING_TRIANGLE_H
#include "math/vector.h"

typedef struct luar_placed_triangle {
    luar_vec3 corners[3], normal; /* the normal is unit, or zero if there is no area */
    luar_vec3 inwards[3];         /* from the side that starts at each corner, and as long as that side */
    double height;                /* over the longest side */
} luar_placed_triangle;

static inline luar_placed_triangle triangle_placed(luar_vec3 a, luar_vec3 b, luar_vec3 c) {
    luar_vec3 sides[3] = {vec3_sub(b, a), vec3_sub(c, b), vec3_sub(a, c)};
    luar_vec3 normal = vec3_cross(sides[0], sides[1]);
    double twice_area = vec3_length(normal), longest = 0;
    normal = vec3_scale(normal, twice_area > 0 ? 1 / twice_area : 0);
    for (int i = 0; i < 3; i++)
        if (vec3_dot(sides[i], sides[i]) > longest) longest = vec3_dot(sides[i], sides[i]);
    return (luar_placed_triangle){
        {a, b, c},
        normal,
        {vec3_cross(normal, sides[0]), vec3_cross(normal, sides[1]), vec3_cross(normal, sides[2])},
        twice_area > 0 ? twice_area / sqrt(longest) : 0};
}

/* Whether the point lies straight above or below the triangle, and within `reach` of it. */
static inline bool triangle_is_under(const luar_placed_triangle *t, luar_vec3 p, double reach) {
    luar_vec3 offset = vec3_sub(p, t->corners[0]);
    return vec3_dot(offset, t->inwards[0]) > 0 && vec3_dot(offset, t->inwards[2]) >= 0 &&
           vec3_dot(vec3_sub(p, t->corners[1]), t->inwards[1]) >= 0 &&
           fabs(vec3_dot(offset, t->normal)) <= reach;
}

/* Squared. */
static inline double distance_to_sides(const luar_placed_triangle *t, luar_vec3 p) {
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        luar_vec3 side = vec3_sub(t->corners[(i + 1) % 3], t->corners[i]),
                  offset = vec3_from_segment(vec3_sub(p, t->corners[i]), side);
        if (vec3_dot(offset, offset) < least) least = vec3_dot(offset, offset);
    }
    return least;
}

static inline bool triangle_is_near(const luar_placed_triangle *t, luar_vec3 p, double reach) {
    return triangle_is_under(t, p, reach) ||
           (fabs(vec3_dot(vec3_sub(p, t->corners[0]), t->normal)) <= reach &&
            distance_to_sides(t, p) <= reach * reach);
}
#endif
