/* Temporal upscaling, after Yang and others, "A Survey of Temporal Antialiasing Techniques" (2020). Each
 * frame is a small picture of jittered samples. The picture that was last shown, the history, is reprojected
 * by their depth and their objects' motion, and corrected by how they differ from it. The result depends on
 * the frames alone, and not on the number of threads. */
#ifndef LUAR_UPSCALER_H
#define LUAR_UPSCALER_H
#include "formats/images/image.h"
#include "math/affine.h"
#include "render/render.h"

/* Takes an object that has changed from where it is to where it was in the last frame. */
typedef struct luar_object_motion {
    int32_t object; /* as in LUAR_AOV_HITS */
    luar_affine back;
    bool is_replaced; /* by another shape, so that `back` is the identity */
} luar_object_motion;

typedef struct luar_temporal_frame {
    const luar_image *image; /* opaque, and no larger than the upscaler */
    const luar_image *hits;  /* its LUAR_AOV_HITS. Without them, the frame replaces the history */
    luar_jitter jitter;
    int samples;   /* in each pixel */
    bool is_noisy; /* samples differ by chance, and not only where the picture has changed */
    luar_camera camera;
    bool has_own_rays;                 /* the camera has a program, so nothing can be projected */
    const luar_object_motion *motions; /* in order of their objects */
    size_t motion_count;
} luar_temporal_frame;

typedef struct luar_upscaler luar_upscaler;

luar_upscaler *luar_upscaler_create(int width, int height); /* NULL when memory runs out */
void luar_upscaler_destroy(luar_upscaler *upscaler);        /* NULL is allowed */
/* Adds a frame to the history, and writes the result as sRGB bytes, four to a pixel. False when memory runs
 * out, which loses the history. */
bool luar_upscaler_add(luar_upscaler *upscaler, const luar_temporal_frame *frame, uint8_t *rgba,
                       luar_effort effort);
/* Writes those bytes again. */
void luar_upscaler_show(const luar_upscaler *upscaler, uint8_t *rgba, luar_isa isa);
#endif
