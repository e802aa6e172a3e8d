/* What the upscaler's kernels share. A band of the picture is made from the top down in three steps, each a
 * few rows behind the one before, so that all but the history stays in the cache:
 *
 *   read_samples   tone maps a row of samples, and looks up the history where each was in the last frame
 *   fit_samples    judges from each sample's neighbourhood how far the history still holds, and which way
 * edges run accumulate_row reprojects a row of the history, and adds the samples around, weighted along those
 * edges */
#ifndef LUAR_TEMPORAL_JOB_H
#define LUAR_TEMPORAL_JOB_H
#include "render/temporal/upscaler.h"

/* Every row has so many elements to spare at each end, and the history so many rows above and below. */
enum { LUAR_ROW_MARGIN = 32, LUAR_SPARE_ROWS = 3 };

static inline size_t row_room(int width) {
    return ((size_t)width + 15) / 16 * 16 + (size_t)2 * LUAR_ROW_MARGIN;
}

/* From a point's coordinates in this frame's view to those in the last one's. A view's axes are its top edge,
 * its left edge, and the line from its eye to its middle. */
typedef struct luar_reprojection {
    int32_t object;
    bool is_replaced;
    float to_last[3][4];
} luar_reprojection;

typedef struct luar_upscaling {
    const luar_temporal_frame *frame;
    int width, height, stride; /* of the history */
    const uint32_t *last;      /* see history.h */
    uint32_t *next;
    bool has_history;
    uint8_t *rgba;
    float axes[3][3]; /* of this frame's view, in the world */
    luar_reprojection of_camera;
    const luar_reprojection *of_objects; /* as many as the frame has motions */
} luar_upscaling;

/* Makes the rows from `first` up to `end`. False when memory runs out. */
typedef bool luar_band_upscaler(const luar_upscaling *job, int first, int end);
/* From the history's pixels to sRGB bytes. */
typedef void luar_row_shower(const uint32_t *pixels, uint8_t *rgba, int width);
#endif
