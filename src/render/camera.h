/* Cameras: from points on the picture to rays. */
#ifndef LUAR_CAMERA_H
#define LUAR_CAMERA_H
#include "render/worker.h"

/* A camera's rectangle, measured from its centre so that a narrow view keeps its precision. */
typedef struct viewport {
    v3 ahead;        /* from the eye to the centre */
    v3 across, down; /* one pixel */
    float middle_x, middle_y;
    float scale; /* a power of two that keeps the squares of directions in range */
} viewport;

INLINE luar_vec3 eye_to_center(const luar_camera *camera) {
    return vec3_sub(vec3_along(camera->corner, vec3_add(camera->across, camera->down), 0.5), camera->eye);
}

INLINE viewport viewport_of(const luar_camera *camera, int width, int height) {
    luar_vec3 ahead = eye_to_center(camera);
    int exponent;
    frexp(vec3_magnitude(ahead) + vec3_magnitude(camera->across), &exponent);
    return (viewport){v3_of_vec3(ahead),
                      v3_of_vec3(vec3_scale(camera->across, 1.0 / width)),
                      v3_of_vec3(vec3_scale(camera->down, 1.0 / height)),
                      0.5F * (float)width,
                      0.5F * (float)height,
                      ldexpf(1, -exponent)};
}

/* From the centre to a point on the picture, in pixels. */
INLINE v3 viewport_offset(const viewport *view, vfloat x, vfloat y) {
    return v3_along(v3_scale(view->across, x - view->middle_x), view->down, y - view->middle_y);
}

INLINE v3 viewport_direction(const viewport *view, v3 offset) {
    return v3_unit(v3_scale(v3_add(view->ahead, offset), view->scale));
}

luar_footprint measure_pixel(luar_worker *w) KERNEL(measure_pixel);

/* Makes the rays of the wave from vector `first` on, for points on the picture in pixels. Their paths must
 * have samplers and slots, and are given media and ray cones. */
void generate_camera_rays(luar_worker *w, int first, int vectors, const vfloat *x, const vfloat *y,
                          const vmask *lanes) KERNEL(generate_camera_rays);
#endif
