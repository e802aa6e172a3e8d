#include "render/integrators/thin_walls.h"

#include "shading/bsdf/glass.h"
#include "shading/interface.h"

/* Radians. Between these deviations a wall is taken as thin at random, so that no seam shows in its shadow.
 */
#define SURELY_PARALLEL 0.005F
#define SURELY_BENT 0.02F

INLINE vmask is_smooth_face(const surface *s) {
    return s->active & s->bounds_medium & vless(s->roughness * s->roughness, DELTA_ALPHA) &
           vequal(s->opacity, 1) & ~has_flag(s, 1 << LUAR_LOBE_DIFFUSE | LUAR_BLENDED);
}

/* Follows the refracted ray for as far as its solid may be thick. */
static void aim_probe(const luar_world *world, const surface *s, vmask lanes, ray *probe) {
    vfloat cosine = v3_dot(s->shading_normal, s->at.wo);
    v3 direction = refract(s->at.wo, s->shading_normal, cosine, s->eta);
    const luar_solid *solids = world->tables.solids.items;
    vfloat thickness = vfetch(&solids->thickest_wall, sizeof *solids, vint_select(lanes, s->solid, 0)).x;
    vfloat inwards = -v3_dot(direction, s->at.normal);
    *probe = ray_along(spawn_point(&s->at, direction), direction, lanes);
    lanes &= vgreater(thickness, 0) & vgreater(cosine, 0) & vgreater(inwards, 0);
    probe->t_max = vselect(lanes, thickness / vmax(inwards, 0.5F), INACTIVE);
}

static void compare_faces(surface *entry, const surface *exit) {
    vmask lanes = is_smooth_face(exit) & vless(vabs(entry->eta * exit->eta - 1), 1e-3F);
    vfloat cosine = v3_dot(exit->shading_normal, exit->at.wo);
    v3 out = refract(exit->at.wo, exit->shading_normal, cosine, exit->eta);
    vfloat tolerance = SURELY_PARALLEL + (SURELY_BENT - SURELY_PARALLEL) * random_at(entry->at.position);
    lanes &= vgreater(refracted_cosine(cosine, exit->eta), 0) &
             vless(v3_length(v3_add(out, entry->at.wo)), tolerance) &
             vgreater(v3_dot(exit->at.normal, entry->at.wo), 0);
    v3 tint =
        attenuate(v3_mul(dielectric_tint(entry), dielectric_tint(exit)), &entry->beyond, exit->at.distance);
    entry->color = v3_select(lanes, tint, entry->color);
    entry->flags &= ~vint_select(lanes, LUAR_UNTINTED, 0);
    entry->thin |= lanes;
    entry->bounds_medium &= ~lanes;
    entry->is_wall = lanes;
    entry->wall_exit = spawn_point(&exit->at, v3_negate(entry->at.wo));
}

void find_thin_walls(luar_worker *w, const vmask lanes[CHUNK_VECTORS]) {
    chunk *c = &w->chunk, *exits = &w->wall_exits;
    ray probes[CHUNK_VECTORS];
    hit_record hits[CHUNK_VECTORS];
    surface *entries[CHUNK_VECTORS];
    int count = 0;
    for (int i = 0; i < c->vectors; i++) {
        surface *s = entries[count] = &c->surfaces[i];
        vmask entering = lanes[i] & is_smooth_face(s) & vgreater(s->eta, 1);
        if (!vany(entering)) continue;
        aim_probe(c->world, s, entering, &probes[count]);
        count += vany(ray_is_active(&probes[count]));
    }
    if (count == 0) return;
    trace_nearest(w->tracer, probes, hits, count, INCOHERENT);
    int found = 0;
    for (int i = 0; i < count; i++) {
        surface *exit = &exits->surfaces[found];
        if (!vany(exit->active = ray_hit(&probes[i]))) continue;
        set_interaction(&exit->at, &probes[i], &hits[i], exit->active);
        entries[found++] = entries[i];
    }
    if (found == 0) return;
    exits->vectors = found;
    describe_surfaces(exits);
    if (!chunk_has_lobe(exits, LUAR_LOBE_DIELECTRIC)) return;
    resolve_interfaces(exits);
    for (int i = 0; i < found; i++) compare_faces(entries[i], &exits->surfaces[i]);
}
