#include "shading/lights/atmosphere.h"

#include <string.h>

/* Lengths are in kilometres. */
static const double EARTH_RADIUS = 6360, TOP = 80, EYE_HEIGHT = 0.1;
static const double AIR_SCALE_HEIGHT = 8, AEROSOL_SCALE_HEIGHT = 1.2, OZONE_HEIGHT = 25,
                    OZONE_HALF_WIDTH = 15;
/* Optical depths straight up, at 550 nm. */
static const double AIR_DEPTH = 0.097, AEROSOL_DEPTH = 0.035;
static const double OZONE_COLUMN = 450; /* Dobson units, as in a northern spring, which has a blue dusk */
static const double AEROSOL_ANISOTROPY = 0.8;
static const float AEROSOL_ALBEDO = 0.92F, GROUND_ALBEDO = 0.2F;
/* The middles of the bands, in nanometres, and the optical depth of 300 Dobson units of ozone in each. */
static const double FIRST_WAVELENGTH = 415, BAND_WIDTH = 36;
static const double OZONE_DEPTHS[LUAR_WAVELENGTHS] = {0.0003, 0.0016, 0.0066, 0.0169,
                                                      0.0312, 0.0379, 0.0276, 0.0135};

enum { MOST_STEPS = 32, COARSE_STEPS = 12, ZENITH_ANGLES = 16, AZIMUTHS = 2 };

#define EACH_BAND for (int band = 0; band < LUAR_WAVELENGTHS; band++)

static double signed_square(double x) { return x * fabs(x); }

/* A point of a ray, standing for a stretch of it. */
typedef struct ray_step {
    float distance, radius, horizon, row;
    luar_spectrum air,
        aerosol; /* the shares of its light that each scatters, and that reach the ray's origin */
} ray_step;

typedef struct sky_ray {
    float radius;
    int count;
    ray_step steps[MOST_STEPS], end;
    luar_spectrum transmittance;
    bool meets_ground;
} sky_ray;

/* The cosine of the angle from the zenith to the horizon. */
static double horizon_at(double radius) { return -sqrt(fmax(0, 1 - pow(EARTH_RADIUS / radius, 2))); }
static double height_of_row(int row) { return TOP * pow((double)row / (LUAR_TABLE_HEIGHTS - 1), 2); }

static ray_step step_at(double radius, double cosine, double distance) {
    double reached = fmax(sqrt(radius * radius + distance * (distance + 2 * radius * cosine)), EARTH_RADIUS);
    return (ray_step){.distance = (float)distance,
                      .radius = (float)reached,
                      .horizon = (float)horizon_at(reached),
                      .row = (float)sqrt((reached - EARTH_RADIUS) / TOP)};
}

/* Steps grow away from the origin, where the air is usually densest. */
static void march(const luar_atmosphere *atmosphere, double height, double cosine, int count, sky_ray *ray) {
    double radius = EARTH_RADIUS + height, miss = radius * radius * (1 - cosine * cosine);
    ray->radius = (float)radius;
    ray->count = count;
    ray->meets_ground = cosine < horizon_at(radius);
    double length = -radius * cosine + (ray->meets_ground ? -sqrt(fmax(0, pow(EARTH_RADIUS, 2) - miss))
                                                          : sqrt(fmax(0, pow(EARTH_RADIUS + TOP, 2) - miss)));
    ray->end = step_at(radius, cosine, length);
    EACH_BAND ray->transmittance.at[band] = 1;
    for (int i = 0; i < count; i++) {
        double unit = length / (count * count), stride = unit * (2 * i + 1);
        ray_step *step = &ray->steps[i];
        *step = step_at(radius, cosine, unit * i * i + stride / 2);
        double up = TOP * step->row * step->row;
        float air = (float)(stride * exp(-up / AIR_SCALE_HEIGHT));
        float aerosol = (float)(stride * exp(-up / AEROSOL_SCALE_HEIGHT));
        float ozone = (float)(stride * fmax(0, 1 - fabs(up - OZONE_HEIGHT) / OZONE_HALF_WIDTH));
        EACH_BAND {
            float by_air = air * atmosphere->air.at[band],
                  by_aerosol = aerosol * atmosphere->aerosol.at[band];
            float depth = by_air + by_aerosol + ozone * atmosphere->ozone.at[band], kept = expf(-depth);
            float mean = ray->transmittance.at[band] * (depth > 1e-3F ? (1 - kept) / depth : 1);
            step->air.at[band] = mean * by_air;
            step->aerosol.at[band] = mean * by_aerosol * AEROSOL_ALBEDO;
            ray->transmittance.at[band] *= kept;
        }
    }
}

/* Both coordinates run from 0 to 1. Below the first column, there is no light. */
static inline luar_spectrum look_up(const luar_sun_table *table, float row, float column) {
    luar_spectrum sum = {{0}};
    if (!(column > 0)) return sum;
    float y = (row < 0.9999F ? row : 0.9999F) * (LUAR_TABLE_HEIGHTS - 1);
    float x = (column < 0.9999F ? column : 0.9999F) * (LUAR_TABLE_ANGLES - 1);
    const luar_spectrum *low = &table->cells[(int)y][(int)x], *high = &table->cells[(int)y + 1][(int)x];
    x -= (float)(int)x, y -= (float)(int)y;
    EACH_BAND sum.at[band] = (1 - y) * ((1 - x) * low[0].at[band] + x * low[1].at[band]) +
                             y * ((1 - x) * high[0].at[band] + x * high[1].at[band]);
    return sum;
}

/* The columns of both tables are closest near the horizon. */
static inline luar_spectrum sunlight_at(const luar_atmosphere *atmosphere, const ray_step *step,
                                        float sun_cosine) {
    float above = (sun_cosine - step->horizon) / (1 - step->horizon);
    return look_up(&atmosphere->sunlight, step->row, above > 0 ? sqrtf(above) : 0);
}

static inline luar_spectrum skylight_at(const luar_atmosphere *atmosphere, const ray_step *step,
                                        float sun_cosine) {
    return look_up(&atmosphere->skylight, step->row,
                   0.4F + 0.6F * copysignf(sqrtf(fabsf(sun_cosine)), sun_cosine));
}
static double sun_cosine_of_skylight(int column) {
    return signed_square(((double)column / (LUAR_TABLE_ANGLES - 1) - 0.4) / 0.6);
}

/* How the sun lies for a ray, and how much of its light is scattered along the ray for each steradian. */
typedef struct sun_view {
    float to_zenith, to_ray; /* cosines */
    float air_phase, aerosol_phase;
    const luar_spectrum *sky_irradiance; /* on the ground; NULL to gather only light straight from the sun */
} sun_view;

static inline float sun_cosine_at(const sky_ray *ray, const ray_step *step, const sun_view *sun) {
    return (ray->radius * sun->to_zenith + step->distance * sun->to_ray) / step->radius;
}

static luar_spectrum gather(const luar_atmosphere *atmosphere, const sky_ray *ray, const sun_view *sun) {
    luar_spectrum sum = {{0}}, none = {{0}};
    for (const ray_step *step = ray->steps; step < ray->steps + ray->count; step++) {
        float cosine = sun_cosine_at(ray, step, sun);
        luar_spectrum direct = sunlight_at(atmosphere, step, cosine);
        luar_spectrum scattered = sun->sky_irradiance ? skylight_at(atmosphere, step, cosine) : none;
        EACH_BAND sum.at[band] +=
            step->air.at[band] * (sun->air_phase * direct.at[band] + scattered.at[band]) +
            step->aerosol.at[band] * (sun->aerosol_phase * direct.at[band] + scattered.at[band]);
    }
    if (!ray->meets_ground) return sum;
    float cosine = sun_cosine_at(ray, &ray->end, sun);
    luar_spectrum direct = sunlight_at(atmosphere, &ray->end, cosine);
    const luar_spectrum *sky = sun->sky_irradiance ? sun->sky_irradiance : &none;
    EACH_BAND sum.at[band] += ray->transmittance.at[band] * GROUND_ALBEDO / (float)LUAR_PI *
                              (cosine * direct.at[band] + sky->at[band]);
    return sum;
}

static double cosine_between(double cosine, double other_cosine, double azimuth_cosine) {
    return cosine * other_cosine +
           sqrt(fmax(0, (1 - cosine * cosine) * (1 - other_cosine * other_cosine))) * azimuth_cosine;
}

static void tabulate_sunlight(luar_atmosphere *atmosphere, int row) {
    double height = height_of_row(row), horizon = horizon_at(EARTH_RADIUS + height);
    for (int column = 0; column < LUAR_TABLE_ANGLES; column++) {
        sky_ray ray;
        march(atmosphere, height, horizon + (1 - horizon) * pow((double)column / (LUAR_TABLE_ANGLES - 1), 2),
              MOST_STEPS, &ray);
        atmosphere->sunlight.cells[row][column] = ray.transmittance;
    }
}

/* If the surroundings send back a share f of isotropic light, all orders together are the first over 1 - f.
 */
static void tabulate_skylight(luar_atmosphere *atmosphere, int row) {
    const float isotropic = (float)(0.25 / LUAR_PI);
    luar_spectrum *cells = atmosphere->skylight.cells[row], returned = {{0}};
    memset(cells, 0, sizeof atmosphere->skylight.cells[row]);
    for (int i = 0; i < ZENITH_ANGLES; i++) {
        double root = (2.0 * i + 1) / ZENITH_ANGLES - 1, cosine = signed_square(root);
        float share = (float)(2 * fabs(root) / ZENITH_ANGLES);
        sky_ray ray;
        march(atmosphere, height_of_row(row), cosine, COARSE_STEPS, &ray);
        for (const ray_step *step = ray.steps; step < ray.steps + ray.count; step++)
            EACH_BAND returned.at[band] += share * (step->air.at[band] + step->aerosol.at[band]);
        for (int k = 0; k < LUAR_TABLE_ANGLES * AZIMUTHS; k++) {
            double to_zenith = sun_cosine_of_skylight(k / AZIMUTHS),
                   azimuth = LUAR_PI * (k % AZIMUTHS + 0.5) / AZIMUTHS;
            sun_view sun = {(float)to_zenith, (float)cosine_between(cosine, to_zenith, cos(azimuth)),
                            isotropic, isotropic, NULL};
            luar_spectrum radiance = gather(atmosphere, &ray, &sun);
            EACH_BAND cells[k / AZIMUTHS].at[band] += share / AZIMUTHS * radiance.at[band];
        }
    }
    for (int column = 0; column < LUAR_TABLE_ANGLES; column++)
        EACH_BAND cells[column].at[band] /= 1 - returned.at[band];
}

static double skewed_bell(double x, double middle, double left, double right) {
    return exp(-0.5 * pow((x - middle) / (x < middle ? left : right), 2));
}

/* Linear sRGB, from the fit to the CIE 1931 observer of Wyman, Sloan and Shirley (2013). */
static luar_vec3 color_of_wavelength(double nm) {
    double x = 1.056 * skewed_bell(nm, 599.8, 37.9, 31) + 0.362 * skewed_bell(nm, 442, 16, 26.7) -
               0.065 * skewed_bell(nm, 501.1, 20.4, 26.2);
    double y = 0.821 * skewed_bell(nm, 568.8, 46.9, 40.5) + 0.286 * skewed_bell(nm, 530.9, 16.3, 31.1);
    double z = 1.217 * skewed_bell(nm, 437, 11.8, 36) + 0.681 * skewed_bell(nm, 459, 26, 13.8);
    return vec3(3.2406 * x - 1.5372 * y - 0.4986 * z, -0.9689 * x + 1.8758 * y + 0.0415 * z,
                0.0557 * x - 0.2040 * y + 1.0570 * z);
}

static void weigh_bands(luar_spectrum to_rgb[3]) {
    enum { PARTS = 6 };
    luar_vec3 colors[LUAR_WAVELENGTHS] = {0}, white = vec3_all(0);
    EACH_BAND {
        for (int part = 0; part < PARTS; part++)
            colors[band] =
                vec3_add(colors[band], color_of_wavelength(FIRST_WAVELENGTH +
                                                           BAND_WIDTH * (band + (part + 0.5) / PARTS - 0.5)));
        white = vec3_add(white, colors[band]);
    }
    for (int k = 0; k < 3; k++) EACH_BAND to_rgb[k].at[band] = (float)(colors[band].axis[k] / white.axis[k]);
}

void luar_atmosphere_init(luar_atmosphere *atmosphere, double haze) {
    EACH_BAND {
        double ratio = 550 / (FIRST_WAVELENGTH + BAND_WIDTH * band);
        atmosphere->air.at[band] = (float)(AIR_DEPTH / AIR_SCALE_HEIGHT * pow(ratio, 4.09));
        atmosphere->aerosol.at[band] = (float)(haze * AEROSOL_DEPTH / AEROSOL_SCALE_HEIGHT * pow(ratio, 0.8));
        atmosphere->ozone.at[band] = (float)(OZONE_COLUMN / 300 * OZONE_DEPTHS[band] / OZONE_HALF_WIDTH);
    }
    weigh_bands(atmosphere->to_rgb);
    for (int row = 0; row < LUAR_TABLE_HEIGHTS; row++) tabulate_sunlight(atmosphere, row);
    for (int row = 0; row < LUAR_TABLE_HEIGHTS; row++) tabulate_skylight(atmosphere, row);
}

/* A setting sun is outside the gamut. */
static luar_vec3 color_of(const luar_atmosphere *atmosphere, const luar_spectrum *light) {
    luar_vec3 color = vec3_all(0);
    for (int k = 0; k < 3; k++) EACH_BAND color.axis[k] += atmosphere->to_rgb[k].at[band] * light->at[band];
    return vec3_max(color, vec3_all(0));
}

/* Rayleigh's phase function for air, and Cornette and Shanks's for aerosols. */
static sun_view view_of_sun(double to_zenith, double to_ray, const luar_spectrum *sky_irradiance) {
    const double g = AEROSOL_ANISOTROPY;
    double rayleigh = 3 / (16 * LUAR_PI) * (1 + to_ray * to_ray), spread = 1 + g * g - 2 * g * to_ray;
    return (sun_view){(float)to_zenith, (float)to_ray, (float)rayleigh,
                      (float)(rayleigh * 2 * (1 - g * g) / ((2 + g * g) * spread * sqrt(spread))),
                      sky_irradiance};
}

static double elevation_of_row(double row) {
    return LUAR_PI / 2 * signed_square(fmin(1 - 2 * row / (LUAR_DAYLIGHT_HEIGHT - 1), 1));
}
static double half_sine_of_column(double column) {
    return fmin(fmax(column / (LUAR_DAYLIGHT_WIDTH - 1), 0), 1);
}

/* The rows of the sky come first, and add up the light that the ground reflects in the later ones. */
luar_daylight luar_draw_daylight(const luar_atmosphere *atmosphere, double elevation, float *rgba) {
    double widths[LUAR_DAYLIGHT_WIDTH], to_zenith = sin(elevation);
    for (int column = 0; column < LUAR_DAYLIGHT_WIDTH; column++)
        widths[column] =
            4 * (asin(half_sine_of_column(column + 0.5)) - asin(half_sine_of_column(column - 0.5)));
    luar_spectrum irradiance = {{0}};
    sky_ray ray;
    for (int row = 0; row < LUAR_DAYLIGHT_HEIGHT; row++) {
        double cosine = sin(elevation_of_row(row));
        double top = sin(fmax(elevation_of_row(row - 0.5), 0)),
               bottom = sin(fmax(elevation_of_row(row + 0.5), 0));
        march(atmosphere, EYE_HEIGHT, cosine, cosine < -0.02 ? COARSE_STEPS / 2 : MOST_STEPS, &ray);
        for (int column = 0; column < LUAR_DAYLIGHT_WIDTH; column++, rgba += 4) {
            double to_ray = cosine_between(cosine, to_zenith, 1 - 2 * pow(half_sine_of_column(column), 2));
            sun_view sun = view_of_sun(to_zenith, to_ray, &irradiance);
            luar_spectrum radiance = gather(atmosphere, &ray, &sun);
            float projected_angle = (float)(widths[column] * (top * top - bottom * bottom) / 2);
            EACH_BAND irradiance.at[band] += projected_angle * radiance.at[band];
            luar_vec3 color = color_of(atmosphere, &radiance);
            for (int k = 0; k < 3; k++) rgba[k] = (float)color.axis[k];
            rgba[3] = 1;
        }
    }
    march(atmosphere, EYE_HEIGHT, fmax(to_zenith, 0), MOST_STEPS, &ray);
    return (luar_daylight){color_of(atmosphere, &ray.transmittance), color_of(atmosphere, &irradiance)};
}
