/* Rows are encoded at the picture's own size and stretched as bytes, a band at a time, within the cache. */
#include "canvas/blit.h"

#include "base/workers.h"

#include <math.h>

KERNEL_BUILDS(luar_row_stretcher, stretch_row);
KERNEL_BUILDS(luar_row_mixer, mix_rows);

enum { BAND_PIXELS = 1 << 17, ROW_ROOM = LUAR_MAX_FRAME_SIDE + 32, FULL_WEIGHT = 256 };

typedef struct blit_job {
    luar_frame *frame;
    const luar_image *image;
    int weight, band_rows;
    luar_isa isa;
} blit_job;

/* The picture's two latest rows, at the frame's width. They are indexed by row number modulo 2. */
typedef struct row_cache {
    int numbers[2];
    _Alignas(64) uint32_t rows[2][ROW_ROOM], spare[ROW_ROOM];
} row_cache;

static void encode_row(const blit_job *job, int number, void *to) {
    size_t width = (size_t)job->image->width;
    luar_image_span_to_bytes(job->image, (size_t)number * width, width, 4, to, job->isa);
}

static const uint32_t *stretched_row(const blit_job *job, row_cache *cache, int number) {
    uint32_t *row = cache->rows[number % 2];
    if (cache->numbers[number % 2] == number) return row;
    cache->numbers[number % 2] = number;
    encode_row(job, number, cache->spare);
    stretch_row_builds[job->isa](cache->spare, job->image->width, row, job->frame->width);
    return row;
}

static void draw_row(const blit_job *job, row_cache *cache, int y, void *to) {
    const luar_image *image = job->image;
    if (image->width == job->frame->width && image->height == job->frame->height) {
        encode_row(job, y, to);
        return;
    }
    double place = fmax((y + 0.5) * image->height / job->frame->height - 0.5, 0);
    int above = (int)place, below = above + 1 < image->height ? above + 1 : above;
    mix_rows_builds[job->isa](stretched_row(job, cache, above), stretched_row(job, cache, below),
                              (int)((place - above) * FULL_WEIGHT), to, job->frame->width);
}

static bool blit_band(void *context, size_t band, int worker) {
    (void)worker;
    const blit_job *job = context;
    row_cache cache;
    cache.numbers[0] = cache.numbers[1] = -1;
    int first = (int)band * job->band_rows, width = job->frame->width;
    for (int y = first; y < first + job->band_rows && y < job->frame->height; y++) {
        uint8_t *row = job->frame->rgba + 4 * (size_t)y * (size_t)width;
        draw_row(job, &cache, y, job->weight == FULL_WEIGHT ? (void *)row : cache.spare);
        if (job->weight < FULL_WEIGHT) mix_rows_builds[job->isa](row, cache.spare, job->weight, row, width);
    }
    return true;
}

void luar_blit(luar_frame *frame, const luar_image *image, float opacity, luar_effort effort) {
    blit_job job = {frame, image, (int)(opacity * FULL_WEIGHT), BAND_PIXELS / frame->width, effort.isa};
    /* Mixing reads a little way into the next band. */
    int threads = job.weight < FULL_WEIGHT ? 1 : effort.threads;
    luar_run_jobs(blit_band, &job, (size_t)((frame->height + job.band_rows - 1) / job.band_rows), threads);
}

static uint32_t color_at(const luar_frame *frame, int x, int y) {
    const uint8_t *pixel = frame->rgba + 4 * ((size_t)y * (size_t)frame->width + (size_t)x);
    return (uint32_t)pixel[0] << 16 | (uint32_t)pixel[1] << 8 | pixel[2];
}

void luar_cells_from_frame(luar_cells *cells, const luar_frame *frame) {
    for (int y = 0; y < cells->height; y++)
        for (int x = 0; x < cells->width; x++)
            cells->items[y * cells->width + x] =
                (luar_cell){LUAR_UPPER_HALF, color_at(frame, x, 2 * y), color_at(frame, x, 2 * y + 1)};
}
