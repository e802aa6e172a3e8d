/* Frames for terminals that speak kitty's graphics protocol. `keys` are the command's own, such as "a=T". */
#ifndef LUAR_KITTY_GRAPHICS_H
#define LUAR_KITTY_GRAPHICS_H
#include "canvas/canvas.h"

#include <stdbool.h>

/* Through shared memory, which a terminal on another machine cannot read. */
bool luar_kitty_share(const luar_frame *frame, const char *keys);
/* Compressed, through the terminal's own stream. */
bool luar_kitty_stream(const luar_frame *frame, const char *keys);
#endif
