#include "render/integrators/sized_lights.h"

#include "render/body_media.h"
#include "render/integrators/direct.h"
#include "render/learning/region_lookup.h"
#include "render/volumes/scatter.h"
#include "shading/lights/light_sampling.h"

/* The stretch of a vector of paths that has just been traced. */
typedef struct stretch {
    int vector;
    const path_state *path;
    v3 from, direction; /* from where the path last scattered */
    vfloat start, end;
    vmask ends_at_light; /* camera rays, which see only the nearest, */
    v3 nearest_light;    /* and what that adds */
} stretch;

/* A walk beneath a surface has no flag, and no pdf since it samples no lights. */
INLINE vmask has_scattered_in_volume(const path_state *path) {
    return vflagged(path->flags, PATH_FROM_VOLUME) |
           (~vint_equal(path->medium.mixture, 0) & vequal(path->pdf, 0));
}

/* `number` is the light's place in `many`, or LUAR_NONE for one that is sampled at every hit. */
static void meet_light(luar_worker *w, stretch *s, const luar_emitter *light, int32_t number, vmask lanes) {
    const path_state *path = s->path;
    if (light->kind & LUAR_EMITTER_HIDDEN) lanes &= ~is_camera_ray(path);
    if (w->volumes) {
        v3 to = v3_sub(v3_from(light->position), s->from);
        lanes &= ~(is_within_light(wide_int(light->kind), wide(light->radius), v3_dot(to, to)) &
                   has_scattered_in_volume(path));
    }
    if (!vany(lanes)) return;
    light_hit hit;
    lanes &= vmask_of(intersect_light(light, &s->from, &s->direction, &hit));
    /* A light that is flush with a wall is in front of it. */
    vfloat distance = hit.distance - LUAR_ROUNDING * (v3_magnitude(s->from) + hit.distance);
    if (!vany(lanes &= vgreater(distance, s->start) & vless(distance, s->end))) return;
    vmask weighed = lanes & vgreater(path->pdf, 0);
    if (number != LUAR_NONE && vany(weighed)) {
        light_choice choice = {.emitter = wide_int(number), .instance = wide_int(LUAR_NONE)};
        find_light_chances(w, &path->light_context, &s->from, vbits(weighed), &choice);
        hit.pdf *= choice.cluster_chance * choice.inner_chance;
    }
    v3 radiance = v3_mul(hit.radiance, v3_scale(path->throughput, power_heuristic(path->pdf, hit.pdf)));
    vfloat along_ray = distance - s->start;
    radiance = attenuate(radiance, &path->medium, along_ray);
    if (w->volumes) {
        dim_met_light(w, s->vector, &along_ray, vbits(lanes), &radiance);
        dim_by_haze(w, &(dimmed_ray){along_ray, lanes, &w->wave.rays[s->vector], .light = &radiance}, 1);
    }
    vmask seen = lanes & is_camera_ray(path);
    add_radiance(w, path->slot, radiance, lanes & ~seen);
    s->ends_at_light |= seen;
    s->nearest_light = v3_select(seen, radiance, s->nearest_light);
    s->end = vselect(seen, distance, s->end);
}

INLINE vmask crosses_ball(const stretch *s, const float center[3], float radius) {
    v3 to = v3_sub(v3_from(center), s->from);
    v3 miss = v3_along(to, s->direction, -vclamp(v3_dot(to, s->direction), s->start, s->end));
    return vless_equal(v3_dot(miss, miss), 1.01F * radius * radius);
}

static void search_tree(luar_worker *w, stretch *s, luar_light_tree tree, vmask lanes) {
    const luar_emitters *all = &w->shared->emitters;
    if (tree.end - tree.first == 1) {
        int32_t number = all->bvh.items.items[tree.first];
        meet_light(w, s, &all->many.items[number], number, lanes);
        return;
    }
    int32_t middle = tree.root & ~LUAR_IN_CLUSTER;
    const luar_light_node *node = &all->bvh.nodes.items[middle];
    luar_light_tree children[2] = {{tree.first, middle, node->links[0]}, {middle, tree.end, node->links[1]}};
    for (int i = 0; i < 2; i++) {
        vmask near = lanes & crosses_ball(s, node->children[i].center, node->radii[i]);
        if (vany(near)) search_tree(w, s, children[i], near);
    }
}

void add_sized_lights(luar_worker *w, int vectors) {
    const luar_emitters *all = &w->shared->emitters;
    for (int i = 0; i < vectors; i++) {
        ray *r = &w->wave.rays[i];
        const path_state *path = &w->wave.paths[i];
        vmask lanes = ray_is_active(r) & ~vflagged(path->flags, PATH_CAUSTIC | PATH_BLURRED);
        if (!vany(lanes)) continue;
        stretch s = {i,
                     path,
                     v3_along(r->origin, r->direction, -path->length),
                     r->direction,
                     path->length,
                     path->length + vselect(ray_hit(r), w->hits[i].distance, INFINITY),
                     .ends_at_light = no_lanes()};
        for (size_t k = 0; k < all->direct.count; k++)
            if (all->direct.items[k].kind & LUAR_EMITTER_SIZED)
                meet_light(w, &s, &all->direct.items[k], LUAR_NONE, lanes);
        if (all->sized_tree.end > 0) search_tree(w, &s, all->sized_tree, lanes);
        add_radiance(w, path->slot, s.nearest_light, s.ends_at_light);
        w->counts.eye_hits += (uint64_t)vcount(s.ends_at_light & ~ray_hit(r) & vequal(path->length, 0));
        r->t_max = vselect(s.ends_at_light, w->volumes ? s.end - s.start : wide(INACTIVE), r->t_max);
        if (!w->volumes) continue;
        r->primitive = vint_select(s.ends_at_light, LUAR_NONE, r->primitive);
        w->volumes->meets_light[i] = s.ends_at_light;
    }
}
