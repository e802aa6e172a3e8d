/* Distance fields in doubles: at a point, and within a ball. */
#include "tape/distance/field.h"
#include "tape/tape.h"

#include <float.h>

/* What formulas.h needs, for one lane. */
typedef double scalar, vfloat;
typedef bool vmask;
typedef luar_vec3 v3;
#define NUMBERS exact
#define ROUNDING DBL_EPSILON
#define CONVERGED 1e-7
#define INLINE static inline
#define OUT_OF_LINE static
#define wide(x) (x)
#define vany(mask) (mask)
#define vless(a, b) ((a) < (b))
#define vless_equal(a, b) ((a) <= (b))
#define vgreater(a, b) ((a) > (b))
#define vselect(mask, a, b) ((mask) ? (a) : (b))
#define vclamp(x, low, high) vmin(vmax(x, low), high)
#define vabs fabs
#define vsqrt sqrt
#define vcopysign copysign
#define v3_of vec3
#define v3_length vec3_length
INLINE double vmin(double a, double b) { return a < b ? a : b; }
INLINE double vmax(double a, double b) { return a > b ? a : b; }

static double run_program(const luar_program *program, luar_vec3 p, bool live) {
    (void)live;
    return luar_tape_call(program->tape, p.x, p.y, p.z);
}

static double measure_body(const luar_distance_leaf *leaf, luar_vec3 p, bool live) {
    (void)live;
    return leaf->measure(leaf, p);
}

#include "tape/distance/formulas.h"

double luar_distance_at(const luar_distance_node *node, luar_vec3 p, double *second) {
    return node_distance(node, &(query){p, true, {0}}, second);
}

static luar_distance_range times(luar_distance_range range, double factor) {
    return factor > 0 ? (luar_distance_range){range.low * factor, range.high * factor}
                      : (luar_distance_range){range.high * factor, range.low * factor};
}

static luar_distance_range leaf_range(const luar_distance_node *node, luar_vec3 center, double radius) {
    const luar_distance_leaf *leaf = node->leaf;
    luar_distance_range range;
    if (node->kind == LUAR_DISTANCE_PROGRAM) {
        range = (luar_distance_range){box_distance(to_leaf(leaf, center), leaf->exact.sizes), LUAR_FAR_AWAY};
        range = times(range, leaf->exact.scale);
    } else {
        range.low = range.high = leaf_distance(node, &(query){center, true, {0}});
    }
    return (luar_distance_range){range.low - radius, range.high + radius};
}

void luar_bound_distances(const luar_distance_node *node, luar_vec3 center, double radius,
                          luar_distance_range *ranges) {
    if (distance_node_is_leaf(node)) {
        *ranges = leaf_range(node, center, radius);
        return;
    }
    double sign = sign_of_operator(node);
    least_distances lows = no_distances(), highs = lows;
    FOR_EACH_DISTANCE_OPERAND(operand, node) {
        luar_bound_distances(operand, center, radius, ranges + (operand - node));
        luar_distance_range range = times(ranges[operand - node], sign);
        add_distance(&lows, range.low);
        add_distance(&highs, range.high);
    }
    *ranges = times(
        (luar_distance_range){smooth_minimum(&lows, node->radius), smooth_minimum(&highs, node->radius)},
        sign);
}

typedef struct pruner {
    const luar_distance_node *root;
    const luar_distance_range *ranges;
    luar_vec3 center;
    double radius;
} pruner;

static bool is_arc_beyond(const luar_arc *arc, luar_vec3 p, double reach) {
    return sqrt(squared_chord_distance(arc, to_arc(arc, length_of(p.x, p.z), p.y))) > reach + arc->sag;
}

/* Drops the arcs at each end of the list that are nowhere the nearest. */
static void prune_arcs(const pruner *by, luar_distance_range range, luar_distance_node *node) {
    luar_vec3 p = to_leaf(node->leaf, by->center);
    double reach = (vmax(-range.low, range.high) + by->radius) / fabs(node->leaf->exact.scale);
    while (node->arcs + 1 < node->arcs_end && is_arc_beyond(node->arcs, p, reach)) node->arcs++;
    while (node->arcs + 1 < node->arcs_end && is_arc_beyond(node->arcs_end - 1, p, reach)) node->arcs_end--;
}

/* The copy's distance is the same once both are clamped to the window. */
static void prune(const pruner *by, const luar_distance_node *node, luar_distance_range window,
                  luar_distance_node *out) {
    *out = *node;
    if (node->kind == LUAR_DISTANCE_REVOLUTION) prune_arcs(by, by->ranges[node - by->root], out);
    if (node->size == 1) return;
    double sign = sign_of_operator(node), least_low = INFINITY;
    window = times(window, sign);
    FOR_EACH_DISTANCE_OPERAND(operand, node) {
        luar_distance_range range = times(by->ranges[operand - by->root], sign);
        window.high = vmin(window.high, range.high);
        least_low = vmin(least_low, range.low);
    }
    window.high += node->radius;
    window.low = vmin(window.low, window.high);
    const luar_distance_node *only = NULL;
    size_t count = 0;
    FOR_EACH_DISTANCE_OPERAND(operand, node) {
        if (times(by->ranges[operand - by->root], sign).low > vmax(window.high, least_low)) continue;
        only = operand;
        count++;
    }
    if (count == 1 && node != by->root) {
        prune(by, only, times(window, sign), out);
        return;
    }
    out->size = 1;
    FOR_EACH_DISTANCE_OPERAND(operand, node) {
        if (times(by->ranges[operand - by->root], sign).low > vmax(window.high, least_low)) continue;
        prune(by, operand, times(window, sign), out + out->size);
        out->size += out[out->size].size;
    }
}

void luar_prune_distances(const luar_distance_node *root, const luar_distance_range *ranges, luar_vec3 center,
                          double radius, luar_distance_node *out) {
    prune(&(pruner){root, ranges, center, radius}, root, (luar_distance_range){0, 0}, out);
}
