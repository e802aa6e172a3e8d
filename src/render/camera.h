/* Cameras: from points on the picture to rays. */
#ifndef LUAR_CAMERA_H
#define LUAR_CAMERA_H
#include "render/worker.h"

/* Makes the rays of the wave from vector `first` on, for points on the picture in pixels. Their paths have
 * their samplers and slots, and get their media and ray cones. */
void generate_camera_rays(luar_worker *w, int first, int vectors, const vfloat *x, const vfloat *y,
                          const vmask *lanes) KERNEL(generate_camera_rays);
#endif
