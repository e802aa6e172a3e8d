/* Spreads a share of a picture's light as glare, as a lens or an eye does. */
#ifndef LUAR_BLOOM_H
#define LUAR_BLOOM_H
#include "formats/images/image.h"

typedef struct luar_bloom_def {
    float share;      /* from 0 to 1 */
    bool transparent; /* otherwise every alpha is 1 */
    int threads;
} luar_bloom_def;

/* The kernel. `to` is the size of `from`, and may be the same picture. The sum of the light stays the same,
 * and so does a picture of one colour. Gives false when memory runs out. */
typedef bool luar_bloomer(const luar_image *from, luar_image *to, const luar_bloom_def *def);
#endif
