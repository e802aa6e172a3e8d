#include "formats/binary.h"

enum { LONGEST_NUMBER = 8 }; /* binary_number loads this much, whatever the type */

void luar_binary_begin(luar_binary *binary, luar_text *text, size_t offset, bool big_endian) {
    *binary = (luar_binary){.text = text, .big_endian = big_endian};
    text->is_binary = true;
    if (fseek(text->file, (long)offset, SEEK_SET) != 0) luar_text_fail(text, "the file ends too soon");
}

void luar_binary_refill(luar_binary *binary, size_t size) {
    size_t left = binary->count - binary->at;
    memmove(binary->bytes, binary->bytes + binary->at, left);
    binary->at = 0;
    binary->count = left + fread(binary->bytes + left, 1, sizeof binary->bytes - LONGEST_NUMBER - left,
                                 binary->text->file);
    if (binary->count >= size) return;
    luar_text_fail(binary->text, "the file ends too soon");
    memset(binary->bytes, 0, size);
    binary->count = size;
}

size_t luar_binary_remainder(const luar_binary *binary) {
    char more[LONGEST_NUMBER];
    return binary->count - binary->at + fread(more, 1, sizeof more, binary->text->file);
}
