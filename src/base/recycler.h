/* Keeps large blocks that have been freed, for work that needs blocks of the same sizes again and again. The
 * system would otherwise take their pages back and clear them, which costs more than filling them does. */
#ifndef LUAR_RECYCLER_H
#define LUAR_RECYCLER_H

typedef struct luar_recycler luar_recycler;

luar_recycler *luar_recycler_create(void);           /* NULL when memory runs out */
void luar_recycler_destroy(luar_recycler *recycler); /* NULL is allowed; its blocks may outlive it */
/* Sets this thread's, and returns the previous one. What the thread allocates then comes from it if it can,
 * and goes back to it when freed. Under a limit on memory nothing is kept. */
luar_recycler *luar_recycler_swap(luar_recycler *recycler);
/* Call it before each round of the work. Frees the blocks that many rounds have had no use for. */
void luar_recycler_trim(luar_recycler *recycler);
#endif
