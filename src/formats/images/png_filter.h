/* PNG stores each byte of a row as its difference from a prediction. A filter is one way of predicting. */
#ifndef LUAR_PNG_FILTER_H
#define LUAR_PNG_FILTER_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

size_t luar_png_filter_room(size_t length);
/* Gives a filter's number and then the `length` filtered bytes, somewhere in `room`. The pixels lie in a
 * block from luar_allocate. `above` is the row before, or NULL to do without. */
uint8_t *luar_png_filter(const uint8_t *pixels, const uint8_t *above, size_t length, size_t channels,
                         uint8_t *room);

size_t luar_png_unfilter_lead(size_t length);
/* The block, from luar_allocate, has that much room and then the rows, each a filter's number and `length`
 * bytes. Leaves the pixels at its start. Returns false if a filter is unknown. */
bool luar_png_unfilter(uint8_t *block, size_t width, size_t height, size_t channels);
#endif
