#include "render/cast.h"

#include "base/workers.h"
#include "formats/images/image.h"
#include "shading/bsdf/bsdf.h"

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
    const luar_camera *camera;
    luar_grid *rays;
} aiming;

static bool aim_row(void *context, size_t y, int worker) {
    (void)worker;
    const luar_camera *camera = ((aiming *)context)->camera;
    luar_grid rays = *((aiming *)context)->rays;
    luar_vec3 left =
        vec3_along(vec3_sub(camera->corner, camera->eye), camera->down, ((double)y + 0.5) / rays.height);
    double scale =
        1 / (vec3_magnitude(left) + vec3_magnitude(camera->across)); /* keeps the squares in range */
    v3 start = v3_of_vec3(vec3_scale(left, scale)),
       step = v3_of_vec3(vec3_scale(camera->across, scale / rays.width));
    for (int x = 0; x < rays.width; x += LANES) {
        v3 direction = v3_along(start, step, vto_float(vlane_numbers() + x) + 0.5F);
        store_planes(&rays, LUAR_RAY_PLANES, LUAR_RAY_DIRECTION, x, (int)y, v3_unit(direction));
    }
    return true;
}

void cast_aim(const luar_camera *camera, luar_grid *rays, luar_effort effort) {
    rays->eye = camera->eye;
    rays->has_origins = false;
    luar_run_jobs(aim_row, &(aiming){camera, rays}, (size_t)rays->height, effort.threads);
}

/* One thread's working memory. */
typedef struct caster {
    ray rays[WAVE_VECTORS];
    hit_record hits[WAVE_VECTORS];
    chunk chunk;
    struct place {
        int x, y;
    } ray_places[WAVE_VECTORS], surface_places[CHUNK_VECTORS];
    tracer *tracer;
} caster;

typedef struct tracing {
    const luar_world *world;
    float time;
    const luar_grid *rays;
    luar_grid *hits;
    caster *casters[LUAR_MAX_THREADS];
} tracing;

static caster *caster_create(const tracing *job) {
    caster *c = luar_allocate(1, sizeof *c);
    if (!c) return NULL;
    c->chunk.world = job->world;
    c->chunk.time = job->time;
    c->chunk.vectors = 0;
    c->chunk.machine = luar_machine_create();
    c->tracer = tracer_create(job->world, c->chunk.machine);
    return c;
}

static int tiles_across(int size) { return (size + LUAR_GRID_TILE - 1) / LUAR_GRID_TILE; }

/* Takes a tile in squares of LANES x LANES rays, which the tracer can follow as bundles. */
static int gather_rays(const tracing *job, caster *c, int left, int top) {
    const luar_grid *rays = job->rays;
    v3 eye = v3_of_vec3(vec3_sub(rays->eye, job->world->origin));
    int count = 0;
    for (int i = 0; i < WAVE_VECTORS; i++) {
        int square = i / LANES, across = LUAR_GRID_TILE / LANES;
        int x = left + square % across * LANES, y = top + square / across * LANES + i % LANES;
        if (x >= rays->width || y >= rays->height) continue;
        v3 direction = load_planes(rays, LUAR_RAY_PLANES, LUAR_RAY_DIRECTION, x, y), origin = eye;
        if (rays->has_origins)
            origin = v3_add(eye, load_planes(rays, LUAR_RAY_PLANES, LUAR_RAY_ORIGIN, x, y));
        c->rays[count] =
            ray_along(origin, direction, vfirst(rays->width - x) & vgreater(v3_magnitude(direction), 0));
        c->ray_places[count++] = (struct place){x, y};
    }
    return count;
}

static void record_surfaces(luar_grid *hits, caster *c) {
    if (c->chunk.vectors > 0) describe_surfaces(&c->chunk);
    for (int i = 0; i < c->chunk.vectors; i++) {
        const surface *s = &c->chunk.surfaces[i];
        int x = c->surface_places[i].x, y = c->surface_places[i].y;
        vint_store(grid_at(hits, LUAR_HIT_PLANES, LUAR_HIT_OBJECT, x, y),
                   vint_select(s->active, s->object, LUAR_NONE));
        vstore(grid_at(hits, LUAR_HIT_PLANES, LUAR_HIT_DISTANCE, x, y), s->at.distance);
        store_planes(hits, LUAR_HIT_PLANES, LUAR_HIT_NORMAL, x, y, v3_scale(s->shading_normal, s->at.side));
        store_planes(hits, LUAR_HIT_PLANES, LUAR_HIT_COLOR, x, y, unlit_color(&c->chunk, s));
    }
    c->chunk.vectors = 0;
}

static void record_hits(luar_grid *hits, caster *c, int count) {
    for (int i = 0; i < count; i++) {
        struct place at = c->ray_places[i];
        vmask hit = ray_hit(&c->rays[i]);
        if (!vany(hit)) {
            vint_store(grid_at(hits, LUAR_HIT_PLANES, LUAR_HIT_OBJECT, at.x, at.y), wide_int(LUAR_NONE));
            continue;
        }
        surface *s = &c->chunk.surfaces[c->chunk.vectors];
        set_interaction(&s->at, &c->rays[i], &c->hits[i], hit);
        s->active = hit;
        c->surface_places[c->chunk.vectors++] = at;
        if (c->chunk.vectors == CHUNK_VECTORS) record_surfaces(hits, c);
    }
    record_surfaces(hits, c);
}

static bool trace_tile(void *context, size_t tile, int worker) {
    tracing *job = context;
    if (!job->casters[worker]) job->casters[worker] = caster_create(job);
    caster *c = job->casters[worker];
    if (!c || !c->tracer || !c->chunk.machine) return false;
    int across = tiles_across(job->rays->width);
    int count = gather_rays(job, c, (int)tile % across * LUAR_GRID_TILE, (int)tile / across * LUAR_GRID_TILE);
    trace_nearest(c->tracer, c->rays, c->hits, count, job->rays->has_origins ? SEMI_COHERENT : COHERENT);
    record_hits(job->hits, c, count);
    return !luar_machine_fault(c->chunk.machine);
}

bool cast_trace(const luar_world *world, double time, const luar_grid *rays, luar_grid *hits,
                luar_effort effort, luar_error *error) {
    tracing job = {world, (float)time, rays, hits, {NULL}};
    size_t tiles = (size_t)tiles_across(rays->width) * (size_t)tiles_across(rays->height);
    bool done = luar_run_jobs(trace_tile, &job, tiles, effort.threads) || luar_out_of_memory(error);
    for (int worker = 0; worker < LUAR_MAX_THREADS; worker++) {
        caster *c = job.casters[worker];
        if (!c) continue;
        const char *fault = c->chunk.machine ? luar_machine_fault(c->chunk.machine) : NULL;
        if (fault) luar_fail(error, "%s", fault);
        luar_machine_destroy(c->chunk.machine);
        luar_free(c->tracer);
        luar_free(c);
    }
    return done;
}

typedef struct painting {
    const luar_grid *hits;
    luar_grid *bitmap;
    uint32_t background;
    luar_isa isa;
} painting;

static bool paint_row(void *context, size_t row, int worker) {
    (void)worker;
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
