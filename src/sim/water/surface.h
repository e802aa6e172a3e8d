/* The kernels that ready a pool for rays. */
#ifndef LUAR_WATER_SURFACE_H
#define LUAR_WATER_SURFACE_H
#include "sim/water/water.h"

#define NO_LIMITS ((luar_water_limits){INFINITY, -INFINITY, 0, 0}) /* those of nothing */

/* Fills a grid of the surface, and gives the limits of each of its blocks. */
typedef void grid_maker(const luar_water *water, luar_grid grid,
                        luar_water_limits (*blocks)[LUAR_WATER_BLOCKS]);
/* Fills a grid of the caustics from that of the surface. */
typedef void light_focuser(const luar_water *water, luar_grid grid);

static inline luar_water_limits limits_of_both(luar_water_limits a, luar_water_limits b) {
    return (luar_water_limits){
        a.lowest < b.lowest ? a.lowest : b.lowest, a.highest > b.highest ? a.highest : b.highest,
        a.slope > b.slope ? a.slope : b.slope, a.curvature > b.curvature ? a.curvature : b.curvature};
}
#endif
