#include "trace/region.h"

#include "trace/shape_kernels.h"

static unsigned in_odd_number(const luar_test *test, const probe *p, unsigned lanes) {
    probe strict = *p;
    strict.slack = wide(0); /* operands that overlapped would cancel */
    unsigned inside = 0;
    for (const luar_test *operand = test + 1; operand < test + test->size; operand += operand->size)
        inside ^= vbits(in_region(operand, &strict, vmask_of(lanes)));
    return inside;
}

/* Only a face that is parallel to the plane steps aside, so that seams with the others stay closed. */
static unsigned in_sided_plane(const luar_test *test, const probe *p, unsigned lanes) {
    vfloat rise = v3_dot(v3_from(test->plane), *p->step);
    vmask is_parallel = vgreater(rise * rise, 0.9999F * v3_dot(*p->step, *p->step));
    return lanes & vbits(vless_equal(plane_value(test->plane, p->point),
                                     vselect(is_parallel, (float)-test->side * rise, p->slack)));
}

static unsigned in_body(const luar_test *test, const probe *p, unsigned lanes) {
    probe aside = *p;
    if (test->side) aside.point = v3_along(p->point, *p->step, wide(test->side));
    return kernels_of(test->body->shape)->contains(test->body, &aside, lanes);
}

unsigned probe_region(const luar_test *test, const probe *p, unsigned lanes) {
    unsigned inside = 0;
    switch ((luar_test_kind)test->kind) {
    case LUAR_TEST_ALL:
    case LUAR_TEST_PLANE: return vbits(in_region(test, p, vmask_of(lanes)));
    case LUAR_TEST_SIDED_PLANE: return in_sided_plane(test, p, lanes);
    case LUAR_TEST_QUADRIC:
        return lanes &
               vbits(vless_equal(quadric_value(test->quadric, to_axes(test->quadric, p->point)), p->slack));
    case LUAR_TEST_ANY:
        for (const luar_test *operand = test + 1; operand < test + test->size && inside != lanes;
             operand += operand->size)
            inside |= probe_region(operand, p, lanes & ~inside);
        break;
    case LUAR_TEST_ODD: inside = in_odd_number(test, p, lanes); break;
    case LUAR_TEST_BODY: inside = in_body(test, p, lanes); break;
    }
    return test->inverted ? lanes & ~inside : inside;
}
