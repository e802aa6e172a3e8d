/* A point, direction or colour in each lane. */
#ifndef LUAR_V3_H
#define LUAR_V3_H
#include "math/lanes.h"
#include "math/vector.h"

#define PI 3.14159265F

typedef union v3 {
    struct {
        vfloat x, y, z;
    };
    vfloat axis[3];
} v3;

#define v3_of(x, y, z) ((v3){{wide(x), wide(y), wide(z)}})
INLINE v3 v3_all(vfloat value) { return v3_of(value, value, value); }
#define v3_all(value) v3_all(wide(value))
INLINE v3 v3_from(const float xyz[3]) { return v3_of(xyz[0], xyz[1], xyz[2]); }
INLINE v3 v3_of_vec3(luar_vec3 v) { return v3_of((float)v.x, (float)v.y, (float)v.z); }
INLINE v3 v3_from_record(vrecord record) { return v3_of(record.x, record.y, record.z); }
INLINE v3 v3_lane(v3 v, int lane) { return v3_of(v.x[lane], v.y[lane], v.z[lane]); }
INLINE v3 v3_add(v3 a, v3 b) { return v3_of(a.x + b.x, a.y + b.y, a.z + b.z); }
INLINE v3 v3_sub(v3 a, v3 b) { return v3_of(a.x - b.x, a.y - b.y, a.z - b.z); }
INLINE v3 v3_mul(v3 a, v3 b) { return v3_of(a.x * b.x, a.y * b.y, a.z * b.z); }
INLINE v3 v3_negate(v3 a) { return v3_of(-a.x, -a.y, -a.z); }
INLINE v3 v3_abs(v3 a) { return v3_of(vabs(a.x), vabs(a.y), vabs(a.z)); }
INLINE v3 v3_min(v3 a, v3 b) { return v3_of(vmin(a.x, b.x), vmin(a.y, b.y), vmin(a.z, b.z)); }
INLINE v3 v3_max(v3 a, v3 b) { return v3_of(vmax(a.x, b.x), vmax(a.y, b.y), vmax(a.z, b.z)); }
#define v3_scale(a, factor) v3_mul(a, v3_all(factor))
#define v3_along(from, direction, t) v3_add(from, v3_scale(direction, t))
#define v3_mix(a, b, t) v3_along(a, v3_sub(b, a), t)
INLINE v3 v3_select(vmask mask, v3 a, v3 b) {
    return v3_of(vselect(mask, a.x, b.x), vselect(mask, a.y, b.y), vselect(mask, a.z, b.z));
}
INLINE v3 v3_keep(vmask mask, v3 a) { return v3_select(mask, a, v3_all(0)); }

/* Fused by hand, so that it rounds the same way wherever it is inlined: watertight triangles rely on that. */
INLINE vfloat v3_dot(v3 a, v3 b) { return vfma(a.x, b.x, vfma(a.y, b.y, a.z * b.z)); }
INLINE v3 v3_cross(v3 a, v3 b) {
    return v3_of(vfma(a.y, b.z, -(a.z * b.y)), vfma(a.z, b.x, -(a.x * b.z)), vfma(a.x, b.y, -(a.y * b.x)));
}
INLINE vfloat v3_length(v3 a) { return vsqrt(v3_dot(a, a)); }
INLINE v3 v3_unit(v3 a) { return v3_scale(a, 1 / v3_length(a)); }
INLINE vfloat v3_least(v3 a) { return vmin(a.x, vmin(a.y, a.z)); }
INLINE vfloat v3_largest(v3 a) { return vmax(a.x, vmax(a.y, a.z)); }
INLINE vfloat v3_magnitude(v3 a) { return v3_largest(v3_abs(a)); }
INLINE vfloat v3_mean(v3 a) { return (a.x + a.y + a.z) * (1.0F / 3); }
/* The mirror image of `view` in a unit normal; both point away from the surface. */
INLINE v3 v3_reflect(v3 view, v3 normal) { return v3_sub(v3_scale(normal, 2 * v3_dot(view, normal)), view); }

/* Affine transforms, as rows of four. */
INLINE v3 v3_transform_vector(const float m[3][4], v3 d) {
    return v3_of(v3_dot(v3_from(m[0]), d), v3_dot(v3_from(m[1]), d), v3_dot(v3_from(m[2]), d));
}
INLINE v3 v3_transform_point(const float m[3][4], v3 p) {
    return v3_add(v3_transform_vector(m, p), v3_of(m[0][3], m[1][3], m[2][3]));
}
/* With rows that differ from lane to lane. `w` is 1 for a point, and 0 for a vector. */
INLINE v3 apply_rows(const vfloat rows[12], v3 p, float w) {
    v3 moved;
#pragma GCC unroll 3
    for (size_t i = 0; i < 3; i++)
        moved.axis[i] = v3_dot(v3_of(rows[4 * i], rows[4 * i + 1], rows[4 * i + 2]), p) + w * rows[4 * i + 3];
    return moved;
}
/* Multiplies by the transpose, which takes a gradient or normal from the target space of m to its source. */
INLINE v3 v3_transform_normal(const float m[3][4], v3 g) {
    return v3_along(v3_along(v3_scale(v3_from(m[0]), g.x), v3_from(m[1]), g.y), v3_from(m[2]), g.z);
}

/* An orthonormal basis. */
typedef struct v3_frame {
    v3 x, y, z;
} v3_frame;

/* Duff and others, "Building an Orthonormal Basis, Revisited" (2017). */
INLINE v3_frame frame_around(v3 z) {
    vfloat sign = vcopysign(wide(1), z.z), a = -1 / (sign + z.z), b = z.x * z.y * a;
    return (v3_frame){v3_of(1 + sign * z.x * z.x * a, sign * b, -sign * z.x),
                      v3_of(b, sign + z.y * z.y * a, -z.y), z};
}
INLINE v3 into_frame(const v3_frame *frame, v3 d) {
    return v3_of(v3_dot(frame->x, d), v3_dot(frame->y, d), v3_dot(frame->z, d));
}
INLINE v3 out_of_frame(const v3_frame *frame, v3 d) {
    return v3_along(v3_along(v3_scale(frame->x, d.x), frame->y, d.y), frame->z, d.z);
}
#endif
