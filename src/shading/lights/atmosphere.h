/* The light of a clear sky, integrated from the scattering of air and aerosols and the absorption of ozone.
 * Higher orders of scattering are taken to be isotropic: Hillaire, "A Scalable and Production Ready Sky and
 * Atmosphere Rendering Technique" (2020). Light is relative to the sun's irradiance in space, which is white.
 */
#ifndef LUAR_ATMOSPHERE_H
#define LUAR_ATMOSPHERE_H
#include "math/vector.h"

enum { LUAR_WAVELENGTHS = 8, LUAR_TABLE_HEIGHTS = 24, LUAR_TABLE_ANGLES = 64 };
enum { LUAR_DAYLIGHT_WIDTH = 48, LUAR_DAYLIGHT_HEIGHT = 129 };

typedef struct luar_spectrum {
    float at[LUAR_WAVELENGTHS];
} luar_spectrum;

/* By height, and by the sun's angle from the zenith. */
typedef struct luar_sun_table {
    luar_spectrum cells[LUAR_TABLE_HEIGHTS][LUAR_TABLE_ANGLES];
} luar_sun_table;

/* All that does not depend on where the sun is. */
typedef struct luar_atmosphere {
    luar_spectrum air, aerosol, ozone; /* extinction for each kilometre, where each is densest */
    luar_spectrum to_rgb[3];
    luar_sun_table sunlight; /* the transmittance towards the sun */
    luar_sun_table skylight; /* the mean radiance of light that has been scattered already */
} luar_atmosphere;

/* `haze` scales the aerosols, and 1 is a clear day. */
void luar_atmosphere_init(luar_atmosphere *atmosphere, double haze);

typedef struct luar_daylight {
    luar_vec3 sun; /* its irradiance on a surface that faces it */
    luar_vec3 sky; /* the rest of the irradiance on level ground */
} luar_daylight;

/* Draws half of the sky, which is symmetrical, as RGBA. From the first column to the last, the sine of half
 * the azimuth from the sun runs from 0 to 1. From the first row to the last, the signed square root of the
 * elevation, in right angles, runs from 1 to -1. The sun's disc is left out. Its elevation is in radians. */
luar_daylight luar_draw_daylight(const luar_atmosphere *atmosphere, double elevation, float *rgba);
#endif
