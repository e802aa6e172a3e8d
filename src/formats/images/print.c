#include "base/memory.h"
#include "base/workers.h"
#include "formats/images/image_writers.h"

#include <errno.h>
#include <string.h>

static size_t row_bytes(const luar_print *print) {
    return (size_t)print->def.width * (size_t)print->channels;
}

static bool make_bands(luar_print *print) {
    size_t count = (size_t)(print->def.height + BAND_ROWS - 1) / BAND_ROWS;
    print->bands = luar_allocate_zeroed(count, sizeof *print->bands);
    if (!print->bands) return false;
    print->band_count = count;
    for (size_t i = 0; i < count; i++) {
        luar_band *band = &print->bands[i];
        band->y = (int)i * BAND_ROWS;
        band->rows = print->def.height - band->y < BAND_ROWS ? print->def.height - band->y : BAND_ROWS;
        band->missing = (size_t)band->rows * (size_t)print->def.width;
    }
    if (print->format->encode) return true;
    print->whole = luar_allocate((size_t)print->def.height, row_bytes(print));
    return print->whole;
}

static bool open_output(luar_print *print, const char *path, luar_error *error) {
    if (print->is_open) return luar_output_redirect(&print->output, path, error);
    return print->is_open = luar_output_open(&print->output, path, error);
}

luar_print *luar_print_begin(const luar_print_def *def, luar_error *error) {
    if (!luar_can_print(def->path)) return luar_fail(error, "%s is no 8-bit format", def->path), NULL;
    luar_print *print = luar_allocate_zeroed(1, sizeof *print);
    if (!print) return luar_out_of_memory(error), NULL;
    print->def = *def;
    print->format = luar_find_byte_format(def->path);
    print->channels = print->format->has_alpha && !def->is_opaque ? 4 : 3;
    pthread_mutex_init(&print->lock, NULL);
    bool ok = make_bands(print) || luar_out_of_memory(error);
    if (ok && (!print->format->writes_early || open_output(print, def->path, error))) return print;
    luar_print_free(print);
    return NULL;
}

/* Takes over the memory of a band that has been encoded, if there is one, since that costs no page faults. */
static uint8_t *pixels_of(luar_print *print, luar_band *band) {
    if (print->whole) return print->whole + (size_t)band->y * row_bytes(print);
    pthread_mutex_lock(&print->lock);
    if (!band->pixels && print->spare) {
        band->pixels = print->spare->pixels;
        print->spare->pixels = NULL;
        print->spare = print->spare->next_spare;
    }
    if (!band->pixels) band->pixels = luar_allocate((size_t)print->bands[0].rows, row_bytes(print));
    uint8_t *pixels = band->pixels;
    pthread_mutex_unlock(&print->lock);
    if (!pixels) print->out_of_memory = true;
    return pixels;
}

static void encode(luar_print *print, luar_band *band) {
    if (!print->format->encode(print, band)) print->out_of_memory = true;
    band->is_encoded = true;
    pthread_mutex_lock(&print->lock);
    band->next_spare = print->spare;
    print->spare = band;
    pthread_mutex_unlock(&print->lock);
}

void luar_print_take(void *context, size_t number, luar_tile tile, const float *rgba) {
    (void)number;
    luar_print *print = context;
    luar_band *band = &print->bands[tile.y / BAND_ROWS];
    uint8_t *to = pixels_of(print, band), bytes[4 * LUAR_LARGEST_TILE * LUAR_LARGEST_TILE];
    if (!to) return;
    size_t length = (size_t)tile.width * (size_t)print->channels;
    to += (size_t)(tile.y - band->y) * row_bytes(print) + (size_t)tile.x * (size_t)print->channels;
    bool spans = tile.width == print->def.width;
    if (!luar_look_to_bytes(&print->def.look, rgba, tile_area(tile), print->channels, spans ? to : bytes,
                            print->def.effort.isa))
        print->needs_alpha = true;
    for (size_t row = 0; !spans && row < (size_t)tile.height; row++)
        memcpy(to + row * row_bytes(print), bytes + row * length, length);
    bool is_complete = atomic_fetch_sub(&band->missing, tile_area(tile)) == tile_area(tile);
    /* Bands wait while it is unknown whether the file will have alpha. */
    if (is_complete && !print->whole && (print->channels == 3 || print->needs_alpha)) encode(print, band);
}

static bool encode_late(void *context, size_t number, int worker) {
    (void)worker;
    luar_print *print = context;
    luar_band *band = &print->bands[number];
    if (band->is_encoded) return true;
    size_t count = (size_t)band->rows * (size_t)print->def.width;
    for (size_t i = 0; !print->needs_alpha && i < count; i++)
        memmove(band->pixels + 3 * i, band->pixels + 4 * i, 3);
    encode(print, band);
    return true;
}

bool luar_print_finish(luar_print *print, const char *path, luar_error *error) {
    if (print->channels == 4 && !print->out_of_memory) {
        if (!print->needs_alpha) print->channels = 3;
        luar_run_jobs(encode_late, print, print->band_count, print->def.effort.threads);
    }
    if (!open_output(print, path, error)) return false;
    if (print->out_of_memory || !print->format->finish(print)) print->output.failure = ENOMEM;
    print->is_open = false;
    return luar_output_close(&print->output, error);
}

void luar_print_free(luar_print *print) {
    if (!print) return;
    if (print->is_open) luar_output_abandon(&print->output);
    for (size_t i = 0; i < print->band_count; i++) {
        luar_free(print->bands[i].pixels);
        luar_free(print->bands[i].encoded);
    }
    pthread_mutex_destroy(&print->lock);
    luar_free(print->bands);
    luar_free(print->whole);
    luar_free(print);
}
