#include "base/memory.h"
#include "base/workers.h"
#include "render/temporal/job.h"

#include <string.h>

KERNEL_BUILDS(luar_band_upscaler, upscale_band);
KERNEL_BUILDS(luar_row_shower, show_row);

enum { BANDS_FOR_A_THREAD = 3, LEAST_BAND_PIXELS = 1 << 15 };

struct luar_upscaler {
    int width, height, stride;
    uint32_t *histories[2]; /* the latest first */
    void *memory;
    bool has_history;
    luar_camera camera; /* of the history */
};

luar_upscaler *luar_upscaler_create(int width, int height) {
    size_t stride = row_room(width), area = stride * (size_t)(height + 2 * LUAR_SPARE_ROWS),
           corner = stride * LUAR_SPARE_ROWS + LUAR_ROW_MARGIN;
    luar_upscaler *upscaler = luar_allocate(1, sizeof *upscaler);
    uint32_t *memory = luar_allocate_zeroed(2 * area, sizeof *memory);
    if (!upscaler || !memory) {
        luar_free(upscaler);
        luar_free(memory);
        return NULL;
    }
    *upscaler = (luar_upscaler){
        width, height, (int)stride, {memory + corner, memory + area + corner}, .memory = memory};
    return upscaler;
}

void luar_upscaler_destroy(luar_upscaler *upscaler) {
    if (upscaler) luar_free(upscaler->memory);
    luar_free(upscaler);
}

static luar_affine view_of(const luar_camera *camera) {
    luar_vec3 middle = vec3_along(camera->corner, vec3_add(camera->across, camera->down), 0.5);
    return luar_affine_frame(camera->across, camera->down, vec3_sub(middle, camera->eye), camera->eye);
}

static luar_reprojection reprojection_of(const luar_object_motion *motion, const luar_affine *view,
                                         const luar_affine *into_last_view) {
    luar_affine moved = luar_affine_multiply(&motion->back, view),
                whole = luar_affine_multiply(into_last_view, &moved);
    luar_reprojection found = {.object = motion->object, .is_replaced = motion->is_replaced};
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 4; k++) found.to_last[i][k] = (float)whole.m[i][k];
    return found;
}

static void plan_reprojection(luar_upscaling *job, const luar_camera *last, luar_reprojection *of_objects) {
    const luar_temporal_frame *frame = job->frame;
    luar_affine view = view_of(&frame->camera), last_view = view_of(last),
                into_last_view = luar_affine_inverse(&last_view);
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 3; k++) job->axes[i][k] = (float)view.m[k][i];
    job->of_camera =
        reprojection_of(&(luar_object_motion){.back = affine_identity()}, &view, &into_last_view);
    for (size_t i = 0; i < frame->motion_count; i++)
        of_objects[i] = reprojection_of(&frame->motions[i], &view, &into_last_view);
    job->of_objects = of_objects;
}

typedef struct banding {
    const luar_upscaling *job;
    int rows;
    luar_isa isa;
} banding;

static bool run_band(void *context, size_t band, int thread) {
    (void)thread;
    const banding *b = context;
    int first = (int)band * b->rows;
    return upscale_band_builds[b->isa](b->job, first,
                                       first + b->rows < b->job->height ? first + b->rows : b->job->height);
}

/* Bands are few, since each reads some rows of samples that its neighbours do too. */
static bool run_bands(const luar_upscaling *job, luar_effort effort) {
    int rows = job->height / (BANDS_FOR_A_THREAD * effort.threads) + 1,
        least = LEAST_BAND_PIXELS / job->width;
    banding b = {job, rows > least ? rows : least, effort.isa};
    return luar_run_jobs(run_band, &b, (size_t)((job->height + b.rows - 1) / b.rows), effort.threads);
}

static void repeat_outer_rows(const luar_upscaler *upscaler) {
    ptrdiff_t stride = upscaler->stride;
    uint32_t *top = upscaler->histories[0] - LUAR_ROW_MARGIN, *bottom = top + (upscaler->height - 1) * stride;
    for (int i = 1; i <= LUAR_SPARE_ROWS; i++) {
        memcpy(top - i * stride, top, (size_t)stride * sizeof *top);
        memcpy(bottom + i * stride, bottom, (size_t)stride * sizeof *bottom);
    }
}

bool luar_upscaler_add(luar_upscaler *upscaler, const luar_temporal_frame *frame, uint8_t *rgba,
                       luar_effort effort) {
    luar_upscaling job = {frame,
                          upscaler->width,
                          upscaler->height,
                          upscaler->stride,
                          .last = upscaler->histories[0],
                          .next = upscaler->histories[1],
                          .has_history = upscaler->has_history && frame->hits &&
                                         frame->camera.orthographic == upscaler->camera.orthographic};
    job.rgba = rgba;
    luar_reprojection *of_objects = luar_allocate(frame->motion_count, sizeof *of_objects);
    if (of_objects && job.has_history) plan_reprojection(&job, &upscaler->camera, of_objects);
    upscaler->has_history = of_objects && run_bands(&job, effort);
    luar_free(of_objects);
    upscaler->histories[1] = upscaler->histories[0];
    upscaler->histories[0] = job.next;
    upscaler->camera = frame->camera;
    repeat_outer_rows(upscaler);
    return upscaler->has_history;
}

void luar_upscaler_show(const luar_upscaler *upscaler, uint8_t *rgba, luar_isa isa) {
    for (int y = 0; y < upscaler->height; y++)
        show_row_builds[isa](upscaler->histories[0] + (ptrdiff_t)y * upscaler->stride,
                             rgba + 4 * (size_t)y * (size_t)upscaler->width, upscaler->width);
}
