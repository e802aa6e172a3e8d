/* Takes a band of the picture through the steps that job.h lists. */
#include "base/memory.h"
#include "render/temporal/rows.h"

luar_band_upscaler upscale_band KERNEL(upscale_band);

enum {
    RING = 4, /* rows of each kind that are kept */
    SAMPLE_PLANES = sizeof(sample_row) / sizeof(float *),
    FITTED_PLANES = sizeof(fitted_row) / sizeof(float *),
    PLANES = RING * SAMPLE_PLANES + (RING + 1) * FITTED_PLANES,
};

typedef union band_rows {
    struct {
        sample_row samples[RING];
        fitted_row fitted[RING], between;
    };
    float *planes[PLANES];
} band_rows;

static void repeat_ends(float *const *planes, int count, int width) {
    for (int i = 0; i < count; i++) {
        vstore(planes[i] - LANES, wide(planes[i][0]));
        vstore(planes[i] + width, wide(planes[i][width - 1]));
    }
}

static int clamp_row(const luar_upscaling *job, int y) {
    return y < 0 ? 0 : y < job->frame->image->height ? y : job->frame->image->height - 1;
}

bool upscale_band(const luar_upscaling *job, int first, int end) {
    int width = job->frame->image->width;
    size_t stride = row_room(width);
    float *memory = luar_allocate_zeroed(PLANES * stride, sizeof *memory);
    if (!memory) return false;
    band_rows rows;
    for (size_t i = 0; i < PLANES; i++) rows.planes[i] = memory + i * stride + LUAR_ROW_MARGIN;

    int fitted = clamp_row(job, first_tap_row(job, first)),
        read = clamp_row(job, fitted - 1); /* the next of each */
    for (int y = first; y < end; y++) {
        int top = first_tap_row(job, y);
        for (; fitted <= clamp_row(job, top + TAPS - 1); fitted++) {
            for (; read <= clamp_row(job, fitted + 1); read++) {
                read_samples(job, read, &rows.samples[read % RING]);
                repeat_ends((float *const *)&rows.samples[read % RING], SAMPLE_PLANES, width);
            }
            const sample_row *around[3];
            for (int i = 0; i < 3; i++) around[i] = &rows.samples[clamp_row(job, fitted + i - 1) % RING];
            fit_samples(job, around, &rows.fitted[fitted % RING]);
            repeat_ends((float *const *)&rows.fitted[fitted % RING], FITTED_PLANES, width);
        }
        const fitted_row *taps[TAPS];
        for (int i = 0; i < TAPS; i++) taps[i] = &rows.fitted[clamp_row(job, top + i) % RING];
        accumulate_row(job, y, taps, &rows.between);
    }
    luar_free(memory);
    return true;
}
