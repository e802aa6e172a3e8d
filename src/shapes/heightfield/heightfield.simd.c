/* The kernels of height fields, but for their intersector. */
#include "shading/surface.h"
#include "shapes/heightfield/cells.h"

static unsigned contains(const luar_body *body, const probe *p, unsigned bits) {
    const luar_heights *heights = heights_of(body->shape);
    v3 local = v3_transform_point(body->to_local, p->point);
    vmask lanes = vmask_of(bits) & vgreater_equal(local.y, (float)heights->bounds.min.y);
    vfloat within[2];
    vint cell[2];
#pragma GCC unroll 2
    for (int k = 0; k < 2; k++) {
        vfloat place = place_of(heights, local, k), half = wide(half_of(heights, k));
        lanes &= vless_equal(vabs(place), half);
        cell[k] = vtruncate(vclamp(place + half, 0, (float)heights->counts[k] - 2));
        within[k] = place - (vto_float(cell[k]) - half);
    }
    if (!vany(lanes)) return 0;
    bilinear top = heights_in_cell(heights, cell[0], cell[1]);
    return vbits(lanes & vless_equal(local.y, height_in(&top, within[0], within[1])));
}

/* The weights of three samples in a quadratic B-spline, and in its slope, at an offset from the middle one.
 */
INLINE v3 spline_weights(vfloat offset) {
    return v3_of(0.5F * (0.5F - offset) * (0.5F - offset), 0.75F - offset * offset,
                 0.5F * (0.5F + offset) * (0.5F + offset));
}
INLINE v3 slope_weights(vfloat offset) { return v3_of(offset - 0.5F, -2 * offset, offset + 0.5F); }

/* Shading takes its normal from the B-spline of the samples, which has no creases. */
static void smooth_normals(const luar_instance *instance, surface *s, unsigned bits) {
    const luar_heights *heights = heights_of(instance->accel.body);
    vmask lanes = vmask_of(bits) & vequal(s->at.u, 0);
    if (!vany(lanes) || heights->counts[0] < 3 || heights->counts[1] < 3) return;
    v3 local = v3_transform_point(instance->to_local, s->at.position), rows[3], across, slopes;
    vfloat offset[2];
    vint first[2];
#pragma GCC unroll 2
    for (int k = 0; k < 2; k++) {
        vfloat place = place_of(heights, local, k) + half_of(heights, k);
        first[k] = vtruncate(vclamp(place - 0.5F, 0, (float)heights->counts[k] - 3));
        offset[k] = place - vto_float(first[k] + 1);
    }
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        rows[i] = v3_from_record(
            vfetch(heights->samples, sizeof(float), (first[1] + i) * heights->counts[0] + first[0]));
    v3 middle = v3_all(rows[1].y);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        rows[i] = v3_sub(rows[i], middle); /* so that high ground rounds no worse than low */
        across.axis[i] = v3_dot(rows[i], spline_weights(offset[0]));
        slopes.axis[i] = v3_dot(rows[i], slope_weights(offset[0]));
    }
    v3 gradient = v3_of(-v3_dot(slopes, spline_weights(offset[1])) * (float)heights->cells_per_length[0], 1,
                        -v3_dot(across, slope_weights(offset[1])) * (float)heights->cells_per_length[1]);
    v3 normal =
        v3_unit(v3_scale(v3_transform_normal(instance->to_local, gradient), instance->sign * s->at.side));
    /* On a spike of one sample, the spline may face the wrong way. */
    s->shading_normal =
        v3_select(lanes & vgreater(v3_dot(normal, s->at.normal), 0.1F), normal, s->shading_normal);

    /* Shadow rays leave from about where a curve through the samples would be, or cells would show. */
    vfloat bulge = 0.25F * (vabs(rows[1].x + rows[1].z) + vabs(rows[0].y + rows[2].y));
    vfloat rise = v3_dot(v3_transform_vector(instance->from_local, v3_of(0, 1, 0)), s->at.normal);
    s->lift = vselect(lanes, bulge * vabs(rise), s->lift);
}

const shape_kernels heightfield_kernels = {
    .contains = contains,
    .intersect = intersect_heightfield,
    .describe = smooth_normals,
};
