/* Wakes tiles and puts them to sleep. Towards the edge of the disturbed area, particles are damped and the
 * surface fades to flat, so that the change cannot be seen. */
#include "sim/fluid/tick.h"

KERNEL_BUILDS(tile_filler, fill_tile);

#define MAX_ACTIVITY 2.5F /* a tile shows fully from 1 up */
#define ACTIVITY_SLOPE 3.5F
#define ACTIVITY_DECAY 0.6F /* activity lost a second, if a particle falls one spacing in 1/6 s */
#define FADE_IN_RATE 6.0F   /* likewise, fade gained */
#define STILL 0.02F         /* of the speed of a particle that has fallen a spacing */

static bool wake(luar_fluid *fluid, int column, int row) {
    int32_t place = tile_place(fluid, column, row);
    if (fluid->slots[place] != LUAR_ASLEEP) return true;
    size_t tile_sites = (size_t)LUAR_FLUID_TILE * LUAR_FLUID_TILE * (size_t)fluid->def.layers;
    if (isfinite(fluid->def.reach) && (fluid->awake.count + 1) * tile_sites > LUAR_FLUID_MAX_PARTICLES)
        return true;
    if (!LUAR_PUSH(fluid->awake, ((luar_fluid_tile){.place = place, .sites = -1}))) return false;
    fluid->slots[place] = (int32_t)fluid->awake.count - 1;
    return true;
}

static int tile_along(double coordinate, int32_t count) {
    return (int)fmax(fmin(floor(coordinate / LUAR_FLUID_TILE), count - 1), 0);
}

static bool disturb_around(luar_fluid *fluid, double x, double z, double radius) {
    double reach = fmax(fluid->def.reach / fluid->def.spacing, 2 * LUAR_FLUID_TILE), span = radius + reach;
    for (int row = tile_along(z - span, fluid->rows); row <= tile_along(z + span, fluid->rows); row++) {
        int last = tile_along(x + span, fluid->columns);
        for (int column = tile_along(x - span, fluid->columns); column <= last; column++) {
            double dx = (column + 0.5) * LUAR_FLUID_TILE - x, dz = (row + 0.5) * LUAR_FLUID_TILE - z;
            float activity = ACTIVITY_SLOPE * (float)(1 - (sqrt(dx * dx + dz * dz) - radius) / reach);
            if (!(activity > 0)) continue;
            if (!wake(fluid, column, row)) return false;
            int32_t slot = fluid->slots[tile_place(fluid, column, row)];
            if (slot == LUAR_ASLEEP) continue;
            fluid->awake.items[slot].activity =
                fmaxf(fluid->awake.items[slot].activity, fminf(activity, MAX_ACTIVITY));
        }
    }
    return true;
}

static bool disturb_by_body(luar_fluid *fluid, const luar_obstacle *body) {
    /* The water is awake by the time that a falling body meets it. */
    float top = fluid->level + 1 - fminf(body->velocity[1], 0) * 2 / sqrtf(fluid->gravity);
    if (vec3_length(vec3_of(body->velocity)) < STILL * sqrtf(2 * fluid->gravity) ||
        !obstacle_touches(body, (const float[3]){0}, (const float[3]){fluid->size[0], top, fluid->size[2]},
                          0))
        return true;
    return disturb_around(fluid, body->center[0], body->center[2], fmaxf(body->extent[0], body->extent[2]));
}

static bool disturb_by_spout(luar_fluid *fluid, const luar_spout *spout) {
    double drop = fmax(spout->position.y - fluid->level, 0), rise = spout->velocity.y;
    double flight = (rise + sqrt(rise * rise + 2 * fluid->gravity * drop)) / fluid->gravity;
    luar_vec3 middle = vec3_along(spout->position, spout->velocity, flight / 2);
    return spout->rate == 0 || disturb_around(fluid, middle.x, middle.z,
                                              hypot(spout->velocity.x, spout->velocity.z) * flight / 2);
}

static bool disturb(luar_fluid *fluid) {
    if (isinf(fluid->def.reach)) return disturb_around(fluid, 0, 0, 0);
    for (size_t i = 0; i < fluid->bodies.count; i++)
        if (!disturb_by_body(fluid, &fluid->bodies.items[i])) return false;
    for (size_t i = 0; i < fluid->spouts.count; i++)
        if (!disturb_by_spout(fluid, &fluid->spouts.items[i])) return false;
    return true;
}

static float tile_fade(const luar_fluid *fluid, int column, int row) {
    if (column < 0 || row < 0 || column >= fluid->columns || row >= fluid->rows) return 1;
    int32_t slot = fluid->slots[tile_place(fluid, column, row)];
    return slot == LUAR_ASLEEP ? 0 : fluid->awake.items[slot].fade;
}

static void update_corner_fades(luar_fluid *fluid, const luar_fluid_tile *tile) {
    int column = tile_column(fluid, tile->place), row = tile_row(fluid, tile->place);
    for (int z = row; z <= row + 1; z++) {
        for (int x = column; x <= column + 1; x++) {
            float least = 1;
            for (int i = 0; i < 4; i++) {
                float fade = tile_fade(fluid, x - i % 2, z - i / 2);
                least = fade < least ? fade : least;
            }
            fluid->corner_fades[tile_place(fluid, x, z)] = least;
        }
    }
}

static void remove_sleeping(luar_fluid *fluid) {
    size_t kept = 0;
    for (size_t i = 0; i < fluid->awake.count; i++) {
        luar_fluid_tile tile = fluid->awake.items[i];
        fluid->slots[tile.place] = tile.activity > 0 ? (int32_t)kept : LUAR_ASLEEP;
        if (tile.activity > 0)
            fluid->awake.items[kept++] = tile;
        else if (tile.sites > 0)
            fluid->sites -= (size_t)tile.sites;
    }
    fluid->awake.count = kept;
}

static void find_bounds(luar_fluid *fluid) {
    luar_box bounds = box_empty();
    for (size_t i = 0; i < fluid->awake.count; i++) {
        int32_t place = fluid->awake.items[i].place;
        bounds = box_with_point(bounds, vec3(tile_column(fluid, place), 0, tile_row(fluid, place)));
    }
    for (int i = 0; i < 3; i++) {
        fluid->least[i] = (float)bounds.min.axis[i] * LUAR_FLUID_TILE;
        fluid->most[i] = i == 1 ? fluid->size[1] : (float)(bounds.max.axis[i] + 1) * LUAR_FLUID_TILE;
    }
}

static bool list_near(luar_fluid *fluid, const luar_obstacles *from) {
    for (size_t i = 0; i < from->count && fluid->awake.count > 0; i++)
        if (obstacle_touches(&from->items[i], fluid->least, fluid->most, LUAR_FLUID_TILE) &&
            !LUAR_PUSH(fluid->near, from->items[i]))
            return false;
    return true;
}

/* Leaves room for spouts to make up every site's particle. */
static bool fill_new_tiles(luar_fluid *fluid, luar_isa isa) {
    luar_particles *particles = &fluid->particles;
    for (luar_fluid_tile *tile = fluid->awake.items; tile < fluid->awake.items + fluid->awake.count; tile++) {
        if (tile->sites >= 0) continue;
        size_t before = particles->count, owed = fluid->sites > before ? fluid->sites - before : 0;
        size_t most = (size_t)LUAR_FLUID_TILE * LUAR_FLUID_TILE * (size_t)fluid->def.layers;
        if (!luar_particles_reserve(particles, owed + most)) return false;
        fill_tile_builds[isa](fluid, tile_column(fluid, tile->place), tile_row(fluid, tile->place));
        tile->sites = (int32_t)(particles->count - before);
        fluid->sites += (size_t)tile->sites;
    }
    return true;
}

bool luar_fluid_update_tiles(luar_fluid *fluid, float seconds, luar_isa isa) {
    float pace = seconds * sqrtf(fluid->gravity / 2) / 6;
    for (size_t i = 0; i < fluid->awake.count; i++) fluid->awake.items[i].activity -= ACTIVITY_DECAY * pace;
    bool ok = disturb(fluid);
    for (size_t i = 0; i < fluid->awake.count; i++) {
        luar_fluid_tile *tile = &fluid->awake.items[i];
        tile->fade = fmaxf(fminf(fminf(tile->fade + FADE_IN_RATE * pace, tile->activity), 1), 0);
    }
    for (size_t i = 0; i < fluid->awake.count; i++) update_corner_fades(fluid, &fluid->awake.items[i]);
    remove_sleeping(fluid);
    find_bounds(fluid);
    fluid->near.count = 0;
    return ok && list_near(fluid, &fluid->still) && list_near(fluid, &fluid->bodies) &&
           (fluid->awake.count == 0 || fill_new_tiles(fluid, isa));
}
