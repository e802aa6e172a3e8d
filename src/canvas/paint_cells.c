/* Paints a drawing onto terminal cells. Areas are counted in half cells, which are square. */
#include "canvas/icons.h"
#include "canvas/rect.h"
#include "canvas/text_layout.h"

typedef struct painter {
    luar_cells *cells;
    luar_draw_transform at;
    rect clip;
    uint32_t color; /* 0xRRGGBB */
    int alpha;
} painter;

static uint32_t mix(uint32_t under, uint32_t over, int alpha) {
    uint32_t mixed = 0;
    for (int shift = 0; shift < 24; shift += 8)
        mixed |= ((over >> shift & 255) * alpha + (under >> shift & 255) * (255 - alpha) + 127) / 255
                 << shift;
    return mixed;
}

static luar_cell *cell_at(const painter *b, int x, int row) {
    return b->cells->items + (size_t)row * (size_t)b->cells->width + x;
}

static bool shows_picture(const luar_cell *cell) {
    return cell->glyph == ' ' || cell->glyph == LUAR_UPPER_HALF;
}

/* Takes out a glyph, and the other half of a wide one with it. */
static void erase(const painter *b, int x, int row) {
    luar_cell *cell = cell_at(b, x, row);
    if (cell->glyph == LUAR_WIDE_TAIL && x > 0) cell[-1].glyph = ' ';
    if (x + 1 < b->cells->width && cell[1].glyph == LUAR_WIDE_TAIL) cell[1].glyph = ' ';
    cell->glyph = ' ';
}

/* Text shows through a faint tint, which then covers both halves of its cell. */
static void tint(const painter *b, int x, int y, int alpha) {
    luar_cell *cell = cell_at(b, x, y / 2);
    if (!shows_picture(cell) && alpha > 200) erase(b, x, y / 2);
    if (!shows_picture(cell)) {
        if (y % 2) return;
        cell->foreground = mix(cell->foreground, b->color, alpha);
        cell->background = mix(cell->background, b->color, alpha);
        return;
    }
    if (cell->glyph == ' ') cell->foreground = cell->background;
    uint32_t *half = y % 2 ? &cell->background : &cell->foreground;
    *half = alpha == 255 ? b->color : mix(*half, b->color, alpha);
    cell->glyph = cell->foreground == cell->background ? ' ' : LUAR_UPPER_HALF;
}

static void put(const painter *b, int x, int row, uint32_t glyph, int columns) {
    if (x < b->clip.left || x + columns > b->clip.right || 2 * row < b->clip.top || 2 * row >= b->clip.bottom)
        return;
    luar_cell *cell = cell_at(b, x, row);
    uint32_t background =
        cell->glyph == LUAR_UPPER_HALF ? mix(cell->foreground, cell->background, 128) : cell->background;
    for (int i = 0; i < columns; i++) erase(b, x + i, row);
    for (int i = 0; i < columns; i++)
        cell[i] = (luar_cell){i ? LUAR_WIDE_TAIL : glyph, mix(background, b->color, b->alpha), background};
}

static void paint_box(const painter *b, rect box) {
    rect shown = overlap(box, b->clip);
    for (int y = shown.top; y < shown.bottom; y++)
        for (int x = shown.left; x < shown.right; x++) tint(b, x, y, b->alpha);
}

static void paint_shadow(const painter *b, rect box) {
    paint_box(b, (rect){box.right, box.top + 1, box.right + 1, box.bottom});
    paint_box(b, (rect){box.left + 1, box.bottom, box.right + 1, box.bottom + 1});
}

static void paint_fade(const painter *b, rect box, luar_side side) {
    rect shown = overlap(box, b->clip);
    for (int y = shown.top; y < shown.bottom; y++)
        for (int x = shown.left; x < shown.right; x++)
            tint(b, x, y, b->alpha * fade_at(box, side, fades_across(side) ? x : y) / 255);
}

static void paint_outline(const painter *b, rect box) {
    static const uint32_t BORDER[3][3] = {{U'╭', U'─', U'╮'}, {U'│', 0, U'│'}, {U'╰', U'─', U'╯'}};
    rect shown = overlap(box, b->clip);
    int top = box.top >> 1, bottom = (box.bottom - 1) >> 1;
    if (top >= bottom || box.left + 1 >= box.right) return;
    for (int row = shown.top / 2; 2 * row < shown.bottom; row++)
        for (int x = shown.left; x < shown.right; x++) {
            uint32_t glyph = BORDER[(row > top) + (row == bottom)][(x > box.left) + (x == box.right - 1)];
            if (glyph) put(b, x, row, glyph, 1);
        }
}

/* A horizontal line is drawn with box characters. Any other is plotted, one half cell to a column or to a
 * row. */
static void paint_line(const painter *b, const luar_draw_command *command, rect box) {
    float x = (command->x + b->at.x) * b->at.scale, y = (command->y + b->at.y) * b->at.scale;
    rect span = {min_int(box.left, box.right), min_int(box.top, box.bottom), max_int(box.left, box.right),
                 max_int(box.top, box.bottom)};
    rect shown = overlap(span, b->clip);
    if (command->height == 0) {
        for (int column = shown.left; column < shown.right; column++)
            put(b, column, round_to_int(y / 2 - 0.5F), command->thickness > 2 ? U'━' : U'─', 1);
    } else if (fabsf(command->width) > fabsf(command->height)) {
        for (int column = shown.left; column < shown.right; column++) {
            int row = round_to_int(y + ((float)column + 0.5F - x) * command->height / command->width - 0.5F);
            paint_box(b, (rect){column, row, column + 1, row + 1});
        }
    } else {
        for (int row = shown.top; row < shown.bottom; row++) {
            int column = round_to_int(x + ((float)row + 0.5F - y) * command->width / command->height - 0.5F);
            paint_box(b, (rect){column, row, column + 1, row + 1});
        }
    }
}

static int middle_row(rect box) { return (box.top + box.bottom) >> 2; }

static void paint_text(const painter *b, rect box, luar_text_layout line) {
    while (luar_text_layout_step(&line)) {
        int x = box.left + round_to_int(line.x / LUAR_CELL_WIDTH - 0.25F);
        if (x >= b->clip.right) return;
        put(b, x, middle_row(box), line.code, round_to_int((line.pen - line.x) / LUAR_CELL_WIDTH));
    }
}

void luar_paint_cells(const luar_draw_list *drawing, luar_draw_transform transform, luar_font *font,
                      luar_cells *cells) {
    rect whole = {0, 0, cells->width, 2 * cells->height};
    transform.scale = 1.0F / LUAR_CELL_WIDTH;
    painter b = {.cells = cells, .at = transform, .clip = whole};
    for (size_t i = 0; i < drawing->commands.count; i++) {
        const luar_draw_command *command = &drawing->commands.items[i];
        rect box = rect_of(command, transform);
        b.color = command->color >> 8, b.alpha = (int)(command->color & 255);
        switch (command->kind) {
        case LUAR_DRAW_CLIP: b.clip = overlap(box, whole); break;
        case LUAR_DRAW_BOX: paint_box(&b, box); break;
        case LUAR_DRAW_OUTLINE: paint_outline(&b, box); break;
        case LUAR_DRAW_SHADOW: paint_shadow(&b, box); break;
        case LUAR_DRAW_FADE: paint_fade(&b, box, command->side); break;
        case LUAR_DRAW_LINE: paint_line(&b, command, box); break;
        case LUAR_DRAW_ICON:
            put(&b, (box.left + box.right) >> 1, middle_row(box), command->icon->glyph, 1);
            break;
        case LUAR_DRAW_TEXT: paint_text(&b, box, luar_text_layout_of(drawing, command, font, true)); break;
        }
    }
}
