/* What varies along tubes: their colours and uvs, and the normals of smooth ones. */
#include "shapes/tube_set/attributes.h"

#include "math/elementary.h"
#include "shapes/tube_set/round_cone.h"

/* Hits, in the set's coordinates. */
typedef struct tube_point {
    vint segment;
    vrecord from, to;
    round_cone cone;
    v3 p, normal; /* from the segment's start; unit and outward */
    vfloat share; /* of the segment's length */
} tube_point;

/* Where two segments meet: the sums of their axes, and of their normals' parts along those. */
typedef struct joint {
    v3 axis;
    vfloat sine;
} joint;

INLINE joint joint_of(const round_cone *own, round_cone other) {
    return (joint){v3_add(own->axis, v3_select(other.has_cone, other.axis, own->axis)),
                   own->sine + vselect(other.has_cone, other.sine, own->sine)};
}

/* Tilts the normal along the tube, to where it would be if the axis and the taper changed evenly from each
 * joint to the next. The caps at the tube's ends are round already. */
static void smooth_out(const luar_tube_set *set, tube_point *at) {
    const round_cone *cone = &at->cone;
    vmask is_first = is_end_of_tube(at->from), is_last = is_end_of_tube(at->to);
    vrecord before = fetch_points(set, at->segment - vint_select(is_first, 0, 1));
    vrecord after = fetch_points(set, at->segment + vint_select(is_last, 1, 2));
    joint start = joint_of(cone, cone_between(before, at->from)),
          end = joint_of(cone, cone_between(at->to, after));
    vfloat past_start = v3_dot(at->p, start.axis) - cone->radii[0] * start.sine;
    vfloat past_end =
        v3_dot(v3_along(at->p, cone->axis, -cone->length), end.axis) - cone->radii[1] * end.sine;
    vfloat share = vclamp(past_start / (past_start - past_end), 0, 1);
    v3 axis = v3_unit(v3_mix(start.axis, end.axis, share));
    vfloat sine = (start.sine + share * (end.sine - start.sine)) / 2;
    v3 normal = v3_unit(v3_along(at->normal, axis, sine - v3_dot(at->normal, axis)));
    vmask on_cap = (is_first & vless(past_start, 0)) | (is_last & vgreater(past_end, 0));
    vmask lanes = cone->has_cone & ~on_cap & vgreater(v3_dot(normal, at->normal), 0.9F);
    at->normal = v3_select(lanes, normal, at->normal);
    at->share = vselect(lanes, share, at->share);
}

/* As luar_tube_of_segment. */
static vint tubes_of(const luar_tube_set *set, vint segments) {
    vint tubes = {0};
    for (int32_t left = (int32_t)set->tube_count; left > 1; left -= left / 2)
        tubes += vint_select(vint_less(segments, vint_gather(set->starts, tubes + left / 2)), 0, left / 2);
    return tubes;
}

INLINE v3 fetch_colors(const luar_tube_set *set, vint numbers) {
    return v3_from_record(vfetch(set->colors, sizeof *set->colors, numbers));
}

static v3 color_at(const luar_tube_set *set, const tube_point *at) {
    if (!set->has_point_colors) return fetch_colors(set, tubes_of(set, at->segment));
    v3 from = fetch_colors(set, at->segment);
    return v3_mix(from, fetch_colors(set, at->segment + 1), at->share);
}

static void map_uv(const luar_instance *instance, const tube_point *at, surface *s, vmask lanes) {
    const luar_tube_set *set = tube_set_of(instance->accel.body);
    const round_cone *cone = &at->cone;
    vrecord charts = vfetch(set->charts, sizeof *set->charts, at->segment); /* of both ends */
    v3 seam = unpack_directions((vint)charts.y);
    vfloat rise = charts.z - charts.x, u = charts.x + at->share * rise;
    vfloat angle = vatan2(v3_dot(at->normal, v3_cross(seam, cone->axis)), v3_dot(at->normal, seam));
    vfloat v = angle * (0.5F / PI) + set->twist * u;
    s->at.u = vselect(lanes, u, s->at.u);
    s->at.v = vselect(lanes, v - vfloor(v), s->at.v);

    v3 around = v3_cross(at->p, cone->axis);
    v3 u_slope = v3_scale(cone->axis, rise / vmax(cone->length, 1e-30F));
    v3 v_slope =
        v3_along(v3_scale(u_slope, set->twist), around, (0.5F / PI) / vmax(v3_dot(around, around), 1e-30F));
    s->u_slope = v3_select(lanes, v3_transform_normal(instance->to_local, u_slope), s->u_slope);
    s->v_slope = v3_select(lanes, v3_transform_normal(instance->to_local, v_slope), s->v_slope);
}

void describe_segments(const luar_instance *instance, surface *s, unsigned bits) {
    const luar_tube_set *set = tube_set_of(instance->accel.body);
    vmask lanes = vmask_of(bits);
    vfloat outward = instance->sign * s->at.side;
    tube_point at = {.segment = vint_gather(instance->accel.order, vint_select(lanes, s->at.element, 0))};
    at.from = fetch_points(set, at.segment);
    at.to = fetch_points(set, at.segment + 1);
    at.cone = cone_between(at.from, at.to);
    at.p = v3_sub(v3_transform_point(instance->to_local, s->at.position), v3_from_record(at.from));
    at.normal = v3_unit(v3_scale(v3_transform_normal(instance->from_local, s->at.normal), outward));
    at.share = share_at_height(&at.cone, v3_dot(at.p, at.cone.axis));
    if (set->max_turn > 0) {
        smooth_out(set, &at);
        v3 normal = v3_unit(v3_scale(v3_transform_normal(instance->to_local, at.normal), outward));
        s->shading_normal = v3_select(lanes, normal, s->shading_normal);
    }
    if (set->colors) {
        s->tint = v3_select(lanes, color_at(set, &at), s->tint);
        s->tinted |= lanes;
    }
    if (instance->has_uvs) map_uv(instance, &at, s, lanes);
}
