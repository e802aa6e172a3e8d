#include "sim/water/water.h"

#include "base/memory.h"
#include "base/stop.h"

enum { FEWEST_TICKS_A_SECOND = 30, LARGEST_CAUSTICS = 1024 };
#define SWELL_SPEED 0.5 /* as a share of the ripples', which a calm day suits */

static double density_of(const luar_water_def *def) { return def->size / def->extent; }
static double place_of(const luar_water_def *def, double x) {
    return x * density_of(def) + (def->size - 1) / 2.0;
}
static double cells_a_tick(const luar_water *water) {
    return water->def.speed * density_of(&water->def) / water->ticks_a_second;
}

static bool create_grids(luar_spline_grids *grids, int size, double extent) {
    *grids = (luar_spline_grids){size, (float)(size / extent), pitch_for(size), NULL};
    grids->values =
        luar_allocate_sparse((size_t)(LUAR_SPLINE_GRID_COUNT * grid_floats(grids)) * sizeof(float));
    return grids->values != NULL;
}

/* The outer two points show nothing, so that the middle grid joins the others smoothly. */
static bool create_ripple_weights(luar_water *water) {
    int size = water->def.size;
    water->ripple_weights = luar_allocate_zeroed((size_t)pitch_for(size), sizeof(float));
    for (int i = 2; water->ripple_weights && i < size - 2; i++) {
        double t = fmin((fmin(i, size - 1 - i) - 1) / (border_of(size) + 1), 1);
        water->ripple_weights[i + 1] = (float)(t * t * (3 - 2 * t));
    }
    return water->ripple_weights != NULL;
}

static bool create_parts(luar_water *water) {
    const luar_water_def *def = &water->def;
    int caustics_size = (def->size + 63) / 64 * 128; /* as the kernel needs, a multiple of 128 */
    if (caustics_size > LARGEST_CAUSTICS) caustics_size = LARGEST_CAUSTICS;
    return luar_ripples_create(&water->ripples, def->size) && luar_splash_profile_make(&water->splash) &&
           luar_swell_create(&water->swell, def->size, def->swell, def->wavelength * density_of(def),
                             SWELL_SPEED * def->speed * density_of(def)) &&
           create_ripple_weights(water) && create_grids(&water->surface, def->size, def->extent) &&
           (def->depth == 0 || create_grids(&water->caustics, caustics_size, def->extent));
}

bool luar_water_configure(luar_water *water, const luar_water_def *def, luar_error *error) {
    luar_water made = {.def = *def, .time = water->time, .lead = water->lead};
    if (!create_parts(&made)) {
        luar_water_close(&made);
        return luar_out_of_memory(error);
    }
    if (water->ripples.size == def->size) {
        luar_ripples still = made.ripples;
        made.ripples = water->ripples;
        water->ripples = still;
    }
    made.ticks_a_second = fmax(def->speed * density_of(def) / LUAR_FASTEST_RIPPLE, FEWEST_TICKS_A_SECOND);
    luar_ripples_tune(&made.ripples, cells_a_tick(&made), def->damping / made.ticks_a_second,
                      def->relaxation / made.ticks_a_second);
    luar_swell_set_time(&made.swell, made.time);
    luar_water_close(water);
    *water = made;
    return true;
}

void luar_water_close(luar_water *water) {
    luar_ripples_free(&water->ripples);
    luar_swell_free(&water->swell);
    luar_free(water->ripple_weights);
    luar_free(water->surface.values);
    luar_free(water->caustics.values);
    *water = (luar_water){0};
}

bool luar_water_is_open(const luar_water *water, luar_error *error) {
    return water->def.size > 0 || luar_fail(error, "the water has been closed");
}

void luar_water_displace(luar_water *water, int column, int row, double height) {
    ptrdiff_t at = row * water->ripples.pitch + column;
    water->ripples.now[at] = water->ripples.before[at] = (float)height;
    water->ready = false;
}

void luar_water_splash(luar_water *water, double x, double z, double radius, double depth) {
    const luar_water_def *def = &water->def;
    luar_impact impact = {place_of(def, x),    place_of(def, z), radius * density_of(def), depth,
                          cells_a_tick(water), water->lead};
    luar_splash_add(&water->splash, &impact, &water->ripples);
    water->ready = false;
}

bool luar_water_step(luar_water *water, double seconds, luar_isa isa, luar_error *error) {
    double due = seconds * water->ticks_a_second - water->lead;
    if (due > LUAR_WATER_MAX_TICKS)
        return luar_fail(error, "%g s would take more than %d ticks of the ripple filter, at %g a second",
                         seconds, LUAR_WATER_MAX_TICKS, water->ticks_a_second);
    int ticks = (int)ceil(due);
    for (int i = 0; i < ticks && !luar_is_stopping(); i++) luar_ripples_tick(&water->ripples, isa);
    water->lead = ticks - due;
    water->time += seconds;
    luar_swell_set_time(&water->swell, water->time);
    water->ready = false;
    return luar_check_stop(error);
}

static double ripple_at(const luar_water *water, int column, int row) {
    ptrdiff_t at = row * water->ripples.pitch + column;
    return water->ripples.now[at] + water->lead * (water->ripples.before[at] - water->ripples.now[at]);
}

/* Four of the spline's points along a row, as the grids hold them. */
static void points_along(const luar_water *water, int first, int row, bool in_middle, double points[4]) {
    float weights[LUAR_SWELL_TERMS];
    luar_swell_weights(&water->swell, row, weights);
    for (int i = 0; i < 4; i++) {
        double height = 0,
               shown = in_middle ? water->ripple_weights[row + 1] * water->ripple_weights[first + i + 1] : 0;
        for (int term = 0; term < LUAR_SWELL_TERMS; term++)
            height += weights[term] * swell_terms(&water->swell, term)[first + i];
        if (shown > 0) height += shown * ripple_at(water, first + i, row);
        points[i] = fmin(fmax(height, -water_ceiling(water)), water_ceiling(water));
    }
}

static int wrapped(double cell, int size) { return ((int)fmod(cell, size) + size) % size; }

luar_water_point luar_water_at(const luar_water *water, double x, double z) {
    const luar_water_def *def = &water->def;
    double u = place_of(def, x), v = place_of(def, z), column = floor(u), row = floor(v);
    if (!isfinite(u + v)) return (luar_water_point){0};
    bool in_middle = fmin(column, row) >= 0 && fmax(column, row) < def->size;
    const double across[4] = SPLINE_WEIGHTS(u - column), across_slopes[4] = SPLINE_SLOPES(u - column);
    const double down[4] = SPLINE_WEIGHTS(v - row), down_slopes[4] = SPLINE_SLOPES(v - row);
    luar_water_point sum = {0};
    for (int j = 0; j < 4; j++) {
        double points[4];
        points_along(water, wrapped(column, def->size) - 1, wrapped(row, def->size) - 1 + j, in_middle,
                     points);
        for (int i = 0; i < 4; i++) {
            sum.height += points[i] * across[i] * down[j];
            sum.by_x += points[i] * across_slopes[i] * down[j];
            sum.by_z += points[i] * across[i] * down_slopes[j];
        }
    }
    return (luar_water_point){sum.height / 36, sum.by_x * density_of(def) / 36,
                              sum.by_z * density_of(def) / 36};
}

double luar_water_mean_height(const luar_water *water) {
    double sum = 0;
    for (int row = 0; row < water->def.size; row++)
        for (int column = 0; column < water->def.size; column++) sum += ripple_at(water, column, row);
    return sum / water->def.size / water->def.size;
}
