/* Point-in-region tests, which clip faces and tell which medium a point is in. */
#ifndef LUAR_TRACE_REGION_H
#define LUAR_TRACE_REGION_H
#include "math/v3.h"
#include "scene/primitive.h"
#include "tape/tape.h"

typedef struct probe {
    v3 point;
    vfloat slack; /* how far outside still counts, so that faces overlap at seams */
    luar_machine *machine;
    const v3 *step; /* out of the face along its normal, by more than rounding; only for tests with a side */
} probe;

unsigned probe_region(const luar_test *test, const probe *p, unsigned lanes) KERNEL(probe_region);

/* One lane's point in a body's own coordinates, in doubles. */
INLINE luar_vec3 exact_point_in(const luar_body *body, const probe *p, unsigned lane) {
    return affine_point(&body->exact_to_local, vec3(p->point.x[lane], p->point.y[lane], p->point.z[lane]));
}

INLINE vfloat plane_value(const float plane[4], v3 p) {
    return vfma(plane[0], p.x, vfma(plane[1], p.y, vfma(plane[2], p.z, plane[3])));
}

INLINE v3 to_axes(const luar_principal *quadric, v3 p) {
    return v3_transform_vector(quadric->to_axes, v3_sub(p, v3_from(quadric->center)));
}

INLINE vfloat quadric_value(const luar_principal *quadric, v3 q) {
    return v3_dot(v3_add(v3_mul(v3_from(quadric->square), q), v3_from(quadric->linear)), q) +
           quadric->constant;
}

/* Most faces are clipped by a few planes and no more, which needs no call. */
INLINE vmask in_all(const luar_test *test, const luar_test *end, const probe *p, vmask live) {
    for (; test < end; test += test->size) {
        if (test->kind == LUAR_TEST_PLANE)
            live &= vless_equal(plane_value(test->plane, p->point), p->slack);
        else if (vany(live)) {
            probe copy = *p; /* so that the caller's stays in registers */
            live = vmask_of(probe_region(test, &copy, vbits(live)));
        }
    }
    return live;
}
INLINE vmask in_region(const luar_test *test, const probe *p, vmask live) {
    return in_all(test + (test->kind == LUAR_TEST_ALL), test + test->size, p, live);
}
#endif
