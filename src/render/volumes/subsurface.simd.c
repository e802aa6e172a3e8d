#include "render/volumes/subsurface.h"

#include "render/integrators/passthrough.h"
#include "render/wavefront.h"
#include "shading/interface.h"

#define SHORTEST_FLIGHT 16.0F /* on average, in error bounds of the position */

/* The single-scattering albedo with which a deep, isotropic medium returns that share of diffuse light. This
 * inverts van de Hulst's approximation, R = (1 - s)(1 - 0.139 s) / (1 + 1.17 s), where s^2 = 1 - albedo. */
INLINE vfloat single_scattering_albedo(vfloat reflectance) {
    vfloat r = vclamp(reflectance, 0, 1), b = 1.139F + 1.17F * r;
    vfloat s = 2 * (1 - r) / (b + vsqrt(b * b - 4 * 0.139F * (1 - r)));
    return vmax(1 - s * s, 0);
}

/* Radiance in glass is higher by the square of its index. A walk has an index of 1, since it may enter from
 * glass and leave into air. */
static vfloat squared_ior(luar_worker *w, const surface *s, vfloat height, unsigned lanes) {
    vfloat ior = wide(1);
    v3 point = v3_along(s->at.position, s->at.normal, height);
    if (w->chunk.world->glass_count > 0) ior_at(&w->chunk, &point, lanes, &ior);
    return ior * ior;
}

void enter_subsurface(luar_worker *w, const surface *s, unsigned lanes, path_state *path) {
    medium *inside = &path->medium;
    path->throughput = v3_scale(path->throughput, squared_ior(w, s, s->at.margin, lanes));
    v3 extinction, scattering;
    for (int i = 0; i < 3; i++) {
        extinction.axis[i] = 1 / vmax(s->subsurface_radius.axis[i], SHORTEST_FLIGHT * s->at.margin);
        scattering.axis[i] = extinction.axis[i] * single_scattering_albedo(s->color.axis[i]);
    }
    inside->absorption = v3_keep(~vmask_of(lanes), inside->absorption);
    FOR_EACH_BIT (lane, lanes)
        inside->mixture[lane] =
            add_mixture(&w->volumes->mixtures,
                        &(mixture){.extinction = {extinction.x[lane], extinction.y[lane], extinction.z[lane]},
                                   .scattering = {scattering.x[lane], scattering.y[lane], scattering.z[lane]},
                                   .flags = MIXTURE_SUBSURFACE,
                                   .extent = INFINITY,
                                   .entry_side = s->at.side[lane]});
}

/* The parts of an object may overlap, and a walk goes on through the faces that are hidden in it: its `own`,
 * and those of the glass and volumes that it displaces. Gives the lanes where it has left all its parts. */
static unsigned cross_hidden_faces(luar_worker *w, surface *s, const path_state *path, unsigned lanes,
                                   unsigned own) {
    mixture_table *table = &w->volumes->mixtures;
    path_state next = *path;
    unsigned exits = 0, hidden = 0;
    FOR_EACH_BIT (lane, lanes) {
        mixture inside = table->all.items[path->medium.mixture[lane]];
        if (!(inside.flags & MIXTURE_SUBSURFACE)) continue;
        if (own >> lane & 1) inside.nesting += s->at.side[lane] == inside.entry_side ? 1 : -1;
        *(inside.nesting < 0 ? &exits : &hidden) |= 1U << lane;
        if (inside.nesting >= 0) next.medium.mixture[lane] = add_mixture(table, &inside);
    }
    if (!hidden) return exits;
    s->is_wall = no_lanes();
    ray r = ray_beyond(s, vmask_of(hidden));
    push_paths(w, &r, &next, hidden);
    s->active &= ~vmask_of(hidden);
    return exits;
}

void turn_exits(luar_worker *w, const vmask exits[CHUNK_VECTORS]) {
    for (int i = 0; i < w->chunk.vectors; i++) {
        surface *s = &w->chunk.surfaces[i];
        if (!vany(exits[i])) continue;
        vfloat sign = vselect(exits[i], -1, 1);
        s->at.normal = v3_scale(s->at.normal, sign);
        s->at.wo = v3_scale(s->at.wo, sign);
        s->at.side *= sign;
        s->shading_normal = v3_scale(s->shading_normal, sign);
    }
}

void leave_subsurface(luar_worker *w, vmask exits[CHUNK_VECTORS]) {
    chunk *c = &w->chunk;
    for (int i = 0; i < c->vectors; i++) {
        surface *s = &c->surfaces[i];
        path_state *path = &w->shaded.paths[i];
        vmask own = has_flag(s, 1 << LUAR_LOBE_SUBSURFACE | LUAR_BLENDED),
              displaced = s->active & ~vint_equal(s->solid, LUAR_NONE),
              lanes = (own | displaced) & ~vint_equal(path->medium.mixture, 0);
        exits[i] = lanes =
            vany(lanes) ? vmask_of(cross_hidden_faces(w, s, path, vbits(lanes), vbits(own))) : lanes;
        if (!vany(lanes)) continue;
        c->flags |= 1 << LUAR_LOBE_DIFFUSE;
        s->flags = vint_select(lanes, 1 << LUAR_LOBE_DIFFUSE, s->flags);
        s->color = v3_select(lanes, v3_all(1), s->color);
        s->opacity = vselect(lanes, 1, s->opacity);
        s->lift = vselect(lanes, 0, s->lift);
        path->throughput = v3_scale(path->throughput, 1 / squared_ior(w, s, -s->at.margin, vbits(lanes)));
        medium outside = {0};
        v3 beyond = v3_along(s->at.position, s->at.normal, -s->at.margin);
        if (c->world->media.item_count > 0) medium_at(c, &beyond, 0, &outside);
        path->medium = medium_select(lanes, &outside, &path->medium);
    }
    turn_exits(w, exits);
}
