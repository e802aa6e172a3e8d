/* A file is a magic string, a version, the length of a header, that header as a Python dictionary, and then
 * the numbers. */
#include "formats/npy.h"

#include "base/stop.h"

#include <errno.h>
#include <stdlib.h>

#define MAGIC "\x93NUMPY"
#define TYPE_ADVICE "save whole or real numbers, as with array.astype('float32')"

enum {
    MAGIC_BYTES = sizeof MAGIC - 1,
    MOST_HEADER_BYTES = 1 << 16,
    CHUNK = 1 << 13, /* numbers that are converted at once */
};

typedef struct number_type {
    const char *code;
    size_t size;
    luar_voxel_format format;
    float offset;
    void (*to_floats)(const void *from, float *to, size_t count); /* NULL where the size stays */
} number_type;

#define DEFINE_CONVERSION(type)                                                                              \
    static void floats_of_##type(const void *from, float *to, size_t count) {                                \
        for (size_t i = 0; i < count; i++) to[i] = (float)((const type *)from)[i];                           \
    }
DEFINE_CONVERSION(int32_t)
DEFINE_CONVERSION(uint32_t)
DEFINE_CONVERSION(int64_t)
DEFINE_CONVERSION(uint64_t)
DEFINE_CONVERSION(double)

static const number_type TYPES[] = {
    {"b1", 1, LUAR_VOXEL_BYTE, 0, NULL},
    {"u1", 1, LUAR_VOXEL_BYTE, 0, NULL},
    {"i1", 1, LUAR_VOXEL_BYTE, INT8_MIN, NULL},
    {"u2", 2, LUAR_VOXEL_SHORT, 0, NULL},
    {"i2", 2, LUAR_VOXEL_SHORT, INT16_MIN, NULL},
    {"f2", 2, LUAR_VOXEL_HALF, 0, NULL},
    {"f4", 4, LUAR_VOXEL_FLOAT, 0, NULL},
    {"u4", 4, LUAR_VOXEL_FLOAT, 0, floats_of_uint32_t},
    {"i4", 4, LUAR_VOXEL_FLOAT, 0, floats_of_int32_t},
    {"u8", 8, LUAR_VOXEL_FLOAT, 0, floats_of_uint64_t},
    {"i8", 8, LUAR_VOXEL_FLOAT, 0, floats_of_int64_t},
    {"f8", 8, LUAR_VOXEL_FLOAT, 0, floats_of_double},
};

typedef struct npy_header {
    const number_type *type;
    bool big_endian, fortran_order;
    double size[3]; /* along x, y and z */
} npy_header;

static bool read_bytes(luar_text *text, void *to, size_t count) {
    if (fread(to, 1, count, text->file) == count) return true;
    return luar_text_fail(text, "%s", ferror(text->file) ? strerror(errno) : "the file ends too soon");
}

static const char *skip_blanks(const char *at) { return at + strspn(at, " \t\r\n"); }

/* Where the value of a key begins, or NULL. */
static const char *find_value(const char *dictionary, const char *key) {
    for (const char *at = dictionary; (at = strstr(at, key));) {
        at += strlen(key);
        if (*at != '\'' && *at != '"') continue;
        at = skip_blanks(at + 1);
        if (*at == ':') return skip_blanks(at + 1);
    }
    return NULL;
}

static bool fail_header(luar_text *text, const char *key) {
    return luar_text_fail(text, "the header is damaged: it has no valid '%s'", key);
}

static bool parse_type(npy_header *header, luar_text *text, const char *at) {
    if (at && *at == '[') return luar_text_fail(text, "the array holds records: " TYPE_ADVICE);
    if (!at || (*at != '\'' && *at != '"')) return fail_header(text, "descr");
    const char *name = at + 1, *code = name + (*name && strchr("<>|=", *name));
    size_t length = strspn(code, "abcdefghijklmnopqrstuvwxyzMOSUV0123456789[]");
    if (code[length] != *at) return fail_header(text, "descr");
    header->big_endian = *name == '>';
    for (size_t i = 0; i < sizeof TYPES / sizeof *TYPES; i++) {
        if (length != 2 || memcmp(code, TYPES[i].code, 2) != 0) continue;
        header->type = &TYPES[i];
        return true;
    }
    luar_word whole = {name, (size_t)(code - name) + length};
    return luar_text_fail(text, "the array's type is '%.*s': " TYPE_ADVICE, WORD_QUOTED(whole));
}

static bool parse_order(npy_header *header, luar_text *text, const char *at) {
    header->fortran_order = at && strncmp(at, "True", 4) == 0;
    return header->fortran_order || (at && strncmp(at, "False", 5) == 0) ||
           fail_header(text, "fortran_order");
}

static bool parse_shape(npy_header *header, luar_text *text, const char *start) {
    if (!start || *start != '(') return fail_header(text, "shape");
    const char *at = start + 1;
    int axes = 0;
    for (at += strspn(at, " "); text_is_digit(*at); at += strspn(at, "L, ")) { /* Python 2 wrote 64L */
        char *end = NULL;
        double length = (double)strtoull(at, &end, 10);
        if (++axes <= 3) header->size[3 - axes] = length;
        at = end;
    }
    if (*at != ')') return fail_header(text, "shape");
    luar_word shape = {start, (size_t)(at + 1 - start)};
    return axes == 3 ||
           luar_text_fail(text, "a grid has three axes, [z][y][x], but the array's shape is %.*s",
                          WORD_QUOTED(shape));
}

/* Leaves the file at the first number. */
static bool read_header(npy_header *header, luar_text *text) {
    uint8_t start[MAGIC_BYTES + 2] = {0};
    size_t got = fread(start, 1, sizeof start, text->file);
    if (memcmp(start, "PK", 2) == 0)
        return luar_text_fail(text, "it is a ZIP or .npz archive: unzip it, and name a .npy file from it");
    if (got == 0) return luar_text_fail(text, "the file is empty");
    if (memcmp(start, MAGIC, got < MAGIC_BYTES ? got : MAGIC_BYTES) != 0)
        return luar_text_fail(text, "it is not a .npy file, as numpy.save writes");
    int version = start[MAGIC_BYTES];
    if (got == sizeof start && (version < 1 || version > 3))
        return luar_text_fail(text, "it is in version %d of the .npy format, and luar reads 1 to 3", version);
    uint32_t length = 0;
    if (!read_bytes(text, &length, version == 1 ? 2 : 4)) return false;
    if (length > MOST_HEADER_BYTES) return luar_text_fail(text, "the header is damaged: it is too long");
    char *dictionary = luar_allocate_zeroed(length + 1, 1);
    if (!dictionary) return luar_text_out_of_memory(text);
    bool ok = read_bytes(text, dictionary, length) &&
              parse_type(header, text, find_value(dictionary, "descr")) &&
              parse_order(header, text, find_value(dictionary, "fortran_order")) &&
              parse_shape(header, text, find_value(dictionary, "shape"));
    luar_free(dictionary);
    return ok;
}

static bool check_length(const npy_header *header, luar_text *text, size_t file_size) {
    const double *size = header->size;
    double wanted = size[0] * size[1] * size[2] * (double)header->type->size;
    double found = (double)file_size - (double)ftell(text->file);
    return found == wanted ||
           luar_text_fail(text,
                          "%s: the shape (%.0f, %.0f, %.0f) calls for %.0f bytes of numbers, but it has %.0f",
                          found < wanted ? "the file ends too soon" : "the file is too long", size[2],
                          size[1], size[0], wanted, found);
}

static void swap_bytes(void *numbers, size_t size, size_t count) {
    uint16_t *shorts = numbers;
    uint32_t *words = numbers;
    uint64_t *longs = numbers;
    for (size_t i = 0; size == 2 && i < count; i++) shorts[i] = __builtin_bswap16(shorts[i]);
    for (size_t i = 0; size == 4 && i < count; i++) words[i] = __builtin_bswap32(words[i]);
    for (size_t i = 0; size == 8 && i < count; i++) longs[i] = __builtin_bswap64(longs[i]);
}

/* Reads the next numbers of the file, and stores them as a grid does. */
static bool read_numbers(const npy_header *header, luar_text *text, uint8_t *to, size_t count) {
    const number_type *type = header->type;
    uint64_t wide[CHUNK];
    for (size_t first = 0; first < count; first += CHUNK, to += CHUNK * voxel_bytes(type->format)) {
        if (luar_is_stopping()) return luar_text_fail(text, "stopped");
        size_t length = count - first < CHUNK ? count - first : CHUNK;
        void *numbers = type->to_floats ? (void *)wide : to;
        if (!read_bytes(text, numbers, length * type->size)) return false;
        if (header->big_endian) swap_bytes(numbers, type->size, length);
        if (type->to_floats) type->to_floats(wide, (float *)to, length);
        /* Flipping the sign bit of a signed number subtracts the offset. */
        for (size_t i = 1; type->offset < 0 && i <= length; i++) to[i * type->size - 1] ^= 0x80;
    }
    return true;
}

/* Planes of constant x, as they lie in a file in Fortran's order: z runs fastest. */
typedef struct x_planes {
    uint8_t *bytes;
    size_t stride; /* in bytes */
    int first, count;
} x_planes;

static inline __attribute__((always_inline)) void transpose(const x_planes *planes, const luar_voxels *to,
                                                            size_t size) {
    const uint8_t *from = planes->bytes;
    for (int y = 0; y < to->size[1]; y++)
        for (int z = 0; z < to->size[2]; z++, from += size) {
            uint8_t *row = (uint8_t *)to->data + voxel_index(to, planes->first, y, z) * size;
            for (size_t x = 0; x < (size_t)planes->count; x++)
                memcpy(row + x * size, from + x * planes->stride, size);
        }
}

/* Takes enough planes at a time to write whole cache lines. Their stride is no power of two, which would have
 * them evict each other. */
static bool read_transposed(const npy_header *header, luar_text *text, const luar_voxels *to) {
    size_t size = voxel_bytes(to->format), plane = (size_t)to->size[1] * (size_t)to->size[2];
    int most = LUAR_ALIGNMENT / (int)size < to->size[0] ? LUAR_ALIGNMENT / (int)size : to->size[0];
    x_planes planes = {.stride = plane * size + LUAR_ALIGNMENT};
    planes.bytes = luar_allocate((size_t)most, planes.stride);
    if (!planes.bytes) return luar_text_out_of_memory(text);
    bool ok = true;
    for (; ok && planes.first < to->size[0]; planes.first += most) {
        planes.count = to->size[0] - planes.first < most ? to->size[0] - planes.first : most;
        for (size_t x = 0; ok && x < (size_t)planes.count; x++)
            ok = read_numbers(header, text, planes.bytes + x * planes.stride, plane);
        if (ok && size == 1) transpose(&planes, to, 1);
        if (ok && size == 2) transpose(&planes, to, 2);
        if (ok && size == 4) transpose(&planes, to, 4);
    }
    luar_free(planes.bytes);
    return ok;
}

bool luar_npy_read(luar_voxel_grid *grid, luar_text *text, const luar_box *bounds) {
    text->is_binary = true;
    size_t file_size = luar_text_peek(text, &(char){0}, 1);
    npy_header header = {.type = TYPES};
    if (text->failed || !read_header(&header, text) || !check_length(&header, text, file_size)) return false;
    luar_error error;
    if (!luar_grid_allocate(grid, header.size, header.type->format, bounds, &error))
        return luar_text_fail(text, "%s", error.message);
    grid->samples.offset = header.type->offset;
    return header.fortran_order
               ? read_transposed(&header, text, &grid->samples)
               : read_numbers(&header, text, grid->samples.data, voxel_count(&grid->samples));
}
