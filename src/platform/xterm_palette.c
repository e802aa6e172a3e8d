/* The palette's colour cube has no level between 0 and 95, so the nearest entry to any dark colour is a grey.
 * A cell of a picture whose two pixels are alike is therefore drawn with a shade character, which mixes two.
 */
#include "platform/xterm_palette.h"

enum { FIRST_OF_CUBE = 16, FIRST_GREY = 232 };
static const int STEPS[6] = {0, 95, 135, 175, 215, 255};

typedef struct rgb {
    int level[3];
} rgb;

static rgb unpack(uint32_t color) {
    return (rgb){{(int)(color >> 16 & 255), (int)(color >> 8 & 255), (int)(color & 255)}};
}

/* Goes so many quarters of the way from one colour to another, which may be past it. */
static rgb towards(rgb from, rgb to, int quarters) {
    for (int i = 0; i < 3; i++) {
        int level = from.level[i] + (to.level[i] - from.level[i]) * quarters / 4;
        from.level[i] = level < 0 ? 0 : level > 255 ? 255 : level;
    }
    return from;
}

/* A wrong hue looks far worse than a wrong brightness. */
static int color_error(rgb a, rgb b) {
    int red = a.level[0] - b.level[0], green = a.level[1] - b.level[1], blue = a.level[2] - b.level[2];
    int light = red + 2 * green + blue, red_green = 4 * (red - green),
        yellow_blue = 2 * (red + green) - 4 * blue;
    return light * light + red_green * red_green + yellow_blue * yellow_blue / 2;
}

typedef struct entry {
    uint32_t number;
    rgb color;
    int error;
} entry;

/* The nearest of the 24 greys, and of the corners around it in the 6 x 6 x 6 cube. */
static entry nearest_entry(rgb wanted) {
    int below[3];
    for (int i = 0; i < 3; i++) below[i] = wanted.level[i] <= 95 ? 0 : (wanted.level[i] - 56) / 40;
    int light = (wanted.level[0] + 2 * wanted.level[1] + wanted.level[2]) / 4;
    int grey = light >= 233 ? 23 : (light - 3) / 10;
    entry best = {(uint32_t)(FIRST_GREY + grey), {{8 + 10 * grey, 8 + 10 * grey, 8 + 10 * grey}}, 0};
    best.error = color_error(wanted, best.color);
    for (int corner = 0; corner < 8; corner++) {
        int r = below[0] + (corner & 1), g = below[1] + (corner >> 1 & 1), b = below[2] + (corner >> 2);
        rgb color = {{STEPS[r], STEPS[g], STEPS[b]}};
        int error = color_error(wanted, color);
        if (error < best.error) best = (entry){(uint32_t)(FIRST_OF_CUBE + 36 * r + 6 * g + b), color, error};
    }
    return best;
}

luar_cell luar_cell_in_palette(luar_cell cell) {
    static const uint32_t SHADES[] = {[1] = U'░', [2] = U'▒'}; /* by the quarters that they cover */
    rgb upper = unpack(cell.foreground), lower = unpack(cell.background);
    entry foreground = nearest_entry(upper), background = nearest_entry(lower);
    luar_cell best = {cell.glyph, foreground.number, background.number};
    if (cell.glyph != LUAR_UPPER_HALF) return best;
    int least = (foreground.error + background.error) / 2; /* a stipple has to be clearly better */
    rgb mean = towards(upper, lower, 2);
    entry base = nearest_entry(mean);
    for (int quarters = 1; quarters <= 2; quarters++) {
        entry other = nearest_entry(towards(base.color, mean, 16 / quarters));
        rgb mixed = towards(base.color, other.color, quarters);
        int error = color_error(upper, mixed) + color_error(lower, mixed);
        if (error < least) least = error, best = (luar_cell){SHADES[quarters], other.number, base.number};
    }
    return best;
}
