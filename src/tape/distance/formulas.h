/* Evaluates a distance field. It is written in the terms of math/v3.h, and compiled both for vectors of
 * floats and for one double. The file that includes it defines:
 *
 *   scalar, NUMBERS     the type of a lane, and the member of a leaf that has it
 *   ROUNDING            the relative error of a scalar, and CONVERGED about its square root
 *   run_program, measure_body
 */
#ifndef LUAR_DISTANCE_FORMULAS_H
#define LUAR_DISTANCE_FORMULAS_H
#include "tape/distance/field.h"

enum {
    MOST_ITERATIONS = 40,
    MOST_BLENDED = 6, /* only this many of the nearest operands shape a fillet */
};

#define FARTHEST 1e10 /* in radii of an ellipsoid, so that the cube is finite */

typedef struct query {
    v3 point;
    vmask lanes;
    luar_distance_shift shift;
} query;

INLINE vfloat length_of(vfloat x, vfloat y) { return vsqrt(x * x + y * y); }

INLINE vfloat box_distance(v3 p, const scalar half[3]) {
    v3 beyond = v3_of(vabs(p.x) - half[0], vabs(p.y) - half[1], vabs(p.z) - half[2]);
    return v3_length(v3_of(vmax(beyond.x, 0), vmax(beyond.y, 0), vmax(beyond.z, 0))) +
           vmin(vmax(beyond.x, vmax(beyond.y, beyond.z)), 0);
}

/* Of u plus each excess, with one division. */
INLINE v3 inverses_of(vfloat u, const scalar excess[3]) {
    vfloat x = u + excess[0], y = u + excess[1], z = u + excess[2], all = 1 / (x * y * z);
    return v3_of(y * z * all, x * z * all, x * y * all);
}

/* The nearest point is radius^2 * p / (radius^2 + t) on each axis, for the t that puts it on the surface. The
 * inverse of its norm is nearly linear in t, so Halley's method takes two or three steps. The unknown u is
 * measured from the pole at the least radius, which keeps it accurate deep inside. */
INLINE vfloat ellipsoid_distance(v3 p, const scalar sizes[], vmask live) {
    const scalar *radii = sizes, *excess = sizes + 3, least_square = sizes[6];
    vfloat floor = wide((scalar)0);
    for (int i = 0; i < 3; i++) {
        p.axis[i] = vclamp(vabs(p.axis[i]), ROUNDING / 16, (scalar)FARTHEST);
        floor = vmax(floor, radii[i] * p.axis[i] - excess[i]);
    }
    vfloat u = vmax(floor, least_square);
    for (int step = 0; step < MOST_ITERATIONS && vany(live); step++) {
        vfloat square = wide((scalar)0), slope = square, bend = square;
        v3 inverses = inverses_of(u, excess);
        for (int i = 0; i < 3; i++) {
            vfloat term = radii[i] * p.axis[i] * inverses.axis[i], rate = term * inverses.axis[i];
            square += term * term;
            slope += term * rate;
            bend += rate * rate;
        }
        vfloat miss = vsqrt(square) - 1, newton = slope * slope;
        vfloat halley = vmax(newton - (scalar)1.5 * miss * (bend * square - newton), newton / 2);
        vfloat next = vmax(u + miss * square * slope / halley, floor);
        live &= vgreater(vabs(next - u), 12 * CONVERGED * next);
        u = next;
    }
    v3 inverses = inverses_of(u, excess);
    return (u - least_square) * v3_length(v3_of(p.x * inverses.x, p.y * inverses.y, p.z * inverses.z));
}

INLINE vfloat cone_distance(v3 p, const scalar sizes[]) {
    scalar widening = (sizes[1] - sizes[0]) / 2, height = sizes[2],
           square = widening * widening + height * height;
    vfloat radius = length_of(p.x, p.z), out = radius - (sizes[0] + widening);
    vfloat share = vclamp((out * widening + p.y * height) * (square > 0 ? 1 / square : 0), -1, 1);
    vfloat wall_x = out - share * widening, wall_y = p.y - share * height;
    vfloat cap_x = vmax(radius - vselect(vless(p.y, 0), sizes[0], sizes[1]), 0), cap_y = vabs(p.y) - sizes[2];
    vfloat distance = vsqrt(vmin(wall_x * wall_x + wall_y * wall_y, cap_x * cap_x + cap_y * cap_y));
    return vselect(vless(cap_y, 0) & vless(out * height, p.y * widening), -distance, distance);
}

INLINE vfloat capsule_distance(v3 p, const scalar sizes[]) {
    vfloat radius = length_of(p.x, p.z), foot = vclamp(p.y - radius * sizes[3], 0, sizes[1]);
    return length_of(radius, p.y - foot) - (sizes[0] - foot * sizes[2]);
}

/* How far the surface would be if it lay straight down the gradient, and bent its most. */
INLINE vfloat quadric_distance(v3 p, const scalar sizes[]) {
    vfloat value = wide(sizes[6]), bend = wide((scalar)0);
    v3 gradient;
    for (int i = 0; i < 3; i++) {
        value += (sizes[i] * p.axis[i] + sizes[3 + i]) * p.axis[i];
        gradient.axis[i] = 2 * sizes[i] * p.axis[i] + sizes[3 + i];
        bend = vmax(bend, vabs(wide(sizes[i])));
    }
    vfloat slope = v3_length(gradient);
    return 2 * value / vmax(slope + vsqrt(slope * slope + 4 * bend * vabs(value)), (scalar)1e-30);
}

/* A point in an arc's coordinates. */
typedef struct arc_point {
    vfloat x, z;
} arc_point;

INLINE arc_point to_arc(const luar_arc *arc, vfloat radius, vfloat y) {
    vfloat out = radius - (scalar)arc->from[0], up = y - (scalar)arc->from[1];
    return (arc_point){out * (scalar)arc->along[0] + up * (scalar)arc->along[1],
                       out * (scalar)arc->along[1] - up * (scalar)arc->along[0]};
}

INLINE vfloat squared_chord_distance(const luar_arc *arc, arc_point p) {
    vfloat beyond = p.x - vclamp(p.x, 0, (scalar)arc->length);
    return beyond * beyond + p.z * p.z;
}

/* Finds the nearest point by Newton's method, from the nearest on the chord. */
INLINE vfloat arc_distance(const luar_arc *arc, arc_point p, vmask live) {
    scalar zz = (scalar)arc->zz, xz = (scalar)arc->xz, xx = (scalar)arc->xx, length = (scalar)arc->length;
    vfloat x = vclamp(p.x, 0, length), z = wide((scalar)0), slope = z;
    for (int step = 0; xx != 0; step++) {
        vfloat linear = 1 + xz * x, constant = xx * x * (length - x);
        vfloat root = vsqrt(linear * linear + 4 * zz * constant), inverse = 1 / root;
        z = 2 * constant / (linear + root);
        slope = (xx * (length - 2 * x) - xz * z) * inverse;
        if (step == MOST_ITERATIONS || !vany(live)) break;
        vfloat bend = -2 * (xx + (xz + zz * slope) * slope) * inverse;
        vfloat rate = vmax(1 + slope * slope + (z - p.z) * bend, ROUNDING);
        vfloat next = vclamp(x - (x - p.x + (z - p.z) * slope) / rate, 0, length);
        live &= vgreater(vabs(next - x), 16 * CONVERGED * length);
        x = next;
    }
    vfloat dx = p.x - x, dz = p.z - z, side = dz - dx * slope;
    side = vselect(vgreater(x, 0), side, dx * (scalar)arc->normals[0][0] + dz * (scalar)arc->normals[0][1]);
    side = vselect(vless(x, length), side, dx * (scalar)arc->normals[1][0] + dz * (scalar)arc->normals[1][1]);
    return vcopysign(length_of(dx, dz), side);
}

INLINE vfloat revolution_distance(const luar_distance_node *node, v3 p, vmask live) {
    vfloat radius = length_of(p.x, p.z), least = wide((scalar)LUAR_FAR_AWAY), nearest = least;
    for (const luar_arc *arc = node->arcs; arc < node->arcs_end; arc++)
        least = vmin(least, squared_chord_distance(arc, to_arc(arc, radius, p.y)));
    vfloat limit = vsqrt(least) * (1 + CONVERGED) + node->leaf->NUMBERS.sizes[0];
    for (const luar_arc *arc = node->arcs; arc < node->arcs_end; arc++) {
        arc_point q = to_arc(arc, radius, p.y);
        vfloat reach = limit + (scalar)arc->sag;
        vmask near = live & vless_equal(squared_chord_distance(arc, q), reach * reach);
        if (!vany(near)) continue;
        vfloat distance = arc_distance(arc, q, near);
        nearest = vselect(near & vless(vabs(distance), vabs(nearest)), distance, nearest);
    }
    return nearest;
}

/* A program counts only within its box. From outside, the way to the solid bends at the box by a right angle
 * or more. */
INLINE vfloat program_distance(const luar_distance_leaf *leaf, v3 p, vmask live) {
    const scalar *half = leaf->NUMBERS.sizes, *center = half + 3;
    v3 within;
    for (int i = 0; i < 3; i++) within.axis[i] = vclamp(p.axis[i], -half[i], half[i]) + center[i];
    vfloat box = box_distance(p, half), value = run_program(leaf->program, within, live);
    return vselect(vgreater(box, 0), length_of(box, vmax(value, 0)), vmax(value, box));
}

INLINE v3 to_leaf(const luar_distance_leaf *leaf, v3 p) {
    v3 local;
    for (int i = 0; i < 3; i++) {
        const scalar *row = leaf->NUMBERS.to_local[i];
        local.axis[i] = row[3] + row[0] * p.x + row[1] * p.y + row[2] * p.z;
    }
    return local;
}

OUT_OF_LINE vfloat costly_distance(const luar_distance_node *node, const query *q) {
    v3 p = to_leaf(node->leaf, q->point);
    if (node->kind == LUAR_DISTANCE_REVOLUTION) return revolution_distance(node, p, q->lanes);
    if (node->kind == LUAR_DISTANCE_PROGRAM) return program_distance(node->leaf, p, q->lanes);
    return measure_body(node->leaf, p, q->lanes);
}

INLINE vfloat leaf_distance(const luar_distance_node *node, const query *q) {
    const luar_distance_leaf *leaf = node->leaf;
    const scalar *sizes = leaf->NUMBERS.sizes;
    v3 p = to_leaf(leaf, q->point);
    vfloat distance;
    switch (node->kind) {
    case LUAR_DISTANCE_SPHERE: distance = v3_length(p) - sizes[0]; break;
    case LUAR_DISTANCE_ELLIPSOID: distance = ellipsoid_distance(p, sizes, q->lanes); break;
    case LUAR_DISTANCE_BOX: distance = box_distance(p, sizes) - sizes[3]; break;
    case LUAR_DISTANCE_CONE: distance = cone_distance(p, sizes) - sizes[3]; break;
    case LUAR_DISTANCE_CAPSULE: distance = capsule_distance(p, sizes); break;
    case LUAR_DISTANCE_TORUS: distance = length_of(length_of(p.x, p.z) - sizes[0], p.y) - sizes[1]; break;
    case LUAR_DISTANCE_QUADRIC: distance = quadric_distance(p, sizes); break;
    default: distance = costly_distance(node, q);
    }
    return distance * leaf->NUMBERS.scale + (node->tag == q->shift.tag ? q->shift.amount : 0);
}

#define EACH_BLENDED(i) _Pragma("GCC unroll 8") for (int i = 0; (i) < MOST_BLENDED; (i)++)

/* The least of the distances so far, in order. Its loops are unrolled, so that it stays in registers. */
typedef struct least_distances {
    vfloat values[MOST_BLENDED];
    int count;
} least_distances;

INLINE least_distances no_distances(void) {
    least_distances none;
    EACH_BLENDED(i) none.values[i] = wide((scalar)LUAR_FAR_AWAY);
    none.count = 0;
    return none;
}

INLINE void add_distance(least_distances *least, vfloat distance) {
    EACH_BLENDED(i) {
        vfloat greater = vmax(least->values[i], distance);
        least->values[i] = vmin(least->values[i], distance);
        distance = greater;
    }
    least->count++;
}

/* The value at which the sum of max(0, 1 - (distance - value) / radius)^2 is 1. Between faces at right angles
 * its zeros are a circular fillet of that radius. Its gradient is a weighted mean of the operands'. */
INLINE vfloat smooth_minimum(const least_distances *least, scalar radius) {
    if (radius == 0) return least->values[0];
    /* The sums are over the operands so far, and the means over those that count. Squares leave out the
     * first. */
    vfloat sum = wide(radius), squares = wide((scalar)0), mean = sum, mean_square = squares;
    EACH_BLENDED(i) {
        if (i == 0) continue;
        if (i >= least->count) break;
        vfloat nearness = vmax(radius - (least->values[i] - least->values[0]), 0);
        /* Its term is positive if those before it sum to less than 1 where it is zero. */
        vmask counts = vless(squares, nearness * (2 * sum - (scalar)i * nearness));
        sum += nearness;
        squares += nearness * nearness;
        mean = vselect(counts, sum * (1 / (scalar)(i + 1)), mean);
        mean_square = vselect(counts, squares * (1 / (scalar)(i + 1)), mean_square);
    }
    return least->values[0] - (mean - vsqrt(vmax(mean * mean - mean_square, 0)));
}

/* An intersection is the complement of the union of the complements. */
INLINE scalar sign_of_operator(const luar_distance_node *node) {
    return node->kind == LUAR_DISTANCE_UNION ? 1 : -1;
}

static vfloat node_distance(const luar_distance_node *node, const query *q, vfloat *second) {
    scalar sign = sign_of_operator(node);
    least_distances least = no_distances();
    FOR_EACH_DISTANCE_OPERAND(operand, node)
    add_distance(&least, sign * (distance_node_is_leaf(operand) ? leaf_distance(operand, q)
                                                                : node_distance(operand, q, NULL)));
    if (second) *second = least.values[1];
    return sign * smooth_minimum(&least, (scalar)node->radius);
}
#endif
