/* The light from directions where there is nothing. */
#ifndef LUAR_SKY_H
#define LUAR_SKY_H
#include "shading/programs.h"
#include "shading/sky_map.h"

/* Gives the sky along each direction, in the chosen lanes of at most a chunk of vectors. */
void look_at_sky(chunk *c, const luar_sky *sky, const v3 *directions, const vmask *lanes, int vectors,
                 v3 *radiance) KERNEL(look_at_sky);
/* Fills in the mean and, if there is room for one, the map. */
void survey_sky(chunk *c, luar_sky *sky) KERNEL(survey_sky);
/* These two need a map. Aiming uses up the rolls, and leaves each light as 1 / pdf, for the sky's radiance to
 * multiply. */
void aim_at_sky(const luar_sky *sky, roll *rolls, incoming *lights, int vectors) KERNEL(aim_at_sky);
void sky_density(const luar_sky *sky, const v3 *direction, vfloat *pdf) KERNEL(sky_density);
#endif
