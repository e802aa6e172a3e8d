/* Ray casts for scripts and hosts, a wave at a time on each thread. */
#include "base/stop.h"
#include "base/workers.h"
#include "geometry/sphere_set.h"
#include "scene/rounding.h"
#include "trace/pick.h"

KERNEL_BUILDS(pick_function, pick_rays);

/* The kernels' hit may be this share beyond the true one. */
#define T_MAX_SLACK 1e-4

typedef struct ray_wave {
    luar_pick picks[LUAR_MAX_PICKS];
    struct {
        luar_vec3 direction; /* unit */
        double skipped;
    } exact[LUAR_MAX_PICKS];
} ray_wave;

typedef struct casting {
    const luar_world *world;
    const luar_ray *rays;
    luar_ray_hit *hits;
    size_t count;
    luar_isa isa;
    luar_sphere_data bounds;  /* around everything; the radius is infinite if something is endless */
    luar_ray_caster *casters; /* one for each thread */
} casting;

static luar_sphere_data loose_bounds(const luar_world *world) {
    luar_box box = box_empty();
    for (int layer = 0; layer < world->layer_count; layer++) {
        const luar_accel *accel = &world->layers[layer].accel;
        if (accel->unbounded_count > 0) return (luar_sphere_data){.radius = INFINITY};
        for (uint32_t i = 0; i < accel->nodes->count; i++)
            box = box_union(box, luar_bvh_child_box(accel->nodes, i));
    }
    if (box_is_empty(box)) return (luar_sphere_data){.radius = INFINITY};
    return (luar_sphere_data){vec3_add(box_center(box), world->origin),
                              vec3_length(vec3_sub(box.max, box.min))};
}

/* The first division is only for lengths whose squares doubles cannot hold. */
static luar_vec3 unit_direction(luar_vec3 v) {
    double square = vec3_dot(v, v);
    if (square > 1e-280 && square < 1e280) return vec3_scale(v, 1 / sqrt(square));
    return vec3_unit(vec3_scale(v, 1 / vec3_magnitude(v)));
}

/* A distant origin would cost float precision, so each ray first skips most of the empty space before the
 * scene. */
static void aim(const casting *job, const luar_ray *rays, int count, ray_wave *wave) {
    for (int i = 0; i < count; i++) {
        luar_vec3 origin = vec3_of_xyz(rays[i].origin),
                  direction = unit_direction(vec3_of_xyz(rays[i].direction));
        double skipped = vec3_dot(vec3_sub(job->bounds.center, origin), direction) - job->bounds.radius;
        skipped = skipped > 0 ? skipped : 0;
        luar_pick *pick = &wave->picks[i];
        round_vec3(pick->origin, vec3_sub(vec3_along(origin, direction, skipped), job->world->origin));
        round_vec3(pick->direction, direction);
        pick->t_max =
            rays[i].max_distance > 0 ? (float)(rays[i].max_distance * (1 + T_MAX_SLACK) - skipped) : INFINITY;
        wave->exact[i].direction = direction;
        wave->exact[i].skipped = skipped;
    }
}

static luar_ray_hit finish_hit(const luar_world *world, const luar_ray *ray, const luar_pick *pick,
                               luar_vec3 direction, double skipped) {
    if (pick->primitive == LUAR_NONE) return (luar_ray_hit){0};
    luar_vec3 origin = vec3_of_xyz(ray->origin);
    luar_hit hit = {.distance = skipped + pick->distance, .normal = vec3_of(pick->normal)};
    luar_refine_hit(world, pick, origin, direction, 0, &hit);
    if (ray->max_distance > 0 && hit.distance > ray->max_distance) return (luar_ray_hit){0};
    const luar_primitive *primitives = world->tables.primitives.items;
    return (luar_ray_hit){
        .found = true,
        .object = primitives[pick->primitive].object + 1,
        .distance = hit.distance,
        .position = vec3_to_xyz(vec3_along(origin, direction, hit.distance)),
        .normal = vec3_to_xyz(hit.normal),
        .element = (int)element_number(primitives, pick->primitive, pick->element),
    };
}

static bool cast_wave(void *context, size_t number, int worker) {
    const casting *job = context;
    luar_ray_caster *caster = &job->casters[worker];
    if (!caster->wave) caster->wave = luar_allocate_sparse(sizeof(ray_wave));
    if (!caster->machine) caster->machine = luar_machine_create();
    if (!caster->wave || !caster->machine) return false;
    ray_wave *wave = caster->wave;
    size_t first = number * LUAR_MAX_PICKS;
    int count = (int)(job->count - first < LUAR_MAX_PICKS ? job->count - first : LUAR_MAX_PICKS);
    aim(job, job->rays + first, count, wave);
    if (!pick_rays_builds[job->isa](job->world, caster->machine, &caster->scratch[job->isa], wave->picks,
                                    count))
        return false;
    for (int i = 0; i < count; i++)
        job->hits[first + i] = finish_hit(job->world, &job->rays[first + i], &wave->picks[i],
                                          wave->exact[i].direction, wave->exact[i].skipped);
    return !luar_machine_fault(caster->machine) && (number == 0 || !luar_is_stopping());
}

static void explain_failure(luar_ray_caster *casters, int count, luar_error *error) {
    if (luar_check_stop(error)) luar_out_of_memory(error);
    for (int i = 0; i < count; i++) {
        luar_machine *machine = casters[i].machine;
        if (!machine || !luar_machine_fault(machine)) continue;
        luar_fail(error, "%s", luar_machine_fault(machine));
        luar_machine_destroy(machine); /* it would remember the fault */
        casters[i].machine = NULL;
    }
}

bool luar_world_raycast(luar_world *world, const luar_ray *rays, size_t count, luar_ray_hit *hits,
                        luar_effort effort, luar_error *error) {
    size_t waves = (count + LUAR_MAX_PICKS - 1) / LUAR_MAX_PICKS;
    int threads = waves < (size_t)effort.threads ? (int)waves : effort.threads;
    luar_ray_caster *casters =
        threads > 1 ? luar_allocate_zeroed((size_t)threads, sizeof *casters) : &world->ray_caster;
    if (!casters) return luar_out_of_memory(error);
    casting job = {world, rays, hits, count, effort.isa, loose_bounds(world), casters};
    bool done = waves == 1 ? cast_wave(&job, 0, 0) : luar_run_jobs(cast_wave, &job, waves, threads);
    if (!done) explain_failure(casters, threads, error);
    if (threads <= 1) return done;
    for (int i = 0; i < threads; i++) luar_free_ray_caster(&casters[i]);
    luar_free(casters);
    return done;
}

bool luar_world_subsurface_depth(luar_world *world, luar_vec3 point, luar_effort effort, double *depth,
                                 luar_error *error) {
    enum { RAYS = 26 }; /* towards the faces, edges and corners of a cube */
    *depth = 0;
    if (!world->tables.has_subsurface) return true;
    luar_ray rays[RAYS];
    luar_ray_hit hits[RAYS];
    for (int i = 0; i < RAYS; i++) {
        int cell = i + (i >= RAYS / 2), x = cell % 3, y = cell / 3 % 3, z = cell / 9;
        rays[i] = (luar_ray){.origin = vec3_to_xyz(point), .direction = {x - 1, y - 1, z - 1}};
    }
    if (!luar_world_raycast(world, rays, RAYS, hits, effort, error)) return false;
    const ray_wave *wave = world->ray_caster.wave;
    double nearest = INFINITY;
    int exits = 0; /* the others may meet things in the solid, such as a candle's wick */
    for (int i = 0; i < RAYS; i++) {
        if (!hits[i].found) return true;
        nearest = fmin(nearest, hits[i].distance);
        exits += world->tables.primitives.items[wave->picks[i].primitive].flags & LUAR_TRANSLUCENT_SOLID &&
                 vec3_dot(vec3_of_xyz(hits[i].normal), wave->exact[i].direction) > 0;
    }
    if (exits > RAYS / 2) *depth = nearest;
    return true;
}
