/* A hit's tangent: the unit vector along increasing u, with v held, at right angles to the shading normal.
 * A mesh's own tangents take its place. */
#ifndef LUAR_TANGENT_H
#define LUAR_TANGENT_H
#include "shading/surface.h"

#define LEAST_TANGENT_SINE 1e-3F /* a gradient nearer than this to the normal gives no direction */
#define LEAST_NORMAL_HEIGHT 1e-2F

INLINE v3 project_onto_surface(v3 v, v3 normal) { return v3_along(v, normal, -v3_dot(v, normal)); }
/* Not a number for a vector of zeros. */
INLINE v3 rescaled(v3 v) { return v3_scale(v, 1 / v3_magnitude(v)); }
INLINE vmask is_direction(v3 v) { return vgreater(v3_magnitude(v), LEAST_TANGENT_SINE); }

/* Needs the gradients of uv. Where v does not vary over the surface the tangent follows the gradient of u,
 * and where u does not either, as at a pole, it is arbitrary. It is the same from both sides. */
INLINE void set_tangent(surface *s, vmask lanes) {
    v3 normal = v3_scale(s->shading_normal, s->at.side);
    v3 u_gradient = project_onto_surface(rescaled(s->u_slope), normal),
       v_contour = v3_cross(rescaled(s->v_slope), normal);
    v_contour = v3_select(vless(v3_dot(v_contour, u_gradient), -1e-6F), v3_negate(v_contour), v_contour);
    v3 tangent = v3_select(is_direction(v_contour), v_contour,
                           v3_select(is_direction(u_gradient), u_gradient, frame_around(normal).x));
    vmask is_given = has_primitive_flag(s, LUAR_HAS_TANGENTS);
    if (vany(is_given)) {
        v3 given = project_onto_surface(rescaled(s->vertex_tangent), normal);
        tangent = v3_select(is_given & is_direction(given), given, tangent);
    }
    s->tangent = v3_select(lanes, v3_unit(tangent), s->tangent);
}

/* After a bump has tilted the shading normal. */
INLINE void tilt_tangent(surface *s, vmask lanes) {
    s->tangent = v3_select(lanes, v3_unit(project_onto_surface(s->tangent, s->shading_normal)), s->tangent);
}

/* Takes a vector with x along u, y along v and z out. It is kept above the surface, and one that is zero or
 * not finite changes nothing. From behind, the same relief is seen the other way round. */
INLINE void apply_normal_map(surface *s, v3 local, vmask lanes) {
    v3 bitangent = v3_cross(v3_scale(s->shading_normal, s->at.side), s->tangent);
    vmask is_given =
        has_primitive_flag(s, LUAR_HAS_TANGENTS) & vgreater(v3_magnitude(s->vertex_bitangent), 0);
    v3 towards_v = v3_select(is_given, s->vertex_bitangent, s->v_slope);
    bitangent = v3_select(vless(v3_dot(bitangent, towards_v), 0), v3_negate(bitangent), bitangent);
    local = rescaled(local);
    v3 lean = v3_scale(v3_along(v3_scale(s->tangent, local.x), bitangent, local.y), s->at.side);
    v3 normal = v3_unit(v3_along(lean, s->shading_normal, vmax(LEAST_NORMAL_HEIGHT, local.z)));
    lanes &= vgreater(v3_dot(normal, s->shading_normal), 0);
    s->shading_normal = v3_select(lanes, normal, s->shading_normal);
    tilt_tangent(s, lanes);
}
#endif
