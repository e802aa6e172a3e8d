/* PPM and PFM: a line of text, and then the pixels as they are. Bands of rows go straight from a buffer that
 * stays in cache to their place in the file. */
#include "base/memory.h"
#include "base/workers.h"
#include "formats/images/image_writers.h"

#include <errno.h>
#include <stdio.h>

enum { HEADER_ROOM = 32, BAND_BYTES = 1 << 18, MOST_THREADS = 4 }; /* more would only queue for the file */

typedef struct raster {
    const luar_image *image;
    luar_output *output;
    size_t row_bytes, band_rows;
    uint8_t *buffers; /* a band for each worker */
} raster;

static bool write_band(void *context, size_t band, int worker) {
    const raster *job = context;
    size_t width = (size_t)job->image->width, height = (size_t)job->image->height;
    size_t first = band * job->band_rows,
           rows = height - first < job->band_rows ? height - first : job->band_rows;
    void *buffer = job->buffers + (size_t)worker * job->band_rows * job->row_bytes;
    for (size_t row = 0; row < rows; row++) /* PFM has the bottom row first */
        image_flatten(job->image->rgba + 4 * width * (height - 1 - first - row), width,
                      (float *)buffer + 3 * width * row);
    luar_output_write_at(job->output, job->output->length + first * job->row_bytes, buffer,
                         rows * job->row_bytes);
    return !job->output->failure;
}

void luar_write_pfm(const luar_image *image, luar_output *output, luar_effort effort) {
    char header[HEADER_ROOM];
    int length = snprintf(header, sizeof header, "PF\n%d %d\n-1.0\n", image->width, image->height);
    luar_output_append(output, header, (size_t)length);

    size_t row_bytes = (size_t)image->width * sizeof(float[3]), rows = BAND_BYTES / row_bytes + 1;
    raster job = {image, output, row_bytes, rows, luar_allocate(MOST_THREADS * rows, row_bytes)};
    if (job.buffers)
        luar_run_jobs(write_band, &job, ((size_t)image->height + rows - 1) / rows,
                      effort.threads < MOST_THREADS ? effort.threads : MOST_THREADS);
    else
        output->failure = ENOMEM;
    luar_free(job.buffers);
}

static size_t format_ppm_header(const luar_encoder *encoder, char header[HEADER_ROOM]) {
    return (size_t)snprintf(header, HEADER_ROOM, "P6\n%d %d\n255\n", encoder->def.width, encoder->def.height);
}

static bool encode_ppm(luar_encoder *encoder, luar_band *band) {
    char header[HEADER_ROOM];
    size_t row_bytes = 3 * (size_t)encoder->def.width;
    luar_output_write_at(&encoder->output, format_ppm_header(encoder, header) + (size_t)band->y * row_bytes,
                         band->pixels, (size_t)band->rows * row_bytes);
    return true;
}

static bool finish_ppm(luar_encoder *encoder) {
    char header[HEADER_ROOM];
    luar_output_append(&encoder->output, header, format_ppm_header(encoder, header));
    return true;
}

const luar_byte_format luar_ppm_format = {.writes_early = true, .encode = encode_ppm, .finish = finish_ppm};
