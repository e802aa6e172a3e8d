/* Numbers that are part of the way from those of one block to those of another. */
#ifndef LUAR_MATH_LERP_H
#define LUAR_MATH_LERP_H
#include <stdbool.h>
#include <stddef.h>

/* Each takes and gives blocks of luar_allocate, and gives NULL if either is. Running out of memory clears
 * *ok. */
void *luar_lerp_doubles(void *from, void *to, size_t count, double share, bool *ok);
void *luar_lerp_floats(void *from, void *to, size_t count, double share, bool *ok);
#endif
