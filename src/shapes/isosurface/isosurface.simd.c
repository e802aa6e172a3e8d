/* Intersects a grid's isosurface exactly. Rays walk from cell to cell, and across blocks that are all on
 * their own side, until each is in a cell where it may cross. Those cells are then solved together. A ray
 * carries the side that it is on, so no crossing is lost between cells. */
#include "shapes/isosurface/isosurface.h"
#include "math/bounding_cylinder.h"
#include "shading/surface.h"
#include "shapes/isosurface/cell_cubic.h"
#include "tape/voxels/trilinear.h"
#include "trace/accept.h"

/* In cells. Grazing shadow rays leave from this far up, so that the edge of a shadow shows no cells. */
#define LIFT 0.15F

/* Positions are in cells, and t is the ray's. */
typedef struct walker {
    v3 origin, direction, inverse_direction;
    vint cell[3];
    vfloat t;  /* where it entered the cell */
    vint axis; /* of the side through which it did */
    vmask going, inside;
    vmask at_bounds; /* it has just entered the bounds */
} walker;

INLINE const luar_isosurface *isosurface_of(const luar_shape *body) { return (const luar_isosurface *)body; }

INLINE v3 place_of(const luar_voxel_grid *grid, v3 p) {
    return v3_mul(v3_sub(p, v3_from(grid->min)), v3_from(grid->scale));
}

INLINE v3 corner_of(const vint cell[3]) {
    return v3_of(vto_float(cell[0]), vto_float(cell[1]), vto_float(cell[2]));
}

/* The nearest cell of the occupied ones. */
INLINE vint cell_at(const luar_occupancy *occupancy, int axis, vfloat place) {
    return vtruncate(vclamp(place, (float)occupancy->first[axis], (float)occupancy->last[axis]));
}

static vmask holds_place(const luar_isosurface *iso, v3 place, vmask lanes) {
    const luar_occupancy *occupancy = iso->occupancy;
    vint cell[3];
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        lanes &= vgreater_equal(place.axis[k], (float)occupancy->first[k]) &
                 vless_equal(place.axis[k], (float)occupancy->last[k] + 1);
        cell[k] = cell_at(occupancy, k, place.axis[k]);
    }
    if (!vany(lanes)) return lanes;
    cell_polynomial f = polynomial_of_cell(&iso->grid->samples, cell, iso->level);
    return lanes & vgreater_equal(cubic_along(&f, v3_sub(place, corner_of(cell)), v3_all(0)).terms[0], 0.0F);
}

INLINE walker start_walking(const luar_isosurface *iso, const ray *r) {
    const luar_occupancy *occupancy = iso->occupancy;
    walker w = {.origin = place_of(iso->grid, r->origin),
                .direction = v3_mul(r->direction, v3_from(iso->grid->scale))};
    vfloat end = r->t_max;
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        w.inverse_direction.axis[k] = inverse_direction_of(r->direction).axis[k] / iso->grid->scale[k];
        vfloat before = w.t;
        clip_to_slab(w.origin.axis[k], w.inverse_direction.axis[k], wide((float)occupancy->first[k]),
                     wide((float)occupancy->last[k] + 1), &w.t, &end);
        w.axis = vint_select(vgreater(w.t, before), k, w.axis);
    }
    w.going = ray_is_active(r) & vless(w.t, end);
    w.at_bounds = vgreater(w.t, 0.0F);
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++)
        w.cell[k] = cell_at(occupancy, k, w.origin.axis[k] + w.t * w.direction.axis[k]);
    w.inside = vany(w.going & ~w.at_bounds) ? holds_place(iso, w.origin, w.going & ~w.at_bounds) : no_lanes();
    return w;
}

/* Gives the lanes that may cross in their cell. The others may skip a cube of 2^shift cells. */
INLINE vmask look_up_cells(const luar_isosurface *iso, const walker *w, vmask lanes, vint *shift) {
    const int *size = iso->grid->levels[0].low.size;
    const vint *cell = w->cell;
    vint block =
        ((cell[2] >> LUAR_GRID_BLOCK_SHIFT) * size[1] + (cell[1] >> LUAR_GRID_BLOCK_SHIFT)) * size[0] +
        (cell[0] >> LUAR_GRID_BLOCK_SHIFT);
    vint code = (vint)vgather(iso->occupancy->blocks, block), side = vint_select(w->inside, 1, 0);
    vmask is_uniform = vint_less(code, 0), may_cross = is_uniform & ~vint_equal(~code & 1, side);
    *shift = vint_select(is_uniform, ~code >> 1, 0);
    if (vany(lanes & ~is_uniform)) {
        vint word = vint_select(is_uniform, 0, code * 4 + side * 2 + (cell[2] >> 1 & 1));
        vint bit = (cell[0] & 3) | (cell[1] & 3) << 2 | (cell[2] & 1) << 4;
        may_cross |= ~is_uniform & vint_equal((vint)vgather(iso->occupancy->masks, word) >> bit & 1, 1);
    }
    return lanes & may_cross;
}

/* Where a ray leaves a cube of cells. */
typedef struct cube_exit {
    vint last[3]; /* the cube's last cell in the ray's direction */
    vint axis;
    vfloat t;
} cube_exit;

INLINE cube_exit find_exit(const luar_occupancy *occupancy, const walker *w, vint shift) {
    cube_exit out = {.t = wide(INFINITY)};
    vint within = (wide_int(1) << shift) - 1;
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        vmask rises = vgreater(w->inverse_direction.axis[k], 0.0F);
        out.last[k] = vint_select(rises, vint_min(w->cell[k] | within, wide_int(occupancy->last[k])),
                                  vint_max(w->cell[k] & ~within, wide_int(occupancy->first[k])));
        vfloat side = vto_float(vint_select(rises, out.last[k] + 1, out.last[k]));
        vfloat t = (side - w->origin.axis[k]) * w->inverse_direction.axis[k];
        out.axis = vint_select(vless(t, out.t), k, out.axis);
        out.t = vmin(t, out.t);
    }
    out.t = vmax(out.t, w->t);
    return out;
}

/* Gives the lanes that have left the occupied cells. No coordinate ever goes back, so a walk must end. */
INLINE vmask move_to_exit(const luar_occupancy *occupancy, walker *w, const cube_exit *out, vmask lanes) {
    vmask leaves = no_lanes();
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        vfloat here = vto_float(w->cell[k]), last = vto_float(out->last[k]);
        vfloat place = w->origin.axis[k] + out->t * w->direction.axis[k];
        vint next =
            vint_select(vint_equal(out->axis, k),
                        out->last[k] + vint_select(vgreater(w->inverse_direction.axis[k], 0.0F), 1, -1),
                        vtruncate(vclamp(place, vmin(here, last), vmax(here, last))));
        vmask is_outside = vint_less(next, occupancy->first[k]) | vint_less(occupancy->last[k], next);
        leaves |= is_outside;
        w->cell[k] = vint_select(lanes & ~is_outside, next, w->cell[k]);
    }
    w->t = vselect(lanes, out->t, w->t);
    w->axis = vint_select(lanes, out->axis, w->axis);
    w->at_bounds &= ~lanes;
    return lanes & leaves;
}

/* The outward normal of a surface that lies in the side through which the ray has just come. */
INLINE v3 side_normal(const walker *w) {
    v3 normal;
#pragma GCC unroll 3
    for (int k = 0; k < 3; k++) {
        vfloat along = vcopysign(wide(1.0F), w->inverse_direction.axis[k]);
        normal.axis[k] = vselect(vint_equal(w->axis, k), vselect(w->inside, along, -along), 0.0F);
    }
    return normal;
}

/* Rays that were clipped away or only attenuated go on, on the other side. A hit's u is 1 on the bounds. */
INLINE void cross_surface(const trace_context *ctx, walker *w, ray *r, hit_record *hit, vmask lanes, vfloat t,
                          v3 normal, vmask on_bounds) {
    vmask accepted = accept(ctx, r, lanes & in_ray_range(r, t), t, 0);
    if (vany(accepted)) {
        const luar_voxel_grid *grid = isosurface_of(ctx->accel->body)->grid;
        vmask is_flat = on_bounds | ~vgreater(v3_magnitude(normal), 0.0F);
        record(hit, accepted, t, v3_select(is_flat, side_normal(w), normal),
               wide(2 * (magnitude_of(grid->min) + magnitude_of(grid->max))));
        record_uv(hit, accepted, vselect(on_bounds, 1.0F, 0.0F), wide(0.0F));
    }
    w->going &= ~accepted & ray_is_active(r);
    w->inside ^= lanes;
}

INLINE void advance(const trace_context *ctx, walker *w, ray *r, hit_record *hit, const cube_exit *out,
                    vmask lanes) {
    vmask leaves = move_to_exit(isosurface_of(ctx->accel->body)->occupancy, w, out, lanes);
    if (vany(leaves & w->inside)) cross_surface(ctx, w, r, hit, leaves & w->inside, w->t, v3_all(0), leaves);
    w->going &= ~leaves & vless(w->t, r->t_max);
}

INLINE void solve_cells(const trace_context *ctx, walker *w, ray *r, hit_record *hit, vfloat length) {
    const luar_isosurface *iso = isosurface_of(ctx->accel->body);
    cell_polynomial f = polynomial_of_cell(&iso->grid->samples, w->cell, iso->level);
    v3 from = v3_along(v3_sub(w->origin, corner_of(w->cell)), w->direction, w->t);
    v3 span = v3_scale(w->direction, length);
    cubic along = cubic_along(&f, from, span);
    vfloat ends[4];
    monotonic_pieces(&along, ends);
    for (int i = 0; i < 4; i++) {
        vmask crosses = w->going & (w->inside ^ vgreater_equal(cubic_at(&along, ends[i]), 0.0F));
        if (!vany(crosses)) continue;
        vfloat s = i == 0 ? ends[0] : cubic_root(&along, ends[i - 1], ends[i], crosses);
        v3 gradient = v3_mul(cell_gradient(&f, v3_along(from, span, s)), v3_from(iso->grid->scale));
        cross_surface(ctx, w, r, hit, crosses, w->t + s * length, v3_negate(gradient),
                      i == 0 ? w->at_bounds : no_lanes());
    }
}

static void intersect_vector(const trace_context *ctx, ray *r, hit_record *hit) {
    const luar_isosurface *iso = isosurface_of(ctx->accel->body);
    walker w = start_walking(iso, r);
    while (vany(w.going)) {
        for (vmask searching = w.going;; searching &= w.going) {
            vint shift;
            searching &= ~look_up_cells(iso, &w, searching, &shift);
            if (!vany(searching)) break;
            cube_exit out = find_exit(iso->occupancy, &w, shift);
            advance(ctx, &w, r, hit, &out, searching);
        }
        if (!vany(w.going)) return;
        cube_exit out = find_exit(iso->occupancy, &w, wide_int(0));
        solve_cells(ctx, &w, r, hit, out.t - w.t);
        advance(ctx, &w, r, hit, &out, w.going);
    }
}

static void intersect(const trace_context *ctx, ray *rays, hit_record *hits, int vectors) {
    hit_record unused;
    for (int i = 0; i < vectors; i++) intersect_vector(ctx, &rays[i], ctx->shadows ? &unused : &hits[i]);
}

static unsigned contains(const luar_body *body, const probe *p, unsigned lanes) {
    const luar_isosurface *iso = isosurface_of(body->shape);
    if (iso->occupancy->last[0] < 0) return 0;
    v3 place = place_of(iso->grid, v3_transform_point(body->to_local, p->point));
    return vbits(holds_place(iso, place, vmask_of(lanes)));
}

static void smooth_normals(const luar_instance *instance, surface *s, unsigned bits) {
    vmask lanes = vmask_of(bits) & vequal(s->at.u, 0.0F);
    if (!vany(lanes)) return;
    const luar_voxel_grid *grid = isosurface_of(instance->accel.body)->grid;
    v3 gradient;
    smooth_grid_gradient(grid, v3_transform_point(instance->to_local, s->at.position).axis, gradient.axis);
    gradient = v3_scale(gradient, -instance->sign * s->at.side / v3_magnitude(gradient));
    v3 normal = v3_unit(v3_transform_normal(instance->to_local, gradient));
    /* Around a feature that is thinner than a cell, the smooth gradient may vanish or point the wrong way. */
    s->shading_normal =
        v3_select(lanes & vgreater(v3_dot(normal, s->at.normal), 0.1F), normal, s->shading_normal);
    v3 cells_per_length = v3_mul(v3_transform_vector(instance->to_local, s->at.normal), v3_from(grid->scale));
    s->lift = vselect(lanes, LIFT / v3_length(cells_per_length), s->lift);
}

const shape_kernels isosurface_kernels = {
    .contains = contains,
    .intersect = intersect,
    .describe = smooth_normals,
};
