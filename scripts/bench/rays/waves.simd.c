#include "waves.h"

#include "math/morton.h"
#include "math/sampler.h"

enum { TILE = 64 };
_Static_assert(WAVE == TILE * TILE, "a tile is one wave");

#define CLEARANCE 1e-4F /* from a surface to the rays that leave it; the scenes are a few units wide */

static void aim(const comparison_def *def, int tile, wave *eye) {
    luar_vec3 ahead = vec3_unit(vec3_sub(def->target, def->eye));
    luar_vec3 right = vec3_unit(vec3_cross(ahead, vec3(0, 1, 0))), down = vec3_cross(ahead, right);
    v3 origin = v3_of_vec3(vec3_sub(def->eye, def->world->origin));
    float middle = 0.5F * TILE * (float)def->tiles, step = (float)tan(def->fov * M_PI / 360) / middle;
    for (int i = 0; i < WAVE_VECTORS; i++) {
        vint code = vlane_numbers() + i * LANES;
        vfloat x = vto_float(even_bits(code) + tile % def->tiles * TILE) + 0.5F - middle;
        vfloat y = vto_float(even_bits(code >> 1) + tile / def->tiles * TILE) + 0.5F - middle;
        v3 through =
            v3_along(v3_along(v3_of_vec3(ahead), v3_of_vec3(right), x * step), v3_of_vec3(down), y * step);
        eye->rays[i] = ray_along(origin, v3_unit(through), ~no_lanes());
    }
}

static wave_list dead_waves(int count) {
    wave_list list = {luar_allocate_zeroed((size_t)count, sizeof(wave)), count};
    for (int i = 0; i < count; i++)
        for (int k = 0; k < WAVE_VECTORS; k++) list.items[i].rays[k].t_max = wide(INACTIVE);
    return list;
}

/* Bounces are packed into full waves. */
static void append(wave_list *list, int *filled, const ray *r) {
    wave *last = &list->items[list->count - 1];
    lane_move move = plan_append(filled, ray_is_active(r));
    APPEND_LANES(&move, last->rays, r);
    if (*filled <= WAVE) return;
    *filled -= WAVE;
    list->items[list->count++].rays[0] = last->rays[WAVE_VECTORS];
}

static void end_at(wave *last, int filled) {
    for (int i = 0; i < WAVE_VECTORS; i++)
        last->rays[i].t_max = vselect(vfirst(filled - i * LANES), last->rays[i].t_max, INACTIVE);
}

static ray shadow_ray(v3 start, v3 normal, v3 lamp, vmask live) {
    v3 to_lamp = v3_sub(lamp, start);
    live &= vgreater(v3_dot(normal, to_lamp), 0);
    return (ray){start, vselect(live, v3_length(to_lamp), INACTIVE), v3_unit(to_lamp),
                 .transmittance = wide(1)};
}

static ray bounced_ray(v3 start, v3 normal, vint pixel, vmask live) {
    sampler d = sampler_of(hash_bits((vuint)pixel), (vuint)wide_int(0));
    v3_frame frame = frame_around(normal);
    return ray_along(start, out_of_frame(&frame, sample_cosine(sample_2d(&d, wide_int(0)))), live);
}

void make_waves(const comparison_def *def, tracer *t, wave_list lists[RAY_KINDS]) {
    int tiles = def->tiles * def->tiles, filled = 0;
    for (int kind = 0; kind < RAY_KINDS; kind++) lists[kind] = dead_waves(tiles);
    lists[DIFFUSE_RAYS].count = 1;
    v3 lamp = v3_of_vec3(vec3_sub(def->lamp, def->world->origin));
    for (int tile = 0; tile < tiles; tile++) {
        aim(def, tile, &lists[EYE_RAYS].items[tile]);
        wave traced = lists[EYE_RAYS].items[tile];
        hit_record hits[WAVE_VECTORS];
        trace_nearest(t, traced.rays, hits, WAVE_VECTORS, COHERENT);
        for (int i = 0; i < WAVE_VECTORS; i++) {
            const ray *r = &traced.rays[i];
            vmask hit = ray_hit(r);
            v3 normal = v3_select(hit, v3_unit(hits[i].normal), v3_negate(r->direction));
            normal = v3_select(vless(v3_dot(normal, r->direction), 0), normal, v3_negate(normal));
            v3 point = v3_along(r->origin, r->direction, vselect(hit, hits[i].distance, 0));
            v3 start = v3_along(point, normal, CLEARANCE);
            lists[SHADOW_RAYS].items[tile].rays[i] = shadow_ray(start, normal, lamp, hit);
            ray bounce = bounced_ray(start, normal, vlane_numbers() + (tile * WAVE + i * LANES), hit);
            append(&lists[DIFFUSE_RAYS], &filled, &bounce);
        }
    }
    end_at(&lists[DIFFUSE_RAYS].items[lists[DIFFUSE_RAYS].count - 1], filled);
}
