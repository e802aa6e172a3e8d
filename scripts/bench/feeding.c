/* The C host of rows/moving.lua: particles over a cloth, with all positions new for each frame. Prints the
 * mean processor seconds of a frame in which all moves, of its feeding alone, and of a frame in which nothing
 * does. Then come the most mebibytes that were resident in the first fifth of the frames, and in all. Usage:
 * feeding PARTICLES TRIANGLES FRAMES WIDTH swirl|drift */
#include "clock.h"

#include <luar.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

enum { FRAMES_TO_A_STILL = 10 };

#define STEP (1.0F / 60)

static const char SCENE[] =
    "local luar = require 'luar'\n"
    "local scene = luar.scene{ camera = { eye = { 0, 1.6, 3.4 }, target = { 0, 0.2, 0 } }, sky = 0.3 }\n"
    "scene:add(luar.light.sun{ direction = { -1, -2, -1 } })\n"
    "local particles = scene:add(luar.spheres{ centers = centers, radius = 0.3 / (#centers / 3) ^ (1 / 3) "
    "})\n"
    "local cloth = scene:add(luar.mesh{ positions = positions, indices = indices })\n"
    "function scene.update()\n"
    "  particles:update{ centers = centers }\n"
    "  cloth:update{ positions = positions }\n"
    "end\n"
    "return scene";

typedef struct simulation {
    size_t particle_count, side; /* the cloth has side * side vertices */
    bool swirls;
    float (*centers)[3], (*velocities)[3], (*positions)[3];
} simulation;

static luar_context *context;
static luar_error error;

static void check(bool ok) {
    if (ok) return;
    (void)fprintf(stderr, "%s\n", error.message);
    exit(EXIT_FAILURE);
}

static void *allocate(size_t count, size_t size) {
    void *block = calloc(count, size);
    if (!block) abort();
    return block;
}

static float random_between(float low, float high) {
    static uint64_t state;
    state = state * UINT64_C(6364136223846793005) + 1442695040888963407;
    return low + (high - low) * (float)(state >> 40) * 0x1p-24F;
}

/* A vortex turns faster towards its axis, and so shears. Drifting particles go their own ways within a box,
 * which is the worst for a refit: each crosses the box in about 20 seconds. */
static void move(const simulation *s, float time) {
    for (size_t i = 0; i < s->particle_count; i++) {
        float *p = s->centers[i], *v = s->velocities[i];
        if (s->swirls) {
            float t = STEP / 4 / (0.5F + p[0] * p[0] + p[2] * p[2]), x = p[0]; /* half the angle's tangent */
            p[0] = ((1 - t * t) * x - 2 * t * p[2]) / (1 + t * t);
            p[2] = ((1 - t * t) * p[2] + 2 * t * x) / (1 + t * t);
        }
        for (int k = 0; !s->swirls && k < 3; k++) {
            p[k] += STEP * v[k];
            if (k == 1 ? fabsf(p[k] - 0.7F) > 0.5F : fabsf(p[k]) > 1) v[k] = -v[k];
        }
    }
    for (size_t i = 0; i < s->side * s->side; i++) {
        size_t row = i / s->side;
        float x = 4 * (float)(i % s->side) / (float)s->side - 2, z = 4 * (float)row / (float)s->side - 2;
        float phase = 4 * x + 2 * z - 3 * time;
        s->positions[i][0] = x + 0.05F * cosf(phase);
        s->positions[i][1] = 0.15F * sinf(phase);
        s->positions[i][2] = z;
    }
}

static void feed(const simulation *s) {
    check(luar_set_array(context, "centers", LUAR_FLOAT, s->centers, 3 * s->particle_count, &error));
    check(luar_set_array(context, "positions", LUAR_FLOAT, s->positions, 3 * s->side * s->side, &error));
}

static void set_indices(uint32_t side) {
    uint32_t *indices = allocate(6 * (size_t)side * side, sizeof *indices), *next = indices;
    for (uint32_t at = 0; at < side * (side - 1); at++) {
        uint32_t quad[6] = {at, at + side, at + 1, at + 1, at + side, at + side + 1};
        if (at % side < side - 1) next = (uint32_t *)memcpy(next, quad, sizeof quad) + 6;
    }
    check(luar_set_array(context, "indices", LUAR_UINT32, indices, (size_t)(next - indices), &error));
    free(indices);
}

static simulation begin(size_t particle_count, double triangle_count, bool swirls) {
    size_t side = (size_t)ceil(sqrt(triangle_count / 2)) + 1;
    simulation s = {particle_count,
                    side,
                    swirls,
                    allocate(particle_count, sizeof(float[3])),
                    allocate(particle_count, sizeof(float[3])),
                    allocate(side * side, sizeof(float[3]))};
    for (size_t i = 0; i < particle_count; i++)
        for (int k = 0; k < 3; k++) {
            s.centers[i][k] = k == 1 ? random_between(0.2F, 1.2F) : random_between(-1, 1);
            s.velocities[i][k] = random_between(-0.1F, 0.1F);
        }
    move(&s, 0);
    feed(&s);
    set_indices((uint32_t)side);
    return s;
}

static double peak_mebibytes(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return (double)usage.ru_maxrss / 1024;
}

static double time_render(const luar_render_def *def) {
    double start = thread_seconds();
    check(luar_render(context, def, NULL, &error));
    return thread_seconds() - start;
}

/* A scene that is loaded afresh has the best BVHs, and drawing it again finds them in the cache. */
static double time_still(const luar_render_def *def) {
    check(luar_load_string(context, SCENE, NULL, &error));
    double sum = 0;
    time_render(def);
    for (int i = 0; i < FRAMES_TO_A_STILL; i++) sum += time_render(def);
    return sum / FRAMES_TO_A_STILL;
}

int main(int count, char **words) {
    if (count != 6) return fputs("usage: feeding PARTICLES TRIANGLES FRAMES WIDTH swirl|drift\n", stderr), 2;
    int frames = (int)strtol(words[3], NULL, 10), width = (int)strtol(words[4], NULL, 10);
    check((context = luar_open(&(luar_settings){.threads = 1}, &error)) != NULL);
    simulation s = begin(strtoul(words[1], NULL, 10), strtod(words[2], NULL), strcmp(words[5], "swirl") == 0);
    luar_render_def def = {.width = width, .height = width * 9 / 16, .mode = "whitted", .samples = 1};
    double still = time_still(&def), feeding = 0, drawing = 0, early_peak = 0;
    for (int frame = 1; frame <= frames; frame++) {
        move(&s, STEP * (float)frame);
        double start = thread_seconds();
        feed(&s);
        check(luar_step(context, STEP, &error));
        feeding += thread_seconds() - start;
        drawing += time_render(&def);
        if (frame <= frames / 5 + 1) early_peak = peak_mebibytes();
    }
    double peak = peak_mebibytes();
    still = (still + time_still(&def)) / 2;
    printf("%g %g %g %g %g\n", (feeding + drawing) / frames, feeding / frames, still, early_peak, peak);
    luar_close(context);
    free(s.centers), free(s.velocities), free(s.positions);
    return 0;
}
