/* The weighted sum of squared distances to planes: the error quadric of Garland and Heckbert, "Surface
 * Simplification Using Quadric Error Metrics" (1997). All zeros is the sum of none. */
#ifndef LUAR_MESHING_PLANE_SUM_H
#define LUAR_MESHING_PLANE_SUM_H
#include "math/vector.h"

/* p.Ap + 2 b.p + c, where A is symmetric. */
typedef struct luar_plane_sum {
    double xx, yy, zz, xy, xz, yz;
    luar_vec3 b;
    double c;
} luar_plane_sum;

static inline luar_plane_sum plane_sum_of(luar_vec3 point, luar_vec3 n, double weight) {
    luar_vec3 w = vec3_scale(n, weight);
    double d = -vec3_dot(n, point);
    return (luar_plane_sum){w.x * n.x, w.y * n.y, w.z * n.z,        w.x * n.y,
                            w.x * n.z, w.y * n.z, vec3_scale(w, d), weight * d * d};
}

static inline luar_plane_sum plane_sum_add(luar_plane_sum p, luar_plane_sum q) {
    return (luar_plane_sum){p.xx + q.xx, p.yy + q.yy, p.zz + q.zz,        p.xy + q.xy,
                            p.xz + q.xz, p.yz + q.yz, vec3_add(p.b, q.b), p.c + q.c};
}

/* Ap + b, which is half the gradient. */
static inline luar_vec3 plane_sum_slope(const luar_plane_sum *q, luar_vec3 p) {
    return vec3(q->xx * p.x + q->xy * p.y + q->xz * p.z + q->b.x,
                q->xy * p.x + q->yy * p.y + q->yz * p.z + q->b.y,
                q->xz * p.x + q->yz * p.y + q->zz * p.z + q->b.z);
}

static inline double plane_sum_at(const luar_plane_sum *q, luar_vec3 p) {
    return fabs(vec3_dot(vec3_add(plane_sum_slope(q, p), q->b), p) + q->c);
}

/* The point of least error. It stays near `start` along any direction that the planes hold with less weight
 * than `damping`, which is positive. Repeating the damped step takes out its bias along the others. */
static inline luar_vec3 plane_sum_minimum(const luar_plane_sum *q, luar_vec3 start, double damping) {
    luar_vec3 rows[3] = {vec3(q->xx + damping, q->xy, q->xz), vec3(q->xy, q->yy + damping, q->yz),
                         vec3(q->xz, q->yz, q->zz + damping)};
    luar_vec3 adjugate[3] = {vec3_cross(rows[1], rows[2]), vec3_cross(rows[2], rows[0]),
                             vec3_cross(rows[0], rows[1])};
    double factor = -1 / vec3_dot(rows[0], adjugate[0]);
    luar_vec3 p = start;
    for (int step = 0; step < 2; step++) {
        luar_vec3 slope = plane_sum_slope(q, p);
        p = vec3_along(
            p, vec3(vec3_dot(adjugate[0], slope), vec3_dot(adjugate[1], slope), vec3_dot(adjugate[2], slope)),
            factor);
    }
    return vec3_is_finite(p) ? p : start;
}
#endif
