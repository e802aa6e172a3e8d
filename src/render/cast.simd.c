/* Moves rays and hits between buffers and the renderer's workers. */
#include "render/cast.h"

#include "base/workers.h"
#include "formats/images/image.h"
#include "render/camera.h"
#include "render/integrators/flat.h"
#include "render/wavefront.h"

kernels_function kernels KERNEL(kernels);
cast_aim_function cast_aim KERNEL(cast_aim);
cast_trace_function cast_trace KERNEL(cast_trace);
cast_paint_function cast_paint KERNEL(cast_paint);

INLINE v3 load_planes(const luar_grid *grid, int planes, int first, int x, int y) {
    const float *at = grid_at(grid, planes, first, x, y);
    return v3_of(vload(at), vload(at + grid_stride(grid)), vload(at + 2 * grid_stride(grid)));
}

INLINE void store_planes(luar_grid *grid, int planes, int first, int x, int y, v3 value) {
    float *at = grid_at(grid, planes, first, x, y);
    vstore(at, value.x);
    vstore(at + grid_stride(grid), value.y);
    vstore(at + 2 * grid_stride(grid), value.z);
}

typedef struct aiming {
    viewport view;
    luar_grid *rays;
} aiming;

static bool aim_row(void *context, size_t y, int thread) {
    (void)thread;
    viewport view = ((aiming *)context)->view;
    luar_grid rays = *((aiming *)context)->rays;
    for (int x = 0; x < rays.width; x += LANES) {
        v3 offset = viewport_offset(&view, vto_float(vlane_numbers() + x) + 0.5F, wide((float)y + 0.5F));
        store_planes(&rays, LUAR_RAY_PLANES, LUAR_RAY_DIRECTION, x, (int)y,
                     viewport_direction(&view, offset));
    }
    return true;
}

void cast_aim(const luar_camera *camera, luar_grid *rays, luar_effort effort) {
    rays->eye = camera->eye;
    rays->has_origins = false;
    luar_run_jobs(aim_row, &(aiming){viewport_of(camera, rays->width, rays->height), rays},
                  (size_t)rays->height, effort.threads);
}

typedef struct tracing {
    luar_render_shared shared;
    const luar_grid *rays;
    luar_grid *hits;
    luar_worker *workers[LUAR_MAX_THREADS];
} tracing;

/* The state of a vector of these rays, which stay in their lanes: the pixel of the first. States are copied
 * as vectors. */
typedef struct pixel_state {
    vint x, y;
} pixel_state;

static int tiles_across(int size) { return (size + LUAR_GRID_TILE - 1) / LUAR_GRID_TILE; }

/* Makes a wave of a tile, in squares of LANES x LANES rays, which are traced as packets. */
static int load_wave(luar_worker *w, const luar_grid *rays, int left, int top) {
    v3 eye = v3_of_vec3(vec3_sub(rays->eye, w->shared->world->origin));
    pixel_state *pixels = w->wave.states;
    int vectors = 0;
    for (int i = 0; i < WAVE_VECTORS; i++) {
        int square = i / LANES, across = LUAR_GRID_TILE / LANES;
        int x = left + square % across * LANES, y = top + square / across * LANES + i % LANES;
        if (x >= rays->width || y >= rays->height) continue;
        v3 direction = load_planes(rays, LUAR_RAY_PLANES, LUAR_RAY_DIRECTION, x, y), origin = eye;
        if (rays->has_origins)
            origin = v3_add(eye, load_planes(rays, LUAR_RAY_PLANES, LUAR_RAY_ORIGIN, x, y));
        w->wave.rays[vectors] =
            ray_along(origin, direction, vfirst(rays->width - x) & vgreater(v3_magnitude(direction), 0));
        pixels[vectors++] = (pixel_state){wide_int(x), wide_int(y)};
    }
    return vectors;
}

INLINE void store_objects(luar_grid *hits, pixel_state at, vint objects) {
    vint_store(grid_at(hits, LUAR_HIT_PLANES, LUAR_HIT_OBJECT, at.x[0], at.y[0]), objects);
}

INLINE void store_surface(luar_grid *hits, pixel_state at, const chunk *c, const surface *s) {
    store_objects(hits, at, vint_select(s->active, s->object, LUAR_NONE));
    vstore(grid_at(hits, LUAR_HIT_PLANES, LUAR_HIT_DISTANCE, at.x[0], at.y[0]), s->at.distance);
    store_planes(hits, LUAR_HIT_PLANES, LUAR_HIT_NORMAL, at.x[0], at.y[0],
                 v3_scale(s->shading_normal, s->at.side));
    store_planes(hits, LUAR_HIT_PLANES, LUAR_HIT_COLOR, at.x[0], at.y[0],
                 flat_value(c, s, LUAR_PASS_PICTURE, s->at.distance));
}

static void store_wave(luar_worker *w, luar_grid *hits, int vectors) {
    const pixel_state *traced = w->wave.states;
    for (int i = 0; i < vectors; i++)
        if (!vany(ray_hit(&w->wave.rays[i]))) store_objects(hits, traced[i], wide_int(LUAR_NONE));
    w->coherence = COHERENT; /* so that hits keep their lanes */
    for (wave_cursor cursor = {.vectors = vectors}; next_chunk(w, &cursor, sizeof(pixel_state));) {
        const pixel_state *shaded = w->shaded.states;
        for (int i = 0; i < w->chunk.vectors; i++)
            store_surface(hits, shaded[i], &w->chunk, &w->chunk.surfaces[i]);
    }
}

static luar_worker *worker_for(tracing *job, int thread) {
    if (job->workers[thread]) return job->workers[thread];
    luar_worker *w = job->workers[thread] = kernels()->create_worker(&job->shared, thread);
    /* There is no render to poll. Without one, a slow function stops when its script is interrupted. */
    if (w) luar_machine_set_poll(w->chunk.machine, NULL, NULL);
    return w;
}

static bool trace_tile(void *context, size_t tile, int thread) {
    tracing *job = context;
    luar_worker *w = worker_for(job, thread);
    if (!w) return false;
    int across = tiles_across(job->rays->width);
    int vectors =
        load_wave(w, job->rays, (int)tile % across * LUAR_GRID_TILE, (int)tile / across * LUAR_GRID_TILE);
    trace_nearest(w->tracer, w->wave.rays, w->hits, vectors,
                  job->rays->has_origins ? SEMI_COHERENT : COHERENT);
    store_wave(w, job->hits, vectors);
    return !luar_machine_fault(w->chunk.machine);
}

bool cast_trace(const luar_world *world, double time, const luar_grid *rays, luar_grid *hits,
                luar_effort effort, luar_error *error) {
    luar_render_job flat = {.mode = LUAR_MODE_FLAT, .time = time};
    tracing job = {{.world = world, .job = &flat, .mode = flat.mode}, rays, hits, {NULL}};
    size_t tiles = (size_t)tiles_across(rays->width) * (size_t)tiles_across(rays->height);
    bool done = luar_run_jobs(trace_tile, &job, tiles, effort.threads) || luar_out_of_memory(error);
    luar_render_stats unused = {0};
    for (int thread = 0; thread < LUAR_MAX_THREADS; thread++)
        if (job.workers[thread]) done &= kernels()->destroy_worker(job.workers[thread], &unused, error);
    return done;
}

typedef struct painting {
    const luar_grid *hits;
    luar_grid *bitmap;
    uint32_t background;
    luar_isa isa;
} painting;

static bool paint_row(void *context, size_t row, int thread) {
    (void)thread;
    const painting *job = context;
    for (int x = 0, y = (int)row; x < job->hits->width; x += LANES) {
        vmask missed =
            vint_equal(vint_load(grid_at(job->hits, LUAR_HIT_PLANES, LUAR_HIT_OBJECT, x, y)), LUAR_NONE);
        vint pixels = {0};
        if (!vall(missed)) {
            v3 color = load_planes(job->hits, LUAR_HIT_PLANES, LUAR_HIT_COLOR, x, y);
            float rgba[4 * LANES];
            vstore_records(rgba, sizeof(float[4]), (vrecord){color.x, color.y, color.z, wide(1)});
            luar_image_to_bytes(rgba, LANES, 4, (uint8_t *)&pixels, job->isa);
        }
        vint_store(grid_at(job->bitmap, LUAR_BITMAP_PLANES, 0, x, y),
                   vint_select(missed, (int32_t)job->background, pixels));
    }
    return true;
}

void cast_paint(const luar_grid *hits, luar_vec3 background, luar_grid *bitmap, luar_effort effort) {
    painting job = {hits, bitmap, .isa = effort.isa};
    float rgba[4] = {(float)background.x, (float)background.y, (float)background.z, 1};
    luar_image_to_bytes(rgba, 1, 4, (uint8_t *)&job.background, effort.isa);
    luar_run_jobs(paint_row, &job, (size_t)hits->height, effort.threads);
}
