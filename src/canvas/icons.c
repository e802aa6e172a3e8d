#include "canvas/icons.h"

#include <string.h>

static const luar_icon ICONS[] = {
    {"check", U'✓', 1.8F, 2, {{-3.7F, 0.3F, -1.2F, 2.9F}, {-1.2F, 2.9F, 3.7F, -2.8F}}},
    {"close", U'×', 1.4F, 2, {{-3.5F, -3.5F, 3.5F, 3.5F}, {-3.5F, 3.5F, 3.5F, -3.5F}}},
    {"right", U'▸', 1.4F, 2, {{-1.5F, -3.5F, 2, 0}, {2, 0, -1.5F, 3.5F}}},
    {"down", U'▾', 1.4F, 2, {{-3.5F, -1.5F, 0, 2}, {0, 2, 3.5F, -1.5F}}},
    {"plus", U'+', 1.2F, 2, {{-3, 0.5F, 4, 0.5F}, {0.5F, -3, 0.5F, 4}}},
    {"minus", U'−', 1.2F, 1, {{-4, 0.5F, 3, 0.5F}}},
    {"knob", U'●', 12, 1, {{0}}},
    {"marker", U'•', 5, 1, {{0}}},
    {"blank", U' ', 0, 0, {{0}}},
};

const luar_icon *luar_find_icon(const char *name) {
    for (size_t i = 0; i < sizeof ICONS / sizeof *ICONS; i++)
        if (strcmp(ICONS[i].name, name) == 0) return &ICONS[i];
    return NULL;
}
