#include "formats/vox/chunk.h"

vox_chunk luar_vox_take(vox_chunk *chunk, size_t count, size_t size) {
    vox_chunk taken = *chunk;
    taken.size = count * size;
    if (count > chunk->size / size) {
        luar_text_fail(chunk->text, "the chunk %s is too short for what it says that it holds", chunk->id);
        taken.size = chunk->size = 0;
    }
    chunk->at += taken.size;
    chunk->size -= taken.size;
    return taken;
}

uint32_t luar_vox_integer(vox_chunk *chunk) {
    uint32_t number = 0;
    vox_chunk bytes = luar_vox_take(chunk, 1, sizeof number);
    memcpy(&number, bytes.at, bytes.size);
    return number;
}

static luar_word take_string(vox_chunk *chunk) {
    vox_chunk bytes = luar_vox_take(chunk, luar_vox_integer(chunk), 1);
    return (luar_word){(const char *)bytes.at, bytes.size};
}

vox_chunk luar_vox_dictionary(vox_chunk *chunk) {
    size_t strings = 2 * (size_t)luar_vox_integer(chunk);
    vox_chunk entries = *chunk;
    for (; strings > 0 && !chunk->text->failed; strings--) take_string(chunk);
    entries.size = (size_t)(chunk->at - entries.at);
    return entries;
}

luar_word luar_vox_lookup(vox_chunk entries, const char *key) {
    while (entries.size > 0) {
        luar_word name = take_string(&entries), value = take_string(&entries);
        if (word_is(name, key)) return value;
    }
    return (luar_word){"", 0};
}

void luar_vox_numbers(vox_chunk entries, const char *key, double *numbers, int count) {
    luar_word value = luar_vox_lookup(entries, key);
    char copy[128];
    (void)snprintf(copy, sizeof copy, "%.*s", (int)value.length, value.start);
    const char *at = copy;
    for (int i = 0; i < count && value.length > 0; i++) {
        at += strspn(at, " ");
        if (luar_parse_number(&at, &numbers[i]) && fabs(numbers[i]) <= INT32_MAX && (!*at || *at == ' '))
            continue;
        numbers[i] = 0;
        luar_text_fail(entries.text, "%s in the chunk %s cannot be '%.*s'", key, entries.id,
                       WORD_QUOTED(value));
    }
}
