#include "shading/mapping.h"

/* Lanes that share their transforms. Those of a group's member start from the group's coordinates. */
typedef struct mapping_group {
    vmask lanes;
    const luar_primitive *face;
    const luar_mapping *pattern;
    const luar_instance *face_instance, *pattern_instance; /* may be NULL */
} mapping_group;

static mapping_group next_mapping_group(const chunk *c, const surface *s, vmask *rest) {
    const luar_primitive *primitives = c->world->tables.primitives.items;
    const luar_primitive *primitive = &primitives[s->at.primitive[first_lane(*rest)]];
    mapping_group at = {*rest & vint_equal(s->at.primitive, (int32_t)(primitive - primitives)), primitive,
                        primitive->mapping, NULL, NULL};
    if (primitive_kind(primitive) == LUAR_INSTANCE && !primitive->instance->accel.body) {
        int32_t element = s->at.element[first_lane(*rest)];
        at.lanes &= vint_equal(s->at.element, element);
        at.face = &primitives[element];
        at.face_instance = primitive->instance;
        if (!primitive->instance->painted && at.face->material != LUAR_NONE) {
            at.pattern = at.face->mapping;
            at.pattern_instance = primitive->instance;
        }
    }
    while (at.pattern->next && at.pattern->material != s->material[first_lane(*rest)])
        at.pattern = at.pattern->next;
    *rest &= ~at.lanes;
    return at;
}

INLINE v3 point_to_local(const luar_instance *instance, const float to[3][4], v3 p) {
    return v3_transform_point(to, instance ? v3_transform_point(instance->to_local, p) : p);
}
INLINE v3 gradient_to_world(const luar_instance *instance, const float to[3][4], v3 gradient) {
    gradient = v3_transform_normal(to, gradient);
    return instance ? v3_transform_normal(instance->to_local, gradient) : gradient;
}

INLINE vfloat angle_in_turns(vfloat y, vfloat x) { return vatan2(y, x) * (0.5F / PI) + 0.5F; }

/* As the sides of a box have them: see shapes/quadrics/box.c. */
INLINE void box_side_axes(v3 q, v3 *u, v3 *v) {
    vmask on_x = vequal(vabs(q.x), v3_magnitude(q)), on_y = ~on_x & vequal(vabs(q.y), v3_magnitude(q));
    vfloat back = -vcopysign(wide(1), vselect(on_x, q.x, vselect(on_y, q.y, q.z)));
    *u = v3_select(on_x, v3_of(0, 0, back), v3_of(vselect(on_y, 1, -back), 0, 0));
    *v = v3_select(on_y, v3_of(0, 0, back), v3_of(0, 1, 0));
}

static void compute_uv(const mapping_group *at, surface *s, bool with_slopes) {
    const luar_mapping *mapping = at->face->mapping;
    v3 q = point_to_local(at->face_instance, mapping->to_chart, s->at.position);
    vfloat u = q.x, v = q.y;
    v3 u_slope = v3_of(1, 0, 0), v_slope = v3_of(0, 1, 0);
    if (mapping->chart == LUAR_CHART_BOX) {
        box_side_axes(q, &u_slope, &v_slope);
        u = v3_dot(q, u_slope) + 0.5F;
        v = v3_dot(q, v_slope) + 0.5F;
    } else if (mapping->chart != LUAR_CHART_FLAT) {
        vfloat radius = vsqrt(vmax(q.x * q.x + q.z * q.z, 1e-20F));
        u = angle_in_turns(q.x, q.z);
        u_slope = v3_scale(v3_of(q.z, 0, -q.x), (0.5F / PI) / (radius * radius));
        if (mapping->chart != LUAR_CHART_CYLINDER) {
            bool is_sphere = mapping->chart == LUAR_CHART_SPHERE;
            vfloat out = is_sphere ? radius : radius - 1, per_radian = wide(is_sphere ? 1 / PI : 0.5F / PI);
            v = vatan2(q.y, out) * per_radian + 0.5F;
            v_slope = v3_scale(v3_of(-q.y * q.x / radius, out, -q.y * q.z / radius),
                               per_radian / (out * out + q.y * q.y));
        }
    }
    s->at.u = vselect(at->lanes, u, s->at.u);
    s->at.v = vselect(at->lanes, v, s->at.v);
    if (!with_slopes) return;
    s->u_slope =
        v3_select(at->lanes, gradient_to_world(at->face_instance, mapping->to_chart, u_slope), s->u_slope);
    s->v_slope =
        v3_select(at->lanes, gradient_to_world(at->face_instance, mapping->to_chart, v_slope), s->v_slope);
}

INLINE bool has_own_uv(const luar_primitive *face) {
    return primitive_kind(face) == LUAR_INSTANCE && face->instance->has_uvs;
}

void map_surface(const chunk *c, surface *s, unsigned lanes, bool with_uv, bool with_slopes) {
    for (vmask rest = vmask_of(lanes); vany(rest);) {
        mapping_group at = next_mapping_group(c, s, &rest);
        s->pattern =
            v3_select(at.lanes, point_to_local(at.pattern_instance, at.pattern->to_pattern, s->at.position),
                      s->pattern);
        if (with_uv && !has_own_uv(at.face)) compute_uv(&at, s, with_slopes);
    }
}

INLINE void set_change(vfloat *to, v3 change, vmask lanes) {
    for (int k = 0; k < 3; k++) to[k] = vselect(lanes, change.axis[k], to[k]);
}

/* A cone cuts an ellipse, which is stretched along the ray by one over the cosine. */
void map_footprint(const chunk *c, const surface *s, unsigned lanes, bool with_pattern,
                   surface_footprint *f) {
    const float least_cosine = 1.0F / 64;
    vmask chosen = vmask_of(lanes);
    v3 normal = s->at.normal, across = v3_cross(normal, s->at.wo);
    vfloat sine = v3_length(across), cosine = vmax(v3_dot(normal, s->at.wo), least_cosine);
    across = v3_scale(v3_select(vgreater(sine, 1e-3F), v3_scale(across, 1 / sine), frame_around(normal).x),
                      f->width);
    const v3 axes[2] = {across, v3_scale(v3_cross(across, normal), 1 / cosine)};
    for (int i = 0; i < 2; i++) {
        vfloat *uv = &f->axes[i][LUAR_SLOPE_UV];
        uv[0] = vselect(chosen, v3_dot(axes[i], s->u_slope), uv[0]);
        uv[1] = vselect(chosen, v3_dot(axes[i], s->v_slope), uv[1]);
        set_change(&f->axes[i][LUAR_SLOPE_POSITION], axes[i], chosen);
    }
    for (vmask rest = chosen; with_pattern && vany(rest);) {
        mapping_group at = next_mapping_group(c, s, &rest);
        for (int i = 0; i < 2; i++) {
            v3 axis =
                at.pattern_instance ? v3_transform_vector(at.pattern_instance->to_local, axes[i]) : axes[i];
            set_change(&f->axes[i][LUAR_SLOPE_P], v3_transform_vector(at.pattern->to_pattern, axis),
                       at.lanes);
        }
    }
}

INLINE float scale_of(const mapping_group *at) {
    return at->pattern->pattern_scale * (at->pattern_instance ? at->pattern_instance->scale : 1);
}

void apply_bump(const chunk *c, surface *s, unsigned lanes, const vfloat slopes[LUAR_SLOPE_COUNT]) {
    const vfloat *p = &slopes[LUAR_SLOPE_P], *position = &slopes[LUAR_SLOPE_POSITION],
                 *uv = &slopes[LUAR_SLOPE_UV];
    v3 by_uv = v3_add(v3_keep(~vequal(uv[0], 0), v3_scale(s->u_slope, uv[0])),
                      v3_keep(~vequal(uv[1], 0), v3_scale(s->v_slope, uv[1])));
    for (vmask rest = vmask_of(lanes); vany(rest);) {
        mapping_group at = next_mapping_group(c, s, &rest);
        /* Heights are in the pattern's units, so a dent keeps its form when the shape is scaled. */
        v3 slope = v3_add(
            gradient_to_world(at.pattern_instance, at.pattern->to_pattern, v3_of(p[0], p[1], p[2])), by_uv);
        slope = v3_scale(v3_along(v3_of(position[0], position[1], position[2]), slope, scale_of(&at)),
                         s->at.side);
        v3 tilted = v3_unit(v3_sub(v3_scale(s->shading_normal, 1 + v3_dot(slope, s->shading_normal)), slope));
        s->shading_normal =
            v3_select(at.lanes & vgreater(v3_dot(tilted, s->shading_normal), 0), tilted, s->shading_normal);
    }
}
