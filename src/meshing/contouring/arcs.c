#include "meshing/contouring/arcs.h"

enum { MAX_MATCHED = 16 }; /* crossings on one square; with more, neighbours are simply paired */

#define SHARP_COSINE 0.87    /* normals further apart than this have an edge between them, */
#define CREASE_COSINE 0.9999 /* and these may have */

/* A face that no cell on either side divides. */
typedef struct square {
    const luar_octree *tree;
    const luar_contour_limits *limits;
    int axis;
    luar_box box;
    uint32_t firsts[4], counts[4], count; /* of the crossings on each side, anticlockwise about the axis */
    bool starts_inside;
} square;

/* The crossing at a place on the way round, and the side that it is on. */
static uint32_t crossing_at(const square *s, uint32_t place, int *side) {
    for (*side = 0; *side < 3 && place >= s->counts[*side]; ++*side) place -= s->counts[*side];
    return s->firsts[*side] + (*side < 2 ? place : s->counts[*side] - 1 - place);
}

/* Where the tangents from the two ends meet, if that is between them and within the square. */
static bool meet_tangents(const square *s, const luar_crossing *a, const luar_crossing *b, luar_vec3 *met) {
    luar_vec3 axis = vec3(s->axis == 0, s->axis == 1, s->axis == 2),
              chord = vec3_sub(b->position, a->position);
    luar_vec3 leaving = vec3_cross(a->normal, axis), arriving = vec3_cross(b->normal, axis);
    double after_a = vec3_dot(b->normal, chord) / vec3_dot(b->normal, leaving);
    double before_b = vec3_dot(a->normal, chord) / vec3_dot(a->normal, arriving);
    double slack = s->limits->error;
    if (!(after_a >= -slack && before_b >= -slack)) return false;
    luar_vec3 p = vec3_along(a->position, leaving, after_a);
    *met = box_nearest(s->box, p);
    return vec3_length(vec3_sub(p, *met)) <= slack;
}

/* Makes the arc between two places, and gives a cost that is low if the surface is likely to run so. */
static double join(const square *s, uint32_t first, uint32_t second, luar_arc *arc) {
    bool first_enters = first % 2 == s->starts_inside;
    int from_side = 0, to_side = 0;
    *arc = (luar_arc){.from = crossing_at(s, first_enters ? first : second, &from_side),
                      .to = crossing_at(s, first_enters ? second : first, &to_side)};
    arc->middle_key = luar_vertex_key(arc->from, 1 + s->axis);
    const luar_crossing *a = &s->tree->crossings.items[arc->from], *b = &s->tree->crossings.items[arc->to];
    luar_vec3 chord = vec3_sub(b->position, a->position), met;
    double cosine = vec3_dot(a->normal, b->normal), error = chord_error(a, b);
    bool is_bent = cosine < SHARP_COSINE;
    arc->is_too_coarse =
        is_bent || error > allowed_error(s->limits, a) || error > allowed_error(s->limits, b);
    /* A smooth curve leaves its chord at about the angle at which it arrives. */
    double leaving = vec3_dot(a->normal, chord), arriving = vec3_dot(b->normal, chord);
    bool may_be_crease = a->face != b->face || fabs(leaving + arriving) > 0.15 * fabs(leaving - arriving);
    bool may_be_sharp = is_bent || (arc->is_too_coarse && may_be_crease && cosine < CREASE_COSINE);
    if (may_be_sharp && meet_tangents(s, a, b, &arc->middle)) {
        arc->has_middle = arc->is_sharp = true;
        arc->is_too_coarse = false;
        /* Where two solids touch along an edge, either way round is as good. Keep them apart throughout. */
        double length =
            vec3_length(vec3_sub(arc->middle, a->position)) + vec3_length(vec3_sub(arc->middle, b->position));
        return length * (leaving < 0 ? 0.09 : 0.1);
    }
    /* Another face on this side may join the same two crossings, and an edge cannot be there twice. */
    if (from_side == to_side) {
        arc->has_middle = true;
        arc->middle = vec3_along(a->position, chord, 0.5);
        if (!is_bent && meet_tangents(s, a, b, &met))
            arc->middle = vec3_scale(vec3_add(arc->middle, met), 0.5);
    }
    if (is_bent) return vec3_length(chord) + vec3_magnitude(vec3_sub(s->box.max, s->box.min));
    bool is_backwards = vec3_cross(chord, vec3_add(a->normal, b->normal)).axis[s->axis] < 0;
    return error + (is_backwards ? vec3_length(chord) : 0);
}

/* The cheapest way to join the places from `first` up to `end` with arcs that do not cross, for each such
 * range. */
typedef struct matching {
    double costs[MAX_MATCHED + 1][MAX_MATCHED + 1];
    uint8_t partners[MAX_MATCHED + 1][MAX_MATCHED + 1]; /* of the first */
} matching;

static void match(const square *s, matching *best) {
    double arc_costs[MAX_MATCHED][MAX_MATCHED];
    best->costs[s->count][s->count] = 0;
    for (uint32_t first = s->count; first-- > 0;) {
        best->costs[first][first] = 0;
        for (uint32_t end = first + 2; end <= s->count; end += 2) {
            arc_costs[first][end - 1] = join(s, first, end - 1, &(luar_arc){0});
            for (uint32_t partner = first + 1; partner < end; partner += 2) {
                double cost = arc_costs[first][partner] + best->costs[first + 1][partner] +
                              best->costs[partner + 1][end];
                if (partner > first + 1 && !(cost < best->costs[first][end])) continue;
                best->costs[first][end] = cost;
                best->partners[first][end] = (uint8_t)partner;
            }
        }
    }
}

/* With no matching, each place is joined to the next. */
static void add_arcs(const square *s, const matching *best, uint32_t first, uint32_t end, luar_arcs *arcs) {
    while (first < end) {
        uint32_t partner = best ? best->partners[first][end] : first + 1;
        luar_arc *arc = &arcs->items[arcs->count++];
        join(s, first, partner, arc);
        arc->is_too_coarse |= s->count > MAX_MATCHED;
        add_arcs(s, best, first + 1, partner, arcs);
        first = partner + 1;
    }
}

/* The arcs run as they would for the cell below the face. */
static bool add_face(square *s, const luar_cell *cell, int side, luar_arcs *arcs) {
    const luar_octree *tree = s->tree;
    if (cell->children) {
        for (uint32_t place = 0; place < 8; place++)
            if ((int)(place >> s->axis & 1) == side &&
                !add_face(s, &tree->cells.items[cell->children + place], side, arcs))
                return false;
        return true;
    }
    int u = (s->axis + 1) % 3, v = (s->axis + 2) % 3, across_u = 2 * side;
    uint32_t lines[4] = {cell->lines[u][across_u], cell->lines[v][side + 2], cell->lines[u][across_u + 1],
                         cell->lines[v][side]};
    s->box = cell_box(tree, cell);
    s->box.min.axis[s->axis] = s->box.max.axis[s->axis] = (side ? s->box.max : s->box.min).axis[s->axis];
    s->count = 0;
    for (int i = 0; i < 4; i++) {
        int along = i % 2 ? v : u;
        luar_crossing_run line = tree->lines.items[lines[i]];
        uint32_t before = crossings_before(tree, line, along, s->box.min.axis[along]), end = before;
        while (end < line.count &&
               tree->crossings.items[line.first + end].position.axis[along] < s->box.max.axis[along])
            end++;
        s->firsts[i] = line.first + before;
        s->count += s->counts[i] = end - before;
        if (i == 0) s->starts_inside = before % 2;
    }
    if (!LUAR_RESERVE(*arcs, s->count / 2)) return false;
    matching best;
    bool has_choice = s->count > 2 && s->count <= MAX_MATCHED;
    if (has_choice) match(s, &best);
    add_arcs(s, has_choice ? &best : NULL, 0, s->count, arcs);
    return true;
}

bool luar_find_arcs(const luar_octree *tree, const luar_contour_limits *limits, uint32_t leaf,
                    luar_arcs *arcs) {
    arcs->count = 0;
    for (int face = 0; face < 6; face++) {
        int side = face % 2;
        square s = {.tree = tree, .limits = limits, .axis = face / 2};
        uint32_t beyond = luar_octree_neighbour(tree, leaf, s.axis, side);
        bool is_divided = beyond != LUAR_NO_CELL && tree->cells.items[beyond].children;
        size_t first = arcs->count;
        if (!add_face(&s, &tree->cells.items[is_divided ? beyond : leaf], side != is_divided, arcs))
            return false;
        for (size_t i = first; i < arcs->count; i++) {
            luar_arc *arc = &arcs->items[i];
            uint32_t from = arc->from;
            arc->face = (uint8_t)face;
            if (side == 0) arc->from = arc->to, arc->to = from;
        }
    }
    return true;
}
