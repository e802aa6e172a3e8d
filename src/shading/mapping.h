/* The coordinates that a material's functions see. */
#ifndef LUAR_MAPPING_H
#define LUAR_MAPPING_H
#include "shading/surface.h"

/* Sets `pattern`, and if asked, uv and its slopes. */
void map_surface(const chunk *c, surface *s, unsigned lanes, bool with_uv, bool with_slopes)
    KERNEL(map_surface);
/* Sets a footprint's axes, after map_surface has set the slopes of uv. */
void map_footprint(const chunk *c, const surface *s, unsigned lanes, bool with_pattern, surface_footprint *f)
    KERNEL(map_footprint);
/* Tilts the shading normal by the gradients of the height. */
void apply_bump(const chunk *c, surface *s, unsigned lanes, const vfloat slopes[LUAR_SLOPE_COUNT])
    KERNEL(apply_bump);
#endif
