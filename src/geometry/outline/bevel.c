/* A crease is where a facet ends or two meet, and no other is lower. The creases only guide the
 * triangulation, and each vertex then takes its height from the facets. So rounding cannot open the solid or
 * turn it inside out, as it can with a straight skeleton, and strokes that are thinner than the bevel need no
 * special case. */
#include "geometry/outline/bevel.h"

#include "base/stop.h"
#include "geometry/bvh/of_boxes.h"
#include "geometry/outline/boundary.h"

/* The most that one mitre turns, in radians: it then reaches twice the bevel's width. */
static const double MITRE_TURN = 2.1;
/* The direction of an edge that is this much shorter than the width is mostly noise, as where a path misses
 * its own start. Its corners are rounded, in small turns, since a mitre would cut a notch there. */
static const double SHORT_EDGE = 0.05, ROUND_TURN = 0.35;
/* In cells of the lattice: heights that differ by less are equal. */
static const double TIE = 1e-5;
/* Likewise. Where many facets meet at one point, as over a disc, every pair has a crease that is shorter. */
static const double SHORTEST_CREASE = 8;

static double height_of(const luar_facet *f, luar_xy p) { return xy_dot(xy_sub(p, f->edge.from), f->inward); }

/* Positive on the facet's side of that one of its sides. */
static double clearance(const luar_facet *f, int side, luar_xy p) {
    return side == 0 ? xy_cross(xy_sub(p, f->edge.from), f->sides[0])
                     : xy_cross(f->sides[1], xy_sub(p, f->edge.to));
}

static luar_xy top_corner(const luar_bevel *bevel, const luar_facet *f, int side) {
    return xy_along(side == 0 ? f->edge.from : f->edge.to, f->sides[side], bevel->width);
}

static luar_box facet_box(const void *context, size_t index) {
    const luar_bevel *bevel = context;
    const luar_facet *f = &bevel->facets.items[index];
    const luar_lattice *l = &bevel->lattice;
    luar_box box = box_union(xy_box(lattice_coordinates(l, f->edge.from), lattice_coordinates(l, f->edge.to)),
                             xy_box(lattice_coordinates(l, top_corner(bevel, f, 0)),
                                    lattice_coordinates(l, top_corner(bevel, f, 1))));
    return (luar_box){vec3_sub(box.min, vec3_all(1)), vec3_add(box.max, vec3_all(1))};
}

static bool add_facet(luar_bevel *bevel, luar_edge edge, luar_xy inward, bool joins_previous) {
    luar_facet facet = {edge, inward, {inward, inward}, (uint32_t)bevel->facets.count - 1, joins_previous};
    return LUAR_PUSH(bevel->facets, facet);
}

/* Adds the facet of an edge, after those that fan out from the corner before it if that is too sharp. */
static bool add_corner_and_edge(luar_bevel *bevel, const luar_edge *before, const luar_edge *edge) {
    luar_xy from = edge_left(before), to = edge_left(edge);
    double turn = atan2(xy_cross(to, from), xy_dot(from, to)); /* clockwise, so positive where reflex */
    double shorter = fmin(xy_distance(before->from, before->to), xy_distance(edge->from, edge->to));
    int steps = (int)ceil(turn / (shorter < SHORT_EDGE * bevel->width ? ROUND_TURN : MITRE_TURN));
    for (int i = 1; i < steps; i++) {
        luar_xy inward = xy_turned(from, -turn * i / steps), outward = xy_scale(inward, -1);
        if (!add_facet(bevel, (luar_edge){edge->from, edge->from, .normals = {outward, outward}}, inward,
                       true))
            return false;
    }
    return add_facet(bevel, *edge, to, turn > 0);
}

static bool add_facets(luar_bevel *bevel, const luar_edges *boundary) {
    for (size_t first = 0, end = 0; first < boundary->count; first = end) {
        size_t first_facet = bevel->facets.count;
        end = luar_contour_end(boundary, first);
        for (size_t i = first; i < end; i++)
            if (!add_corner_and_edge(bevel, &boundary->items[i > first ? i - 1 : end - 1],
                                     &boundary->items[i]))
                return false;
        bevel->facets.items[first_facet].previous = (uint32_t)bevel->facets.count - 1;
    }
    for (size_t i = 0; i < bevel->facets.count; i++) {
        luar_facet *f = &bevel->facets.items[i], *previous = &bevel->facets.items[f->previous];
        if (f->joins_previous)
            f->sides[0] = previous->sides[1] =
                xy_scale(xy_add(f->inward, previous->inward), 1 / (1 + xy_dot(f->inward, previous->inward)));
    }
    return true;
}

/* A part of a segment, as fractions of it. */
typedef struct span {
    double low, high;
} span;

typedef struct crease_finder {
    const luar_bevel *bevel;
    luar_edges *creases;
    double tie;
    LUAR_ARRAY(const luar_facet *) near; /* the facets that may overlap the present one */
    LUAR_ARRAY(span) visible;
} crease_finder;

/* Keeps the part where a linear function, given by its values at 0 and 1, is not negative. */
static bool narrow(span *s, double at_start, double at_end) {
    if (at_start < 0 && at_end < 0) return false;
    if (at_start < 0) s->low = fmax(s->low, at_start / (at_start - at_end));
    if (at_end < 0) s->high = fmin(s->high, at_start / (at_start - at_end));
    return s->low < s->high;
}

/* Keeps the part of a segment that lies between the sides of a facet, and on the inner side of its edge. */
static bool narrow_to_facet(const crease_finder *c, span *s, const luar_facet *f, luar_xy a, luar_xy b) {
    return narrow(s, clearance(f, 0, a) + c->tie, clearance(f, 0, b) + c->tie) &&
           narrow(s, clearance(f, 1, a) + c->tie, clearance(f, 1, b) + c->tie) &&
           narrow(s, height_of(f, a), height_of(f, b));
}

/* Drops what is left too, if it is less than `least`. */
static bool hide(crease_finder *c, span hidden, double least) {
    for (size_t i = c->visible.count; i-- > 0;) {
        span was = c->visible.items[i];
        if (hidden.high <= was.low || hidden.low >= was.high) continue;
        c->visible.items[i] = c->visible.items[--c->visible.count];
        if (hidden.low - was.low > least) c->visible.items[c->visible.count++] = (span){was.low, hidden.low};
        if (was.high - hidden.high > least && !LUAR_PUSH(c->visible, ((span){hidden.high, was.high})))
            return false;
    }
    return true;
}

/* A facet goes on beyond a thin stroke. There it is higher than the distance to the stroke's far edge. */
static bool is_outside(const crease_finder *c, const luar_facet *facet, luar_xy p) {
    double height = height_of(facet, p) - c->bevel->lattice.spacing;
    for (size_t i = 0; i < c->near.count; i++) {
        const luar_edge *edge = &c->near.items[i]->edge;
        if (fabs(height_of(c->near.items[i], p)) < height &&
            xy_distance(p, xy_lerp(edge->from, edge->to, xy_nearest(edge->from, edge->to, p))) < height)
            return true;
    }
    return false;
}

/* Adds the parts of a segment on a facet that no other facet is below. */
static bool add_visible(crease_finder *c, const luar_facet *facet, luar_xy a, luar_xy b) {
    double heights[2] = {height_of(facet, a) - c->tie, height_of(facet, b) - c->tie};
    double least = SHORTEST_CREASE * c->bevel->lattice.spacing / xy_distance(a, b);
    if (least > 1) return true;
    c->visible.count = 0;
    if (!LUAR_PUSH(c->visible, ((span){0, 1}))) return false;
    for (size_t i = 0; i < c->near.count && c->visible.count > 0; i++) {
        const luar_facet *other = c->near.items[i];
        span hidden = {0, 1};
        if (!narrow(&hidden, heights[0] - height_of(other, a), heights[1] - height_of(other, b)) ||
            !narrow_to_facet(c, &hidden, other, a, b))
            continue;
        if (!hide(c, hidden, least)) return false;
        /* What hides one segment is likely to hide the next, so it is tried sooner. */
        c->near.items[i] = c->near.items[i / 8];
        c->near.items[i / 8] = other;
    }
    for (size_t i = 0; i < c->visible.count; i++) {
        span part = c->visible.items[i];
        luar_edge crease = {xy_lerp(a, b, part.low), xy_lerp(a, b, part.high), .is_crease = true};
        if (is_outside(c, facet, xy_lerp(crease.from, crease.to, 0.5))) continue;
        if (!LUAR_PUSH(*c->creases, crease)) return false;
    }
    return true;
}

/* The segment along which two facets are equally high, if there is one. */
static bool find_meeting(const crease_finder *c, const luar_facet *f, const luar_facet *other,
                         luar_xy ends[2]) {
    const luar_xy corners[4] = {f->edge.from, f->edge.to, top_corner(c->bevel, f, 1),
                                top_corner(c->bevel, f, 0)};
    double above[4];
    for (int i = 0; i < 4; i++) above[i] = height_of(f, corners[i]) - height_of(other, corners[i]);
    int count = 0;
    for (int i = 0; i < 4 && count < 2; i++) {
        int next = (i + 1) % 4;
        if ((above[i] > c->tie) == (above[next] > c->tie)) continue;
        double along = above[i] / (above[i] - above[next]);
        ends[count++] = xy_lerp(corners[i], corners[next], fmin(fmax(along, 0), 1));
    }
    span shared = {0, 1};
    if (count < 2 || !narrow_to_facet(c, &shared, other, ends[0], ends[1])) return false;
    luar_xy start = ends[0];
    ends[0] = xy_lerp(start, ends[1], shared.low);
    ends[1] = xy_lerp(start, ends[1], shared.high);
    return true;
}

static bool add_near(void *context, uint32_t index) {
    crease_finder *c = context;
    return LUAR_PUSH(c->near, &c->bevel->facets.items[index]);
}

static bool are_joined(const luar_bevel *bevel, const luar_facet *before, const luar_facet *after) {
    return after->joins_previous && &bevel->facets.items[after->previous] == before;
}

typedef struct meeting_search {
    crease_finder *finder;
    const luar_facet *facet;
} meeting_search;

static bool add_meeting(void *context, uint32_t index) {
    const meeting_search *search = context;
    const luar_bevel *bevel = search->finder->bevel;
    const luar_facet *f = search->facet, *other = &bevel->facets.items[index];
    luar_xy ends[2];
    if (other <= f || are_joined(bevel, f, other) || are_joined(bevel, other, f)) return true;
    return !find_meeting(search->finder, f, other, ends) || add_visible(search->finder, f, ends[0], ends[1]);
}

static bool add_creases_of(crease_finder *c, size_t index) {
    const luar_facet *f = &c->bevel->facets.items[index];
    luar_box box = facet_box(c->bevel, index);
    luar_xy top = top_corner(c->bevel, f, 0);
    c->near.count = 0;
    return luar_bvh_query(&c->bevel->bvh, box, add_near, c) &&
           add_visible(c, f, top, top_corner(c->bevel, f, 1)) &&
           (!f->joins_previous || add_visible(c, f, f->edge.from, top)) &&
           luar_bvh_query(&c->bevel->bvh, box, add_meeting, &(meeting_search){c, f});
}

bool luar_bevel_build(luar_bevel *bevel, luar_edges *boundary, const luar_lattice *lattice, double width,
                      luar_error *error) {
    bevel->lattice = *lattice;
    bevel->width = width;
    if (!add_facets(bevel, boundary)) return luar_out_of_memory(error);
    crease_finder c = {bevel, boundary, .tie = TIE * lattice->spacing + 1e-15 * xy_length(lattice->origin)};
    bool ok = luar_bvh_of_boxes(&bevel->bvh, facet_box, bevel, bevel->facets.count, error);
    for (size_t i = 0; ok && i < bevel->facets.count; i++)
        ok = luar_check_stop(error) && (add_creases_of(&c, i) || luar_out_of_memory(error));
    luar_free((const void *)c.near.items);
    luar_free(c.visible.items);
    return ok;
}

void luar_bevel_free(luar_bevel *bevel) {
    luar_free(bevel->facets.items);
    luar_bvh_free(&bevel->bvh);
}

typedef struct height_search {
    const luar_bevel *bevel;
    luar_xy point;
    const luar_facet *lowest;
    double height;
} height_search;

static bool lower_to_facet(void *context, uint32_t index) {
    height_search *search = context;
    const luar_facet *f = &search->bevel->facets.items[index];
    double height = height_of(f, search->point), margin = -search->bevel->lattice.spacing / 16;
    if (height < search->height && height > margin && clearance(f, 0, search->point) > margin &&
        clearance(f, 1, search->point) > margin) {
        search->lowest = f;
        search->height = height;
    }
    return true;
}

const luar_facet *luar_bevel_at(const luar_bevel *bevel, luar_xy p, double *height) {
    height_search search = {bevel, p, NULL, bevel->width};
    if (bevel->facets.count > 0) {
        luar_xy cell = lattice_coordinates(&bevel->lattice, p);
        luar_bvh_query(&bevel->bvh, xy_box(cell, cell), lower_to_facet, &search);
    }
    *height = search.height;
    return search.lowest;
}

luar_xy luar_facet_normal(const luar_facet *facet, luar_xy p) {
    const luar_edge *edge = &facet->edge;
    /* By the distances from the normals at its ends, which makes it continuous from facet to facet. */
    double past_start = fmax(xy_cross(edge->normals[0], xy_sub(p, edge->from)), 0);
    double before_end = fmax(xy_cross(xy_sub(p, edge->to), edge->normals[1]), 0);
    return edge_normal_at(edge, past_start + before_end > 0 ? past_start / (past_start + before_end) : 0.5);
}
