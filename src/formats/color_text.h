/* Colours as CSS writes them. */
#ifndef LUAR_COLOR_TEXT_H
#define LUAR_COLOR_TEXT_H
#include <stdbool.h>
#include <stddef.h>

/* Reads "#rrggbb", "#rgb" or a name such as "teal", in any letter case. Gives sRGB from 0 to 255. */
bool luar_parse_color(const char *text, size_t length, double color[3]);
#endif
