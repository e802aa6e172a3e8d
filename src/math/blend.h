/* Numbers that are part of the way from those of one block to those of another. */
#ifndef LUAR_MATH_BLEND_H
#define LUAR_MATH_BLEND_H
#include <stdbool.h>
#include <stddef.h>

/* Each takes and gives blocks of luar_allocate, and gives NULL if either is. Running out of memory clears
 * *ok. */
void *luar_blend_doubles(void *from, void *to, size_t count, double share, bool *ok);
void *luar_blend_floats(void *from, void *to, size_t count, double share, bool *ok);
#endif
