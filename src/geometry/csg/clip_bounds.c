#include "geometry/csg/clip_bounds.h"
#include "geometry/csg/polytope.h"
#include "geometry/primitive.h"

enum {
    MAX_SLICES = 8,
    BUDGET = 48,  /* curved terms to examine; skipping one only loosens the box */
    FAR = 100000, /* beyond this many times its own scale, a surface is unbounded */
};

typedef struct narrower {
    const luar_quadric *surface; /* NULL for a body or all of space */
    bool unbounded;
    int budget;
} narrower;

static luar_box on_surface(const narrower *n, const luar_polytope *cell, luar_box box) {
    if (n->surface) return luar_polytope_surface(cell, box, n->surface);
    return cell->count ? luar_polytope_solid(cell, box, &(luar_quadric){cell->origin, .c = -1}, NULL) : box;
}

/* A quick rejection: usually every side of the box keeps a corner in the quadric, so the box cannot
 * shrink. */
static bool keeps_every_side(const luar_quadric *q, luar_box box) {
    luar_box kept = box_empty();
    for (int i = 0; i < 8; i++) {
        luar_vec3 corner =
            vec3(i & 1 ? box.max.x : box.min.x, i & 2 ? box.max.y : box.min.y, i & 4 ? box.max.z : box.min.z);
        if (luar_quadric_value(q, corner) <= 0) kept = box_with_point(kept, corner);
    }
    return box_holds(kept, box);
}

static luar_box in_quadric(const narrower *n, const luar_quadric *q, const luar_polytope *cell,
                           luar_box box) {
    if (n->surface && luar_quadric_is_plane(n->surface)) return luar_polytope_solid(cell, box, q, n->surface);
    if (luar_quadric_range(q, box).low > 0) return box_empty();
    if (!keeps_every_side(q, box)) box = luar_polytope_solid(cell, box, q, NULL);
    /* Two unbounded quadrics may have a bounded intersection. On the surface, adding a multiple of it to q
     * changes nothing, and some multiple may give an ellipsoid. */
    static const double multiples[] = {1, -1, 16, -16, 1. / 16, -1. / 16, 256, -256};
    for (int i = 0; i < 8 && n->surface && n->unbounded; i++) {
        luar_quadric mixed = luar_quadric_sum(q, n->surface, multiples[i]);
        box = luar_polytope_solid(cell, box, &mixed, NULL);
    }
    return box;
}

static luar_box narrow(narrower *n, const luar_term *clip, luar_polytope cell, luar_box box, bool is_tight);

static bool fills(luar_box part, luar_box box) {
    return box_holds(box_grown(part, luar_box_tolerance(box)), box);
}

static luar_box in_term(narrower *n, const luar_term *term, const luar_polytope *cell, luar_box box) {
    if (term->inverted || term_is_plane(term) || box_is_empty(box) || n->budget < (int)term->size) return box;
    n->budget--;
    if (term->kind == LUAR_TERM_BODY) return box_overlap(box, luar_body_box(term));
    if (term->kind == LUAR_TERM_QUADRIC) return in_quadric(n, &term->quadric, cell, box);
    luar_box any = box_empty();
    FOR_EACH_OPERAND (operand, term) {
        any = box_union(any, narrow(n, operand, *cell, box, true));
        if (fills(any, box)) return box;
    }
    return any;
}

/* `is_tight` says that the box already fits the surface within the cell. */
static luar_box narrow(narrower *n, const luar_term *clip, luar_polytope cell, luar_box box, bool is_tight) {
    if (!clip) return on_surface(n, &cell, box);
    const luar_term *first = clip->kind == LUAR_TERM_ALL ? clip + 1 : clip, *end = clip + clip->size;
    for (const luar_term *term = first; term < end; term += term->size) {
        if (!term_is_plane(term)) continue;
        if (luar_quadric_range(&term->quadric, box).low > luar_box_tolerance(box)) return box_empty();
        if (luar_polytope_cut(&cell, &term->quadric, box)) is_tight = false;
    }
    if (!is_tight) box = on_surface(n, &cell, box);
    luar_box before = box;
    for (const luar_term *term = first; term < end; term += term->size) box = in_term(n, term, &cell, box);
    return box_holds(box, before) ? box : on_surface(n, &cell, box);
}

static luar_box search(const luar_quadric *surface, const luar_term *clip, luar_box box, luar_polytope cell,
                       bool unbounded) {
    if (box_is_empty(box)) return box_empty();
    return narrow(&(narrower){surface, unbounded, BUDGET}, clip, cell, box, false);
}

static luar_box search_finite(const luar_quadric *surface, const luar_term *clip, luar_box box) {
    return search(surface, clip, box, (luar_polytope){.origin = box_center(box), .size = luar_box_size(box)},
                  false);
}

/* Roughly the smallest eigenvalue of the terms of degree two that is not mere rounding. */
static double min_curvature(const luar_quadric *q) {
    luar_vec3 x = quadric_matrix_times(q, vec3(1, 0, 0)), y = quadric_matrix_times(q, vec3(0, 1, 0)),
              z = quadric_matrix_times(q, vec3(0, 0, 1));
    double minors =
        vec3_length(vec3_cross(x, y)) + vec3_length(vec3_cross(y, z)) + vec3_length(vec3_cross(z, x));
    if (minors < 1e-13) return 1;
    double determinant = fabs(vec3_dot(x, vec3_cross(y, z)));
    return determinant > 1e-13 ? determinant / minors : minors;
}

/* A rough distance from the origin to a quadric's features. */
static double reach(const luar_quadric *q, luar_vec3 origin) {
    double own = fabs(q->c);
    if (!luar_quadric_is_plane(q)) {
        double bend = fmin(1, FAR / 100. * min_curvature(q));
        own = sqrt(own / bend) + vec3_length(quadric_linear(q)) / bend;
    }
    return own + vec3_length(vec3_sub(q->center, origin));
}

static double scale_of(const luar_quadric *surface, const luar_term *clip, luar_vec3 origin) {
    double scale = surface ? reach(surface, origin) : 0;
    for (size_t i = 0; clip && i < clip->size; i++) {
        if (clip[i].kind == LUAR_TERM_QUADRIC) scale = fmax(scale, reach(&clip[i].quadric, origin));
        if (clip[i].kind != LUAR_TERM_BODY) continue;
        luar_box body = luar_body_box(clip + i);
        scale = fmax(scale, luar_box_size(body) + vec3_length(vec3_sub(body.min, origin)));
    }
    return scale > 1e-9 * vec3_length(origin) ? scale : 1 + vec3_length(origin);
}

/* A side that moves when the search box grows is infinite. One that barely moves is nearing an asymptote. */
static double limit(double near, double far, double scale) {
    return fabs(far - near) <= 1e-3 * scale ? far + (far - near) : copysign(INFINITY, far - near);
}

static luar_box search_unbounded(const luar_quadric *surface, const luar_term *clip, luar_box within) {
    luar_vec3 origin = surface ? surface->center : vec3_all(0);
    if (!surface && clip && clip[clip->size - 1].kind == LUAR_TERM_QUADRIC)
        origin = clip[clip->size - 1].quadric.center;
    luar_polytope cell = {.origin = box_nearest(within, origin)};
    cell.size = scale_of(surface, clip, cell.origin);
    luar_box point = {cell.origin, cell.origin}, nearer = box_grown(point, cell.size * FAR / 16);
    luar_box outer = box_overlap(within, box_grown(point, cell.size * FAR));
    luar_box far = search(surface, clip, outer, cell, false);
    if (!box_holds(nearer, far)) far = search(surface, clip, far, cell, true);
    if (box_holds(nearer, far)) return far;
    luar_box near = search(surface, clip, box_overlap(far, nearer), cell, true);
    if (box_is_empty(near)) return within;
    for (int i = 0; i < 3; i++) {
        far.min.axis[i] = limit(near.min.axis[i], far.min.axis[i], cell.size);
        far.max.axis[i] = limit(near.max.axis[i], far.max.axis[i], cell.size);
    }
    return box_overlap(far, within);
}

luar_box luar_clip_bounds(const luar_term *surface, const luar_term *clip, luar_box within) {
    if (surface && surface->kind == LUAR_TERM_BODY) within = box_overlap(within, luar_body_box(surface));
    if (box_is_empty(within)) return box_empty();
    const luar_quadric *quadric = surface && surface->kind == LUAR_TERM_QUADRIC ? &surface->quadric : NULL;
    return box_is_finite(within) ? search_finite(quadric, clip, within)
                                 : search_unbounded(quadric, clip, within);
}

static bool is_bounded_exactly(const luar_term *surface, const luar_term *clip) {
    size_t others = 0;
    for (size_t i = clip->kind == LUAR_TERM_ALL; i < clip->size; i++) others += !term_is_plane(clip + i);
    return others <= (term_is_plane(surface) ? 1 : 0);
}

/* Tightens one side by bounding thin slices of the box, in which the curved terms' separate bounds are nearly
 * exact. */
static luar_box tighten_side(const luar_term *surface, const luar_term *clip, luar_box box, int axis,
                             bool high) {
    double *side = &(high ? &box.max : &box.min)->axis[axis];
    double depth = (box.max.axis[axis] - box.min.axis[axis]) / 4;
    for (int step = 0, stalled = 0; step < MAX_SLICES && stalled < 2 && depth > 0; step++) {
        luar_box slice = box;
        double *cut = &(high ? &slice.min : &slice.max)->axis[axis];
        *cut = high ? fmax(*cut, *side - depth) : fmin(*cut, *side + depth);
        luar_box found = luar_clip_bounds(surface, clip, slice);
        if (!fills(found, slice)) found = luar_clip_bounds(surface, clip, found);
        if (box_is_empty(found) && box_holds(slice, box)) return found;
        double moved = box_is_empty(found) ? *cut : (high ? found.max : found.min).axis[axis];
        stalled = fabs(moved - *side) < depth / 64 ? stalled + 1 : 0;
        if (!box_is_empty(found)) depth /= 4;
        *side = moved;
    }
    return box;
}

luar_box luar_clip_bounds_tightened(const luar_term *surface, const luar_term *clip, luar_box bounds) {
    if (!clip || surface->kind == LUAR_TERM_BODY || is_bounded_exactly(surface, clip)) return bounds;
    for (int side = 0; side < 6 && box_is_finite(bounds); side++)
        bounds = tighten_side(surface, clip, bounds, side / 2, side % 2);
    return bounds;
}
