/* Prints the least time, in seconds, that it takes to copy the two buffers of a 1024 x 1024 ripple filter. */
#include "../clock.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { CELLS = 1024 * 1024, RUNS = 300 };

int main(void) {
    static float buffers[2][CELLS], copies[2][CELLS];
    void *(*volatile copy)(void *, const void *, size_t) = memcpy; /* so that it is not optimised away */
    memset(buffers, 1, sizeof buffers);
    double least = INFINITY;
    for (int run = 0; run < RUNS; run++) {
        double start = wall_seconds();
        for (int i = 0; i < 2; i++) copy(copies[i], buffers[i], sizeof buffers[i]);
        least = fmin(least, wall_seconds() - start);
    }
    printf("%.9f\n", least);
    return 0;
}
