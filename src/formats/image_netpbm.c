/* PPM and PFM: a line of text, and then the pixels as they are. Bands of rows go straight from a buffer that
 * stays in cache to their place in the file. */
#include "base/memory.h"
#include "base/workers.h"
#include "formats/image_writers.h"

#include <errno.h>
#include <stdio.h>

enum { BAND_BYTES = 1 << 18, MOST_THREADS = 4 }; /* more would only queue for the file */

typedef struct raster {
    const luar_image *image;
    luar_output *output;
    luar_isa isa;
    bool floats;
    size_t row_bytes, band_rows;
    uint8_t *buffers; /* a band for each worker */
} raster;

static bool write_band(void *context, size_t band, int worker) {
    const raster *job = context;
    size_t width = (size_t)job->image->width, height = (size_t)job->image->height;
    size_t first = band * job->band_rows,
           rows = height - first < job->band_rows ? height - first : job->band_rows;
    void *buffer = job->buffers + (size_t)worker * job->band_rows * job->row_bytes;
    if (job->floats) {
        for (size_t row = 0; row < rows; row++) /* PFM has the bottom row first */
            image_flatten(job->image->rgba + 4 * width * (height - 1 - first - row), width,
                          (float *)buffer + 3 * width * row);
    } else {
        luar_image_show(job->image, width * first, width * rows, 3, buffer, job->isa);
    }
    luar_output_write_at(job->output, job->output->length + first * job->row_bytes, buffer,
                         rows * job->row_bytes);
    return !job->output->failure;
}

static void write_raster(const luar_image *image, luar_output *output, luar_effort effort, bool floats) {
    char header[64];
    int length = snprintf(header, sizeof header, "%s\n%d %d\n%s\n", floats ? "PF" : "P6", image->width,
                          image->height, floats ? "-1.0" : "255");
    luar_output_append(output, header, (size_t)length);

    size_t row_bytes = 3 * (size_t)image->width * (floats ? sizeof(float) : 1),
           rows = BAND_BYTES / row_bytes + 1;
    raster job = {
        image, output, effort.isa, floats, row_bytes, rows, luar_allocate(MOST_THREADS * rows, row_bytes)};
    if (job.buffers)
        luar_run_jobs(write_band, &job, ((size_t)image->height + rows - 1) / rows,
                      effort.threads < MOST_THREADS ? effort.threads : MOST_THREADS);
    else
        output->failure = ENOMEM;
    luar_free(job.buffers);
}

void luar_write_ppm(const luar_image *image, luar_output *output, luar_effort effort) {
    write_raster(image, output, effort, false);
}

void luar_write_pfm(const luar_image *image, luar_output *output, luar_effort effort) {
    write_raster(image, output, effort, true);
}
