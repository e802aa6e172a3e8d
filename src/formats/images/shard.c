#include "formats/images/shard.h"

#include "formats/output.h"

#include <errno.h>
#include <libdeflate.h>

#define KIND "luar shard "
#define SIGNATURE KIND "0001\n"

typedef struct header {
    char signature[sizeof SIGNATURE - 1];
    uint32_t checksum; /* of the rest of this */
    uint32_t width, height, shard, shards, recipe_size, recipe_checksum;
    struct {
        uint32_t side, checksum;
    } layers[LUAR_SHARD_LAYERS];
} header;

/* Version 2 has room for more layers, and only a file that has one of those is of version 2. */
enum { VERSION_DIGIT = sizeof SIGNATURE - 3, FIRST_ADDED_LAYER = 5 };

static size_t header_size(const header *head) {
    return head->signature[VERSION_DIGIT] == '1' ? offsetof(header, layers[FIRST_ADDED_LAYER]) : sizeof *head;
}

static uint32_t checksum_of(const header *head) {
    return libdeflate_crc32(0, (const char *)head + offsetof(header, width),
                            header_size(head) - offsetof(header, width));
}

static size_t tile_bytes(luar_tile tile) { return tile_area(tile) * sizeof(float[4]); }
static size_t floats_before(const luar_tiling *tiling, size_t number) {
    return 4 * number * (size_t)tiling->side * (size_t)tiling->side;
}

size_t luar_layer_bytes(const luar_tiling *tiling) {
    return sizeof(luar_layer) + floats_before(tiling, luar_tiling_count(tiling)) * sizeof(float);
}

void luar_layer_add_tile(void *context, size_t number, luar_tile tile, const float *rgba) {
    luar_layer *layer = context;
    memcpy(layer->rgba + floats_before(&layer->tiling, number), rgba, tile_bytes(tile));
}

/* Gives its checksum. */
static uint32_t write_layer(const luar_layer *layer, luar_output *output) {
    uint32_t checksum = 0;
    for (size_t i = 0; i < luar_tiling_count(&layer->tiling); i++) {
        const float *rgba = layer->rgba + floats_before(&layer->tiling, i);
        size_t size = tile_bytes(luar_tiling_tile(&layer->tiling, i));
        checksum = libdeflate_crc32(checksum, rgba, size);
        luar_output_append(output, rgba, size);
    }
    return checksum;
}

bool luar_shard_write(const char *path, const luar_layer *const layers[LUAR_SHARD_LAYERS], const char *recipe,
                      size_t recipe_size, luar_error *error) {
    if (recipe_size > LUAR_MAX_RECIPE_BYTES)
        return luar_fail(error, "cannot write %s: its recipe is too long", path);
    luar_output output;
    if (!luar_output_open(&output, path, error)) return false;
    const luar_tiling *tiling = &layers[0]->tiling;
    header head = {.width = (uint32_t)tiling->width,
                   .height = (uint32_t)tiling->height,
                   .shard = (uint32_t)tiling->shard + 1,
                   .shards = (uint32_t)tiling->shards,
                   .recipe_size = (uint32_t)recipe_size,
                   .recipe_checksum = libdeflate_crc32(0, recipe, recipe_size)};
    memcpy(head.signature, SIGNATURE, sizeof head.signature);
    for (int i = FIRST_ADDED_LAYER; i < LUAR_SHARD_LAYERS; i++)
        if (layers[i]) head.signature[VERSION_DIGIT] = '2';
    output.length = header_size(&head);
    luar_output_append(&output, recipe, recipe_size);
    for (int i = 0; i < LUAR_SHARD_LAYERS; i++) {
        if (!layers[i]) continue;
        head.layers[i].side = (uint32_t)layers[i]->tiling.side;
        head.layers[i].checksum = write_layer(layers[i], &output);
    }
    head.checksum = checksum_of(&head);
    luar_output_write_at(&output, 0, &head, header_size(&head));
    return luar_output_close(&output, error);
}

/* Fuzzing builds accept any checksum, or the fuzzer would never reach the code beyond. */
static bool checksums_match(uint32_t checksum, uint32_t other) {
#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
    other = checksum;
#endif
    return checksum == other;
}

static bool is_damaged(luar_text *text) { return luar_text_fail(text, "the shard is damaged"); }

static bool is_valid(const header *head) {
    for (int i = 0; i < LUAR_SHARD_LAYERS; i++) {
        uint32_t side = head->layers[i].side;
        if (side != 16 && side != 32 && side != LUAR_LARGEST_TILE && (side != 0 || i == 0)) return false;
    }
    return head->width - 1 < LUAR_MAX_IMAGE_SIDE && head->height - 1 < LUAR_MAX_IMAGE_SIDE &&
           head->width * head->height <= LUAR_MAX_IMAGE_PIXELS && head->shards <= LUAR_MAX_SHARDS &&
           head->shard - 1 < head->shards && head->recipe_size <= LUAR_MAX_RECIPE_BYTES;
}

static luar_tiling tiling_of(const header *head, int layer) {
    return (luar_tiling){(int)head->width, (int)head->height, (int)head->layers[layer].side,
                         (int)head->shard - 1, (int)head->shards};
}

/* Where the layer begins, or for the one after the last, where the file ends. */
static size_t offset_of(const header *head, int layer) {
    size_t offset = header_size(head) + head->recipe_size;
    for (int i = 0; i < layer; i++) {
        luar_tiling tiling = tiling_of(head, i);
        for (size_t k = tiling.side ? luar_tiling_count(&tiling) : 0; k > 0; k--)
            offset += tile_bytes(luar_tiling_tile(&tiling, k - 1));
    }
    return offset;
}

static bool read_header(header *head, luar_text *text) {
    text->is_binary = true;
    *head = (header){0};
    memcpy(head->signature, SIGNATURE, sizeof head->signature); /* so that a cut-off signature matches */
    size_t size = luar_text_peek(text, head, sizeof *head);
    if (memcmp(head->signature, KIND, strlen(KIND)) != 0)
        return luar_text_fail(text, "this is not a shard file");
    char version = head->signature[VERSION_DIGIT];
    if (memcmp(head->signature, SIGNATURE, VERSION_DIGIT) != 0 || (version != '1' && version != '2'))
        return luar_text_fail(text, "the shard's format is not version 1 or 2, which this luar reads");
    memset((char *)head + header_size(head), 0, sizeof *head - header_size(head));
    if (size < header_size(head)) return luar_text_fail(text, "the shard is cut off after %zu bytes", size);
    if (head->signature[sizeof head->signature - 1] != '\n')
        return luar_text_fail(text, "the shard is damaged, as by a copy in text mode");
    if (!checksums_match(head->checksum, checksum_of(head)) || !is_valid(head)) return is_damaged(text);
    size_t whole = offset_of(head, LUAR_SHARD_LAYERS);
    if (size < whole)
        return luar_text_fail(text, "the shard is cut off after %zu of its %zu bytes", size, whole);
    return size == whole || luar_text_fail(text, "the shard is damaged: it goes on past its end");
}

static bool seek(luar_text *text, size_t offset) {
    return fseek(text->file, (long)offset, SEEK_SET) == 0 || luar_text_fail(text, "%s", strerror(errno));
}

static bool read_bytes(luar_text *text, void *bytes, size_t count, uint32_t *checksum) {
    if (fread(bytes, 1, count, text->file) != count)
        return luar_text_fail(text, "%s", ferror(text->file) ? strerror(errno) : "the shard is cut off");
    *checksum = libdeflate_crc32(*checksum, bytes, count);
    return true;
}

/* Without an image, it only checks. */
static bool read_layer(const header *head, int layer, luar_image *image, luar_text *text) {
    luar_tiling tiling = tiling_of(head, layer);
    float rgba[LUAR_LARGEST_TILE * LUAR_LARGEST_TILE][4];
    uint32_t checksum = 0;
    if (!seek(text, offset_of(head, layer))) return false;
    for (size_t i = 0; i < luar_tiling_count(&tiling); i++) {
        luar_tile tile = luar_tiling_tile(&tiling, i);
        if (!read_bytes(text, rgba, tile_bytes(tile), &checksum)) return false;
        for (size_t row = 0; image && row < (size_t)tile.height; row++)
            memcpy(image->rgba + 4 * (((size_t)tile.y + row) * head->width + (size_t)tile.x),
                   rgba + row * (size_t)tile.width, (size_t)tile.width * sizeof *rgba);
    }
    return checksums_match(checksum, head->layers[layer].checksum) || is_damaged(text);
}

bool luar_shard_read(luar_shard *shard, luar_text *text) {
    header head;
    if (!read_header(&head, text) || !seek(text, header_size(&head))) return false;
    shard->recipe_size = head.recipe_size;
    shard->recipe = luar_allocate(shard->recipe_size, 1);
    if (!shard->recipe) return luar_text_out_of_memory(text);
    uint32_t checksum = 0;
    if (!read_bytes(text, shard->recipe, shard->recipe_size, &checksum)) return false;
    if (!checksums_match(checksum, head.recipe_checksum)) return is_damaged(text);
    for (int i = 0; i < LUAR_SHARD_LAYERS; i++) {
        shard->tilings[i] = tiling_of(&head, i);
        if (head.layers[i].side && !read_layer(&head, i, NULL, text)) return false;
    }
    return true;
}

bool luar_shard_paste(luar_image *image, int layer, luar_text *text) {
    header head;
    if (!read_header(&head, text)) return false;
    if ((int)head.width != image->width || (int)head.height != image->height || !head.layers[layer].side)
        return luar_text_fail(text, "the shard is of another picture");
    return read_layer(&head, layer, image, text);
}
