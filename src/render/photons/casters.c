#include "render/photons/casters.h"

#include "scene/rounding.h"

static bool is_caster(const luar_primitive *p) {
    return p->flags & LUAR_CASTS_CAUSTICS && !(p->flags & LUAR_SHADOWLESS) && p->object != LUAR_NONE;
}

bool luar_world_has_casters(const luar_world *world) {
    for (size_t i = 0; i < world->tables.primitives.count; i++)
        if (is_caster(&world->tables.primitives.items[i])) return true;
    return false;
}

/* The prior goes by width and not by area, so that small casters beside large ones still get shots. */
static bool add_caster(luar_casters *casters, luar_caster caster, const luar_photon_view *view) {
    double away = fmax(vec3_length(vec3_sub(vec3_of(caster.center), view->center)) / view->radius, 1);
    caster.prior = caster.shell > 0 ? view->radius / LUAR_SHELL_GROWTH : caster.radius / (away * away);
    return LUAR_PUSH(casters->all, caster);
}

static bool add_shells(luar_casters *casters, const luar_primitive *primitive, int32_t number,
                       const luar_photon_view *view) {
    double reach = primitive->radius > 0
                       ? vec3_length(vec3_sub(vec3_of(primitive->center), view->center)) + primitive->radius
                       : INFINITY;
    luar_caster shell = {.radius = (float)view->radius, .primitive = number};
    round_vec3(shell.center, view->center);
    for (; shell.shell < LUAR_MOST_SHELLS && shell.fade_in < reach; shell.shell++) {
        shell.fade_out = shell.radius / 2;
        if (!add_caster(casters, shell, view)) return false;
        shell.fade_in = shell.fade_out;
        shell.radius *= LUAR_SHELL_GROWTH;
    }
    return true;
}

static bool has_fine_caustics(const luar_primitive *p) {
    return primitive_kind(p) == LUAR_INSTANCE && p->instance->accel.body &&
           shape_ops(p->instance->accel.body)->has_fine_caustics;
}

bool luar_casters_find(luar_casters *casters, const luar_world *world, const luar_photon_view *view) {
    casters->all.count = 0;
    casters->has_fine_caustics = false;
    for (size_t i = 0; i < world->tables.primitives.count; i++) {
        const luar_primitive *p = &world->tables.primitives.items[i];
        if (!is_caster(p)) continue;
        luar_caster whole = {{p->center[0], p->center[1], p->center[2]},
                             p->radius * 1.001F,
                             .fade_out = p->radius * 1.001F,
                             .primitive = (int32_t)i};
        casters->has_fine_caustics |= has_fine_caustics(p);
        bool is_vast = p->radius == 0 || p->radius > LUAR_SHELL_GROWTH * view->radius;
        if (!(is_vast ? add_shells(casters, p, (int32_t)i, view) : add_caster(casters, whole, view)))
            return false;
    }
    double total = 0;
    for (size_t i = 0; i < casters->all.count; i++) total += casters->all.items[i].prior;
    for (size_t i = 0; i < casters->all.count; i++) casters->all.items[i].prior /= total;
    return true;
}
