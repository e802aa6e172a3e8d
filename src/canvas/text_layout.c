#include "canvas/text_layout.h"

enum { REPLACEMENT = 0xfffd, ELLIPSIS = 0x2026, LAST_CODE = 0x10ffff };
static const float SLACK = 0.01F; /* so that text fits the width that it was measured to have */

uint32_t luar_next_character(const char **next, const char *end) {
    static const uint32_t SMALLEST[] = {0, 0x80, 0x800, 0x10000};
    uint32_t lead = (uint8_t) * (*next)++;
    if (lead < 0x80) return lead;
    if (lead < 0xc0 || lead >= 0xf8) return REPLACEMENT;
    int tail = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
    uint32_t code = lead & 0x3fU >> tail;
    for (int i = 0; i < tail; i++) {
        if (*next == end || (**next & 0xc0) != 0x80) return REPLACEMENT;
        code = code << 6 | (*(*next)++ & 0x3f);
    }
    return code >= SMALLEST[tail] && code <= LAST_CODE ? code : REPLACEMENT;
}

static void advance(luar_text_layout *line, uint32_t code, int columns) {
    luar_spacing spacing = {0, (float)(columns * LUAR_CELL_WIDTH)};
    float scale = line->in_cells ? 1 : line->size;
    if (!line->in_cells) spacing = luar_font_spacing(line->font, line->bold, line->code, code);
    line->code = code;
    line->x = line->pen + spacing.kerning * scale;
    line->pen = line->x + spacing.advance * scale;
}

bool luar_text_layout_step(luar_text_layout *line) {
    while (line->next < line->end) {
        uint32_t code = luar_next_character(&line->next, line->end);
        if (code == '\t' || code == '\n' || code == '\r') code = ' ';
        int columns = luar_font_columns(code);
        if (columns == 0) continue;
        advance(line, columns > 0 ? code : REPLACEMENT, columns > 0 ? columns : 1);
        return true;
    }
    if (!line->ellipsis) return false;
    line->ellipsis = false;
    advance(line, ELLIPSIS, 1);
    return true;
}

void luar_text_layout_fill(luar_text_layout *line, float width) {
    luar_text_layout ahead = *line;
    while (luar_text_layout_step(&ahead)) {
        if (ahead.pen > width + SLACK) return;
        *line = ahead;
    }
    line->next = line->end;
}

luar_text_layout luar_text_layout_of(const luar_draw_list *drawing, const luar_draw_command *command,
                                     luar_font *font, bool in_cells) {
    const char *text = drawing->strings.items + command->text.start;
    luar_text_layout line = {
        font, in_cells, command->text.bold, command->text.size, text, .end = text + command->text.length};
    luar_text_layout trial = line;
    luar_text_layout_fill(&trial, command->width);
    if (trial.next == trial.end) {
        line.pen = (command->width - trial.pen) * command->text.align;
        return line;
    }
    trial = line;
    advance(&trial, ELLIPSIS, 1);
    line.ellipsis = trial.pen <= command->width + SLACK;
    luar_text_layout_fill(&trial, command->width);
    line.end = trial.next;
    return line;
}
