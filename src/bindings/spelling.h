/* Finds the name that a misspelt one was meant to be. */
#ifndef LUAR_SPELLING_H
#define LUAR_SPELLING_H

/* The names end with NULL. Gives NULL when none is near. */
const char *luar_nearest_name(const char *word, const char *const *names);
#endif
