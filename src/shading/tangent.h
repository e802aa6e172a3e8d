/* A hit's tangent: the unit vector along increasing u, with v held, at right angles to the shading normal. */
#ifndef LUAR_TANGENT_H
#define LUAR_TANGENT_H
#include "shading/surface.h"

#define LEAST_TANGENT_SINE 1e-3F /* a gradient nearer than this to the normal gives no direction */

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
    s->tangent = v3_select(lanes, v3_unit(tangent), s->tangent);
}

/* After a bump has tilted the shading normal. */
INLINE void tilt_tangent(surface *s, vmask lanes) {
    s->tangent = v3_select(lanes, v3_unit(project_onto_surface(s->tangent, s->shading_normal)), s->tangent);
}
#endif
