#include "render/photons/casters.h"

#include "scene/rounding.h"

typedef struct view {
    luar_vec3 center;
    double radius;
} view;

/* Photons go by width and not by area, or a great mirror would starve a wine glass. */
static bool add_target(luar_casters *casters, luar_caster target, view v) {
    double away = fmax(vec3_length(vec3_sub(vec3_of(target.center), v.center)) / v.radius, 1);
    target.chance = target.hollow > 0 ? v.radius / LUAR_SHELL_GROWTH : target.radius / (away * away);
    if (target.hollow == 0) casters->area += LUAR_PI * target.radius * target.chance;
    return LUAR_PUSH(casters->all, target);
}

/* A sea gets most of its photons where it is looked at, and fewer in each wider shell around that. */
static bool add_shells(luar_casters *casters, const luar_primitive *primitive, int32_t number, view v) {
    double reach = primitive->radius > 0
                       ? vec3_length(vec3_sub(vec3_of(primitive->center), v.center)) + primitive->radius
                       : INFINITY;
    luar_caster shell = {.radius = (float)v.radius, .primitive = number};
    round_vec3(shell.center, v.center);
    for (; shell.shell < LUAR_MOST_SHELLS && shell.hollow < reach; shell.shell++) {
        shell.core = shell.radius / 2;
        if (!add_target(casters, shell, v)) return false;
        shell.hollow = shell.core;
        shell.radius *= LUAR_SHELL_GROWTH;
    }
    return true;
}

static bool has_fine_caustics(const luar_primitive *p) {
    return primitive_kind(p) == LUAR_INSTANCE && p->instance->accel.body &&
           shape_ops(p->instance->accel.body)->has_fine_caustics;
}

bool luar_casters_find(luar_casters *casters, const luar_world *world, const luar_camera *camera) {
    double distance = camera->orthographic ? 0 : vec3_length(vec3_sub(camera->target, camera->eye));
    view v = {vec3_sub(camera->target, world->origin),
              fmax(vec3_length(vec3_add(camera->across, camera->down)), 0.5 * distance)};
    if (!(v.radius > 0)) v.radius = 1;
    casters->view_radius = v.radius;
    casters->has_fine_caustics = false;
    for (size_t i = 0; i < world->tables.primitives.count; i++) {
        const luar_primitive *p = &world->tables.primitives.items[i];
        if (!(p->flags & LUAR_CASTS_CAUSTICS) || p->object == LUAR_NONE) continue;
        luar_caster target = {{p->center[0], p->center[1], p->center[2]},
                              p->radius * 1.001F,
                              .core = p->radius * 1.001F,
                              .primitive = (int32_t)i};
        casters->has_fine_caustics |= has_fine_caustics(p);
        bool is_vast = p->radius == 0 || p->radius > LUAR_SHELL_GROWTH * v.radius;
        if (!(is_vast ? add_shells(casters, p, (int32_t)i, v) : add_target(casters, target, v))) return false;
    }
    double total = 0, so_far = 0;
    for (size_t i = 0; i < casters->all.count; i++) total += casters->all.items[i].chance;
    for (luar_caster *target = casters->all.items; target < casters->all.items + casters->all.count;
         target++) {
        target->chance /= total;
        target->chances_through = so_far += target->chance;
    }
    /* Beyond all that could shade a target, but not so far that floats lose it. */
    luar_box bounds = luar_world_finite_bounds(world);
    double size = box_is_empty(bounds) ? 0 : vec3_length(vec3_sub(bounds.max, bounds.min));
    casters->sky_start = (float)fmin(fmax(size, v.radius), 100 * v.radius);
    return true;
}

size_t luar_casters_choose(const luar_casters *casters, double u) {
    size_t low = 0, high = casters->all.count - 1;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (u < casters->all.items[middle].chances_through)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}
