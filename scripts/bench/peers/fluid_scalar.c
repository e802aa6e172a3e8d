/* The physics of luar.fluid, written plainly: one particle at a time, sorted into a dense grid, looking at
 * 27 cells. Usage: fluid_scalar SIDE LAYERS TICKS. Prints the least nanoseconds that a tick took for each
 * particle, and the mean density at the end. Lengths are in spacings. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define GRAVITY 65.3F
#define REST_SUM 2.47457F
#define GRADIENT_SUM 0.47025F
#define LAYER_SHARE 0.12364F

typedef struct particle {
    float position[3], velocity[3], density, pressure;
} particle;

typedef struct pool {
    particle *sorted, *moved;
    int *starts, count, cells[3];
    float size[3], level, sound_speed;
} pool;

static int cell_of(const pool *water, const particle *p) {
    int x = (int)(p->position[0] / 2) + 1, y = (int)(p->position[1] / 2) + 1,
        z = (int)(p->position[2] / 2) + 1;
    return (z * water->cells[1] + y) * water->cells[0] + x;
}

static void sort(pool *water) {
    int cells = water->cells[0] * water->cells[1] * water->cells[2];
    memset(water->starts, 0, (size_t)(cells + 1) * sizeof(int));
    for (int i = 0; i < water->count; i++) water->starts[cell_of(water, &water->moved[i])]++;
    for (int i = 0; i < cells; i++) water->starts[i + 1] += water->starts[i];
    for (int i = water->count - 1; i >= 0; i--)
        water->sorted[--water->starts[cell_of(water, &water->moved[i])]] = water->moved[i];
}

/* The first of three cells in one of the nine rows around a cell. */
static int run_start(const pool *water, int cell, int row) {
    return cell + ((row / 3 - 1) * water->cells[1] + row % 3 - 1) * water->cells[0] - 1;
}

static float squared_distance(const particle *a, const particle *b, float apart[3]) {
    for (int k = 0; k < 3; k++) apart[k] = a->position[k] - b->position[k];
    return apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2];
}

/* How far into the range of the nearer wall on an axis, with the sign of its push. */
static float wall_depth(const pool *water, const particle *p, int axis) {
    float low = 1.5F - p->position[axis], high = 1.5F - (water->size[axis] - p->position[axis]);
    return low > 0 ? low : high > 0 ? -high : 0;
}

static float depth_of(const pool *water, const particle *p) {
    return water->level > p->position[1] ? water->level - p->position[1] : 0;
}

static void find_pressure(const pool *water, particle *p) {
    float sum = 0, apart[3];
    for (int row = 0, cell = cell_of(water, p); row < 9; row++) {
        int first = run_start(water, cell, row);
        for (int j = water->starts[first]; j < water->starts[first + 3]; j++) {
            float squared = squared_distance(p, &water->sorted[j], apart);
            if (squared >= 4) continue;
            float near = 1 - 0.5F * sqrtf(squared);
            sum += near * near * near * near * (5 - 4 * near);
        }
    }
    p->density = sum / REST_SUM;
    for (int k = 0; k < 3; k++) {
        float depth = wall_depth(water, p, k);
        p->density += LAYER_SHARE * depth * depth * depth * depth;
    }
    float pressure =
        water->sound_speed * water->sound_speed * (p->density - 1) + GRAVITY * depth_of(water, p);
    p->pressure = pressure > 0 ? pressure / (p->density * p->density) : 0;
}

static void add_pushes(const pool *water, const particle *p, float push[3]) {
    float apart[3], viscosity = 0.025F * water->sound_speed;
    for (int row = 0, cell = cell_of(water, p); row < 9; row++) {
        int first = run_start(water, cell, row);
        for (int j = water->starts[first]; j < water->starts[first + 3]; j++) {
            const particle *other = &water->sorted[j];
            float squared = squared_distance(p, other, apart), parting = 0;
            if (squared >= 4) continue;
            for (int k = 0; k < 3; k++) parting += apart[k] * (p->velocity[k] - other->velocity[k]);
            float near = 1 - 0.5F * sqrtf(squared);
            float strength = near * near * near * (p->pressure + other->pressure - viscosity * parting);
            for (int k = 0; k < 3; k++) push[k] += apart[k] * strength * (1 / GRADIENT_SUM);
        }
    }
}

static particle advanced(const pool *water, const particle *p, float seconds) {
    particle next = *p;
    float push[3] = {0, -GRAVITY, 0};
    add_pushes(water, p, push);
    for (int k = 0; k < 3; k++) {
        float depth = wall_depth(water, p, k),
              still = GRAVITY * (0.48F * depth_of(water, p) + (k == 1 ? 0.5F : 0));
        next.velocity[k] += (push[k] + depth * depth * depth * (0.52F * p->pressure + still)) * seconds;
        next.position[k] += next.velocity[k] * seconds;
        if (next.position[k] >= 0.3F && next.position[k] <= water->size[k] - 0.3F) continue;
        next.position[k] = next.position[k] < 0.3F ? 0.3F : water->size[k] - 0.3F;
        next.velocity[k] *= -0.5F;
    }
    return next;
}

/* Each begins a little out of place, as it would be in water that has been stirred. */
static void fill(pool *water, int side) {
    for (int i = 0; i < water->count; i++) {
        const int site[3] = {i % side, i / side / side, i / side % side};
        for (int k = 0; k < 3; k++)
            water->moved[i].position[k] = (float)(site[k] + 0.4 + 0.2 * fmod(i * sqrt(2 + k * k), 1));
    }
}

static double least_tick_seconds(pool *water, long ticks) {
    double least = INFINITY;
    for (long tick = 0; tick < ticks; tick++) {
        clock_t start = clock();
        sort(water);
        for (int i = 0; i < water->count; i++) find_pressure(water, &water->sorted[i]);
        for (int i = 0; i < water->count; i++)
            water->moved[i] = advanced(water, &water->sorted[i], 1.1F / water->sound_speed);
        least = fmin(least, (double)(clock() - start) / CLOCKS_PER_SEC);
    }
    return least;
}

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    int side = (int)strtol(argv[1], NULL, 10), layers = (int)strtol(argv[2], NULL, 10);
    pool water = {.count = side * side * layers,
                  .size = {(float)side, (float)layers + 10, (float)side},
                  .level = (float)layers,
                  .sound_speed = sqrtf(GRAVITY * fmaxf(64, 10 * (float)layers))};
    for (int k = 0; k < 3; k++) water.cells[k] = (int)water.size[k] / 2 + 3;
    water.sorted = calloc((size_t)water.count, sizeof(particle));
    water.moved = calloc((size_t)water.count, sizeof(particle));
    water.starts =
        calloc((size_t)water.cells[0] * (size_t)water.cells[1] * (size_t)water.cells[2] + 1, sizeof(int));
    int failed = !water.sorted || !water.moved || !water.starts;
    if (!failed) {
        fill(&water, side);
        double seconds = least_tick_seconds(&water, strtol(argv[3], NULL, 10)), density = 0;
        for (int i = 0; i < water.count; i++) density += water.moved[i].density;
        printf("%f %f\n", 1e9 * seconds / water.count, density / water.count);
    }
    free(water.sorted);
    free(water.moved);
    free(water.starts);
    return failed;
}
