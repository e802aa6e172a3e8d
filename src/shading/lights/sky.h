/* The light from directions where there is nothing. */
#ifndef LUAR_SKY_H
#define LUAR_SKY_H
#include "shading/lights/sky_map.h"
#include "shading/programs.h"

/* Gives the sky along each direction, in the chosen lanes of at most a chunk of vectors. */
void sky_radiance(chunk *c, const luar_sky *sky, const v3 *directions, const vmask *lanes, int vectors,
                  v3 *radiance) KERNEL(sky_radiance);
/* These two need a map. Sampling overwrites the samples, and leaves each light as 1 / pdf, for the sky's
 * radiance to multiply. */
void sample_sky(const luar_sky *sky, sample2 *samples, light_sample *lights, int vectors) KERNEL(sample_sky);
void sky_pdf(const luar_sky *sky, const v3 *direction, vfloat *pdf) KERNEL(sky_pdf);
/* The lanes whose caustics are left to photons, if there are any. */
INLINE vmask is_glare(const luar_sky *sky, v3 radiance) { return vgreater(v3_mean(radiance), sky->glare); }
#endif
