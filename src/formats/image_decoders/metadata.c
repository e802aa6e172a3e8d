#include "formats/image_decoders/metadata.h"

#include "formats/image_decoders/decoders.h"

typedef struct span {
    const uint8_t *bytes;
    size_t size;
} span;

/* At most `size` bytes from `start`, and none if that is past the end. */
static span slice(span whole, size_t start, size_t size) {
    if (start > whole.size) return (span){whole.bytes, 0};
    return (span){whole.bytes + start, size < whole.size - start ? size : whole.size - start};
}

static bool has_at(span whole, size_t start, const char *text) {
    span part = slice(whole, start, strlen(text));
    return part.size == strlen(text) && memcmp(part.bytes, text, part.size) == 0;
}

/* Gives 0 past the end. */
static size_t number_at(span whole, size_t start, size_t size, bool big_endian) {
    span part = slice(whole, start, size);
    size_t number = 0;
    for (size_t i = 0; part.size == size && i < size; i++)
        number = number << 8 | part.bytes[big_endian ? i : size - 1 - i];
    return number;
}

/* EXIF is a TIFF header and directories. JPEG puts a label before it, and so do some writers of the others.
 */
static int exif_orientation(span exif) {
    enum { LABEL_SIZE = 6, ENTRY_SIZE = 12, ORIENTATION_TAG = 0x112, LAST_ORIENTATION = 8 };
    if (has_at(exif, 0, "Exif")) exif = slice(exif, LABEL_SIZE, SIZE_MAX);
    bool big_endian = has_at(exif, 0, "MM");
    if (!big_endian && !has_at(exif, 0, "II")) return 0;
    span directory = slice(exif, number_at(exif, 4, 4, big_endian), SIZE_MAX);
    span entries = slice(directory, 2, ENTRY_SIZE * number_at(directory, 0, 2, big_endian));
    for (size_t at = 0; at < entries.size; at += ENTRY_SIZE) {
        size_t value = number_at(entries, at + 8, 2, big_endian);
        if (number_at(entries, at, 2, big_endian) == ORIENTATION_TAG && value <= LAST_ORIENTATION)
            return (int)value;
    }
    return 0;
}

static int jpeg_orientation(span file) {
    enum { APP1 = 0xFFE1, START_OF_SCAN = 0xFFDA, PADDING = 0xFFFF };
    for (size_t at = 2; has_at(file, at, "\xFF");) {
        size_t marker = number_at(file, at, 2, true), length = number_at(file, at + 2, 2, true);
        if (marker == START_OF_SCAN) break;
        span segment = slice(slice(file, at + 2, length), 2, SIZE_MAX);
        if (marker == APP1 && has_at(segment, 0, "Exif")) return exif_orientation(segment);
        at += marker == PADDING ? 1 : 2 + length;
    }
    return 0;
}

static int webp_orientation(span file) {
    for (size_t at = 12, length = 0; at < file.size; at += 8 + length + length % 2) {
        length = number_at(file, at + 4, 4, false);
        if (has_at(file, at, "EXIF")) return exif_orientation(slice(file, at + 8, length));
    }
    return 0;
}

/* Writers of sRGB give 1 / 2.2 for readers that know no better, so that stands for sRGB. */
static double png_gamma(span chunk) {
    double gamma = 100000 / fmax((double)number_at(chunk, 0, 4, true), 1);
    return gamma >= 0.1 && gamma <= 10 && fabs(gamma - 2.2) > 0.03 ? gamma : 0;
}

static luar_image_metadata png_metadata(span file) {
    luar_image_metadata metadata = {0};
    bool overrides_gamma = false;
    for (size_t at = 8, length = 0; at < file.size && !has_at(file, at + 4, "IEND"); at += 12 + length) {
        length = number_at(file, at, 4, true);
        span chunk = slice(file, at + 8, length);
        if (has_at(file, at + 4, "eXIf")) metadata.orientation = exif_orientation(chunk);
        if (has_at(file, at + 4, "gAMA")) metadata.gamma = png_gamma(chunk);
        overrides_gamma |= has_at(file, at + 4, "sRGB");
    }
    if (overrides_gamma) metadata.gamma = 0;
    return metadata;
}

luar_image_metadata luar_read_image_metadata(const uint8_t *file, size_t size) {
    span whole = {file, size};
    if (has_at(whole, 0, "\x89PNG")) return png_metadata(whole);
    if (has_at(whole, 0, "\xFF\xD8")) return (luar_image_metadata){.orientation = jpeg_orientation(whole)};
    return (luar_image_metadata){.orientation = luar_is_webp(file, size) ? webp_orientation(whole) : 0};
}
