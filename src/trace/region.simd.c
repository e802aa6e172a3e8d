#include "trace/region.h"

#include "geometry/mesh/mesh.h"
#include "geometry/sphere_set.h"
#include "sim/fluid/density.h"
#include "sim/water/spline.h"
#include "sim/water/water.h"

static vmask in_field(const luar_sdf *field, v3 q, luar_machine *machine, vmask live) {
    for (int i = 0; i < 3; i++)
        live &= vgreater_equal(q.axis[i], (float)field->bounds.min.axis[i]) &
                vless_equal(q.axis[i], (float)field->bounds.max.axis[i]);
    if (!vany(live)) return live;
    alignas(64) float point[3][16] = {{0}}, distance[16];
    for (int i = 0; i < 3; i++) vstore(point[i], vpack(q.axis[i], live));
    const float *inputs[LUAR_INPUT_COUNT] = {point[0], point[1], point[2]};
    tape_run(machine, field->distance->tape, inputs, (float *[]){distance}, vcount(live));
    unsigned inside = 0, next = 0;
    FOR_EACH_BIT (lane, vbits(live)) inside |= (unsigned)(distance[next++] <= 0) << lane;
    return vmask_of(inside);
}

static vmask in_water(const luar_water *water, v3 q, vmask live) {
    live &= vless_equal(q.y, water->limits.highest);
    if (!vany(live & vgreater(q.y, water->limits.lowest))) return live;
    return live & vless_equal(q.y, spline_at(&water->surface, q.x, q.z).value);
}

static vmask in_fluid(const luar_fluid *fluid, v3 q, vmask live) {
    q = into_fluid(fluid, q);
    live &= vless_equal(q.y, fluid->surface.high);
    if (!vany(live & vgreater(q.y, fluid->surface.low))) return live;
    tile_lookup at = look_up_tile(fluid, q, live);
    return live & vgreater_equal(density_at(fluid, &at, q, live).value, 0);
}

static vmask in_body(const luar_body *body, const probe *p, vmask live) {
    const luar_shape *shape = body->shape;
    if (shape->kind == LUAR_SHAPE_SDF)
        return in_field((const luar_sdf *)shape, v3_transform_point(body->to_local, p->point), p->machine,
                        live);
    if (shape->kind == LUAR_SHAPE_WATER) {
        const luar_water_shape *pool = (const luar_water_shape *)shape;
        v3 q = v3_transform_point(body->to_local, p->point);
        return pool->fluid ? in_fluid(pool->fluid, q, live) : in_water(pool->water, q, live);
    }
    if (shape->kind == LUAR_SHAPE_TORUS) {
        const luar_torus *torus = (const luar_torus *)shape;
        return live & vless_equal(v3_length(from_ring(v3_transform_point(body->to_local, p->point))),
                                  (float)(torus->minor / torus->major));
    }
    unsigned inside = 0;
    FOR_EACH_BIT (lane, vbits(live)) {
        luar_vec3 q =
            affine_point(&body->exact_to_local, vec3(p->point.x[lane], p->point.y[lane], p->point.z[lane]));
        bool contains = shape->kind == LUAR_SHAPE_MESH
                            ? luar_mesh_contains(((const luar_mesh_shape *)shape)->mesh, q)
                            : luar_sphere_set_contains(((const luar_sphere_set_shape *)shape)->sphere_set, q);
        inside |= (unsigned)contains << lane;
    }
    return vmask_of(inside);
}

static unsigned in_odd_number(const luar_test *test, const probe *p, unsigned lanes) {
    probe strict = *p;
    strict.slack = wide(0); /* operands that overlapped would cancel */
    unsigned inside = 0;
    for (const luar_test *operand = test + 1; operand < test + test->size; operand += operand->size)
        inside ^= vbits(in_region(operand, &strict, vmask_of(lanes)));
    return inside;
}

unsigned probe_region(const luar_test *test, const probe *p, unsigned lanes) {
    unsigned inside = 0;
    switch ((luar_test_kind)test->kind) {
    case LUAR_TEST_ALL:
    case LUAR_TEST_PLANE: return vbits(in_region(test, p, vmask_of(lanes)));
    case LUAR_TEST_QUADRIC:
        return lanes &
               vbits(vless_equal(quadric_value(test->quadric, to_axes(test->quadric, p->point)), p->slack));
    case LUAR_TEST_ANY:
        for (const luar_test *operand = test + 1; operand < test + test->size && inside != lanes;
             operand += operand->size)
            inside |= probe_region(operand, p, lanes & ~inside);
        break;
    case LUAR_TEST_ODD: inside = in_odd_number(test, p, lanes); break;
    case LUAR_TEST_BODY: inside = vbits(in_body(test->body, p, vmask_of(lanes))); break;
    }
    return test->inverted ? lanes & ~inside : inside;
}
