/* Wisps of steam over hot water. Where each one is follows from the time alone. */
#ifndef LUAR_FLUID_STEAM_H
#define LUAR_FLUID_STEAM_H
#include "math/vector.h"

enum { LUAR_MAX_WISPS = 256 };
#define LUAR_WISP_FLATNESS 1.5F /* a wisp's width over its height */

typedef struct luar_steam_def {
    double heat, size; /* the size is a wisp's radius */
    luar_vec3 color;
} luar_steam_def;

/* Heights are stretched by the flatness, which makes wisps round. */
typedef struct luar_steam {
    int count;
    float center[3][LUAR_MAX_WISPS], radius[LUAR_MAX_WISPS];
    float thickness[LUAR_MAX_WISPS]; /* about the share of light that its middle stops */
    float grain[LUAR_MAX_WISPS];     /* where in the noise its shape is taken from */
    float least[3], most[3];         /* around them all */
} luar_steam;

/* Over the top of `trough`. */
void luar_steam_place(luar_steam *steam, const luar_steam_def *def, luar_box trough, double time);
#endif
