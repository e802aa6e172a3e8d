#include "base/memory.h"
#include "base/workers.h"
#include "formats/images/image_writers.h"

#include <errno.h>
#include <string.h>

static size_t row_bytes(const luar_encoder *encoder) {
    return (size_t)encoder->def.width * (size_t)encoder->channels;
}

static bool make_bands(luar_encoder *encoder) {
    size_t count = (size_t)(encoder->def.height + BAND_ROWS - 1) / BAND_ROWS;
    encoder->bands = luar_allocate_zeroed(count, sizeof *encoder->bands);
    if (!encoder->bands) return false;
    encoder->band_count = count;
    for (size_t i = 0; i < count; i++) {
        luar_band *band = &encoder->bands[i];
        band->y = (int)i * BAND_ROWS;
        band->rows = encoder->def.height - band->y < BAND_ROWS ? encoder->def.height - band->y : BAND_ROWS;
        band->missing = (size_t)band->rows * (size_t)encoder->def.width;
    }
    if (encoder->format->encode) return true;
    encoder->whole = luar_allocate((size_t)encoder->def.height, row_bytes(encoder));
    return encoder->whole;
}

static bool open_output(luar_encoder *encoder, const char *path, luar_error *error) {
    if (encoder->is_open) return luar_output_redirect(&encoder->output, path, error);
    return encoder->is_open = luar_output_open(&encoder->output, path, error);
}

luar_encoder *luar_encoder_begin(const luar_encoder_def *def, luar_error *error) {
    if (!luar_can_encode_tiles(def->path)) return luar_fail(error, "%s is no 8-bit format", def->path), NULL;
    luar_encoder *encoder = luar_allocate_zeroed(1, sizeof *encoder);
    if (!encoder) return luar_out_of_memory(error), NULL;
    encoder->def = *def;
    encoder->format = luar_find_byte_format(def->path);
    encoder->channels = encoder->format->has_alpha && !def->is_opaque ? 4 : 3;
    pthread_mutex_init(&encoder->lock, NULL);
    bool ok = make_bands(encoder) || luar_out_of_memory(error);
    if (ok && (!encoder->format->writes_early || open_output(encoder, def->path, error))) return encoder;
    luar_encoder_free(encoder);
    return NULL;
}

/* Reuses the buffer of an encoded band if there is one, which avoids page faults. */
static uint8_t *pixels_of(luar_encoder *encoder, luar_band *band) {
    if (encoder->whole) return encoder->whole + (size_t)band->y * row_bytes(encoder);
    pthread_mutex_lock(&encoder->lock);
    if (!band->pixels && encoder->spare) {
        band->pixels = encoder->spare->pixels;
        encoder->spare->pixels = NULL;
        encoder->spare = encoder->spare->next_spare;
    }
    if (!band->pixels) band->pixels = luar_allocate((size_t)encoder->bands[0].rows, row_bytes(encoder));
    uint8_t *pixels = band->pixels;
    pthread_mutex_unlock(&encoder->lock);
    if (!pixels) encoder->out_of_memory = true;
    return pixels;
}

static void encode(luar_encoder *encoder, luar_band *band) {
    if (!encoder->format->encode(encoder, band)) encoder->out_of_memory = true;
    band->is_encoded = true;
    pthread_mutex_lock(&encoder->lock);
    band->next_spare = encoder->spare;
    encoder->spare = band;
    pthread_mutex_unlock(&encoder->lock);
}

void luar_encoder_add_tile(void *context, size_t number, luar_tile tile, const float *rgba) {
    (void)number;
    luar_encoder *encoder = context;
    luar_band *band = &encoder->bands[tile.y / BAND_ROWS];
    uint8_t *to = pixels_of(encoder, band), bytes[4 * LUAR_LARGEST_TILE * LUAR_LARGEST_TILE];
    if (!to) return;
    size_t length = (size_t)tile.width * (size_t)encoder->channels;
    to += (size_t)(tile.y - band->y) * row_bytes(encoder) + (size_t)tile.x * (size_t)encoder->channels;
    bool spans = tile.width == encoder->def.width;
    if (!luar_tone_map_to_bytes(&encoder->def.tone_map, rgba, tile_area(tile), encoder->channels,
                                spans ? to : bytes, encoder->def.effort.isa))
        encoder->needs_alpha = true;
    for (size_t row = 0; !spans && row < (size_t)tile.height; row++)
        memcpy(to + row * row_bytes(encoder), bytes + row * length, length);
    bool is_complete = atomic_fetch_sub(&band->missing, tile_area(tile)) == tile_area(tile);
    /* Bands wait while it is unknown whether the file will have alpha. */
    if (is_complete && !encoder->whole && (encoder->channels == 3 || encoder->needs_alpha))
        encode(encoder, band);
}

static bool encode_late(void *context, size_t number, int worker) {
    (void)worker;
    luar_encoder *encoder = context;
    luar_band *band = &encoder->bands[number];
    if (band->is_encoded) return true;
    size_t count = (size_t)band->rows * (size_t)encoder->def.width;
    for (size_t i = 0; !encoder->needs_alpha && i < count; i++)
        memmove(band->pixels + 3 * i, band->pixels + 4 * i, 3);
    encode(encoder, band);
    return true;
}

bool luar_encoder_finish(luar_encoder *encoder, const char *path, luar_error *error) {
    if (encoder->channels == 4 && !encoder->out_of_memory) {
        if (!encoder->needs_alpha) encoder->channels = 3;
        luar_run_jobs(encode_late, encoder, encoder->band_count, encoder->def.effort.threads);
    }
    if (!open_output(encoder, path, error)) return false;
    if (encoder->out_of_memory || !encoder->format->finish(encoder)) encoder->output.failure = ENOMEM;
    encoder->is_open = false;
    return luar_output_close(&encoder->output, error);
}

void luar_encoder_free(luar_encoder *encoder) {
    if (!encoder) return;
    if (encoder->is_open) luar_output_abandon(&encoder->output);
    for (size_t i = 0; i < encoder->band_count; i++) {
        luar_free(encoder->bands[i].pixels);
        luar_free(encoder->bands[i].encoded);
    }
    pthread_mutex_destroy(&encoder->lock);
    luar_free(encoder->bands);
    luar_free(encoder->whole);
    luar_free(encoder);
}
