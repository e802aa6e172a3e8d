#include "render/learning/cache_probes.h"

enum { CORNERS = 4, ENDS = 2, AT_ONCE = 64 /* vectors of requests */ };
#define PROBE_HEIGHT 0.1F /* in cells: over the gap under a door */
#define PROBE_REACH 0.62F /* from the middle of the cell; past its edge, since a wall may lean */
#define WALL_MARGIN 4     /* steps of a packed plane, for its rounding */
#define SAME_WALL 0.97F   /* the cosine between two normals */
_Static_assert(CORNERS *AT_ONCE <= WAVE_VECTORS, "the probes fit in a wave");

/* All but the request are in cells, measured from the middle of its own. */
typedef struct cell_probe {
    const probe_request *request;
    v3 place, up;
    v3 wall_normal;
    vfloat wall_offset;
    vmask lanes, has_wall, has_several;
} cell_probe;

INLINE cell_probe begin_probe(const probe_request *request, vmask lanes) {
    vint axis = request->axis >> 1;
    v3 up = v3_of(vselect(vint_equal(axis, 0), 1, 0), vselect(vint_equal(axis, 1), 1, 0),
                  vselect(vint_equal(axis, 2), 1, 0));
    return (cell_probe){request, place_in_cell(grid_position(request->position, request->side)), up,
                        .wall_offset = wide(-1), .lanes = lanes};
}

/* A ray just over the surface, as far as `to` is across it. */
static void aim_probe(const cell_probe *p, const v3 *to, vmask lanes, ray *r) {
    const probe_request *request = p->request;
    vfloat rise = v3_dot(request->normal, p->up);
    v3 way = v3_sub(*to, p->place);
    way = v3_along(way, p->up, -v3_dot(way, request->normal) / rise);
    vfloat length = v3_length(way);
    *r = ray_along(v3_along(request->position, p->up, vcopysign(PROBE_HEIGHT * request->side, rise)),
                   v3_scale(way, 1 / length), lanes);
    r->t_max = vselect(lanes & vgreater(length, 0), length * request->side, INACTIVE);
}

static void aim_at_corners(const cell_probe *p, ray rays[CORNERS]) {
    v3 across = v3_of(p->up.z, p->up.x, p->up.y), along = v3_of(p->up.y, p->up.z, p->up.x);
    for (int i = 0; i < CORNERS; i++) {
        v3 corner = v3_along(v3_scale(across, i & 1 ? PROBE_REACH : -PROBE_REACH), along,
                             i & 2 ? PROBE_REACH : -PROBE_REACH);
        aim_probe(p, &corner, p->lanes, &rays[i]);
    }
}

/* The first wall may have hidden a second from the corners, but cannot hide it from its own two ends. */
static void aim_at_wall_ends(const cell_probe *p, ray rays[ENDS]) {
    v3 along = v3_unit(v3_cross(p->wall_normal, p->request->normal)),
       towards = v3_cross(along, p->request->normal);
    v3 foot = v3_along(p->place, towards,
                       (p->wall_offset - v3_dot(p->wall_normal, p->place)) / v3_dot(p->wall_normal, towards));
    v3 middle = v3_along(foot, along, -v3_dot(foot, along));
    for (int i = 0; i < ENDS; i++) {
        v3 end = v3_along(middle, along, i ? 0.75F : -0.75F);
        aim_probe(p, &end, p->has_wall & ~p->has_several & vless(v3_magnitude(end), 4), &rays[i]);
    }
}

static void note_walls(cell_probe *p, const ray *rays, const hit_record *hits, int count) {
    for (int i = 0; i < count; i++) {
        vmask hit = ray_hit(&rays[i]);
        if (!vany(hit)) continue;
        interaction at;
        set_interaction(&at, &rays[i], &hits[i], hit);
        v3 place = v3_along(p->place, v3_sub(at.position, p->request->position), 1 / p->request->side);
        p->has_several |= hit & p->has_wall & vless(v3_dot(at.normal, p->wall_normal), SAME_WALL);
        p->wall_normal = v3_select(hit, at.normal, p->wall_normal);
        p->wall_offset = vselect(hit, vmax(p->wall_offset, v3_dot(at.normal, place)), p->wall_offset);
        p->has_wall |= hit;
    }
}

INLINE vint to_byte(vfloat x) {
    return vtruncate(vfloor(vclamp(x, -LUAR_PLANE_STEPS, LUAR_PLANE_STEPS) + 0.5F)) & 0xFF;
}

/* With no wall, all of the cell is in front of the plane, and with several none is. */
static vint packed_plane(const cell_probe *p) {
    v3 normal = v3_scale(v3_keep(~p->has_several, p->wall_normal), LUAR_PLANE_STEPS);
    vfloat offset = vselect(p->has_several, 1, p->wall_offset) * LUAR_PLANE_STEPS + WALL_MARGIN;
    return (vint)((vuint)to_byte(offset) << 24) | to_byte(normal.z) << 16 | to_byte(normal.y) << 8 |
           to_byte(normal.x);
}

static void trace_probes(luar_worker *w, cell_probe *probes, int vectors,
                         void (*aim)(const cell_probe *, ray *), int each) {
    for (ptrdiff_t i = 0; i < vectors; i++) aim(&probes[i], &w->wave.rays[i * each]);
    trace_nearest(w->tracer, w->wave.rays, w->hits, vectors * each, INCOHERENT);
    for (ptrdiff_t i = 0; i < vectors; i++)
        note_walls(&probes[i], &w->wave.rays[i * each], &w->hits[i * each], each);
}

bool probe_cells(luar_worker *w, const probe_request *requests, int count, luar_cell_walls *walls) {
    if (!LUAR_RESERVE(*walls, (size_t)count)) return false;
    for (; count > 0; count -= AT_ONCE * LANES, requests += AT_ONCE) {
        cell_probe probes[AT_ONCE];
        int vectors = vectors_for(count) < AT_ONCE ? vectors_for(count) : AT_ONCE;
        for (int i = 0; i < vectors; i++) probes[i] = begin_probe(&requests[i], vfirst(count - i * LANES));
        trace_probes(w, probes, vectors, aim_at_corners, CORNERS);
        trace_probes(w, probes, vectors, aim_at_wall_ends, ENDS);
        for (int i = 0; i < vectors; i++) {
            vint planes = packed_plane(&probes[i]);
            FOR_EACH_BIT (lane, vbits(probes[i].lanes))
                walls->items[walls->count++] =
                    (luar_cell_wall){key_in_lane(&requests[i].keys, lane), (uint32_t)planes[lane]};
        }
    }
    return true;
}
