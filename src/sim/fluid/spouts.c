#include "sim/fluid/tick.h"

enum { INTAKE_TRIES = 256 };
#define SINGLE_FILE 1.5 /* particles to a spacing, in a line that is under no pressure */
#define GOLDEN 0.6180339887498949

bool luar_fluid_add_spout(luar_fluid *fluid, const luar_spout_def *def, luar_error *error) {
    double spacing = fluid->def.spacing;
    luar_spout spout = {in_spacings(fluid, def->position), vec3_scale(def->velocity, 1 / spacing),
                        fmin(def->flow / (spacing * spacing * spacing), 100 / fluid->longest_tick), 0};
    spout.position = box_nearest((luar_box){vec3_all(0), vec3_of(fluid->size)}, spout.position);
    double speed = vec3_length(spout.velocity);
    if (speed > fluid->sound_speed) spout.velocity = vec3_scale(spout.velocity, fluid->sound_speed / speed);
    return LUAR_PUSH(fluid->spouts, spout) || luar_out_of_memory(error);
}

/* A spout reuses a particle that has drained into sleeping water, or else takes one from the bottom, so the
 * volume is conserved. */
static bool draw_particle(luar_fluid *fluid, size_t *index) {
    luar_particles *particles = &fluid->particles;
    if (particles->count < fluid->sites) {
        *index = particles->count++;
        return true;
    }
    if (particles->count == 0) return false;
    const float *heights = particles->next_position[1];
    for (uint32_t i = 0; i < INTAKE_TRIES; i++) {
        size_t tried = (size_t)((fluid->poured * INTAKE_TRIES + i) * 2654435761U) % particles->count;
        if (i == 0 || heights[tried] < heights[*index]) *index = tried;
        if (heights[*index] < 1) break;
    }
    return true;
}

/* Particles leave a disc as wide as the flow needs, spread over it in a Fibonacci spiral. */
static luar_vec3 place_in_nozzle(const luar_fluid *fluid, const luar_spout *spout) {
    double speed = vec3_length(spout->velocity), turn = 2 * LUAR_PI * GOLDEN * fluid->poured;
    luar_vec3 along = speed > 0 ? vec3_scale(spout->velocity, 1 / speed) : vec3(0, -1, 0);
    luar_vec3 across = vec3_unit(vec3_cross(along, fabs(along.y) < 0.9 ? vec3(0, 1, 0) : vec3(1, 0, 0)));
    double area = spout->rate / fmax(speed, sqrt(2 * (double)fluid->gravity));
    double radius = sqrt(fmax(area - SINGLE_FILE, 0.005) / LUAR_PI * fmod(fluid->poured * sqrt(2), 1));
    luar_vec3 p = vec3_along(spout->position, across, radius * cos(turn));
    p = vec3_along(p, vec3_cross(along, across), radius * sin(turn));
    p = vec3_along(p, spout->velocity, spout->due / spout->rate);
    return box_nearest((luar_box){vec3_all(0), vec3_of(fluid->size)}, p);
}

static void pour(luar_fluid *fluid, luar_spout *spout, double seconds) {
    for (spout->due += spout->rate * seconds; spout->due >= 1; fluid->poured++) {
        spout->due--;
        size_t index = 0;
        if (!draw_particle(fluid, &index)) continue;
        luar_vec3 p = place_in_nozzle(fluid, spout);
        for (int i = 0; i < 3; i++) {
            fluid->particles.next_position[i][index] = (float)p.axis[i];
            fluid->particles.next_velocity[i][index] = (float)spout->velocity.axis[i];
        }
    }
}

void luar_fluid_pour(luar_fluid *fluid, double seconds) {
    for (size_t i = 0; i < fluid->spouts.count; i++) pour(fluid, &fluid->spouts.items[i], seconds);
}
