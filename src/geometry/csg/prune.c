#include "geometry/csg/prune.h"
#include "geometry/primitive.h"

enum { MAX_FACTS = 16, MAX_DEEPEST = 8 };

typedef struct pruner {
    luar_region *out;
    luar_box bounds, around;
    double tolerance;
    /* Quadrics that are at most zero wherever the present term matters, because of those before it. */
    luar_quadric facts[MAX_FACTS];
    int fact_count;
} pruner;

/* A known inequality decides a quadric that is nowhere above it, or nowhere below its negative, as at flush
 * edges. */
static luar_cover deduce(const pruner *p, const luar_quadric *q, const luar_quadric *fact) {
    bool flat = luar_quadric_is_plane(q);
    if (flat != luar_quadric_is_plane(fact)) return LUAR_PARTLY;
    double alignment = flat ? vec3_dot(quadric_linear(q), quadric_linear(fact))
                            : q->xx * fact->xx + q->yy * fact->yy + q->zz * fact->zz + q->xy * fact->xy +
                                  q->xz * fact->xz + q->yz * fact->yz;
    if (fabs(alignment) < 0.8) return LUAR_PARTLY;
    luar_quadric gap = luar_quadric_sum(q, fact, alignment > 0 ? -1 : 1);
    if (quadric_curvature(&gap) > 1e-11) return LUAR_PARTLY;
    luar_range range = {gap.c, gap.c};
    if (vec3_length(quadric_linear(&gap)) > (flat ? 1e-10 : 2 * p->tolerance))
        range = luar_quadric_range(&gap, p->around);
    double tolerance =
        flat ? p->tolerance : 2 * p->tolerance * (sqrt(fabs(q->c)) + vec3_length(quadric_linear(q)));
    if (alignment > 0) return range.high <= tolerance ? LUAR_EVERYWHERE : LUAR_PARTLY;
    return range.low >= -tolerance ? LUAR_NOWHERE : LUAR_PARTLY;
}

static luar_cover classify_quadric(const pruner *p, const luar_quadric *q) {
    if (luar_quadric_range(q, p->bounds).low >= (luar_quadric_is_plane(q) ? -p->tolerance : 0))
        return LUAR_NOWHERE;
    if (luar_quadric_range(q, p->around).high <= 0) return LUAR_EVERYWHERE;
    luar_cover cover = LUAR_PARTLY;
    for (int i = 0; i < p->fact_count && cover == LUAR_PARTLY; i++) cover = deduce(p, q, p->facts + i);
    return cover;
}

/* The face may lie in this plane, so it matters even where it only touches. */
static luar_cover classify_sided_plane(const pruner *p, const luar_quadric *plane) {
    if (luar_quadric_range(plane, p->bounds).low > p->tolerance) return LUAR_NOWHERE;
    return luar_quadric_range(plane, p->around).high < -p->tolerance ? LUAR_EVERYWHERE : LUAR_PARTLY;
}

static luar_cover classify(const pruner *p, const luar_term *leaf) {
    if (leaf->kind == LUAR_TERM_QUADRIC && leaf->side) return classify_sided_plane(p, &leaf->quadric);
    if (leaf->kind == LUAR_TERM_QUADRIC) return classify_quadric(p, &leaf->quadric);
    return box_touches(luar_body_box(leaf), p->around) ? LUAR_PARTLY : cover_of(leaf->inverted);
}

enum { PLANES, CURVED, OPERATORS, BODIES, COST_COUNT };

static int cost(const luar_term *term) {
    if (term->kind == LUAR_TERM_QUADRIC) return term_is_plane(term) ? PLANES : CURVED;
    return term->kind == LUAR_TERM_BODY ? BODIES : OPERATORS;
}

static luar_cover prune(pruner *p, const luar_term *term);

static void add_operand(pruner *p, luar_operator *op, const luar_term *operand) {
    luar_cover cover = prune(p, operand);
    luar_operator_add(op, cover);
    if (cover == LUAR_PARTLY && operand->kind == LUAR_TERM_QUADRIC && !operand->side &&
        op->kind != LUAR_TERM_ODD && p->fact_count < MAX_FACTS)
        p->facts[p->fact_count++] =
            luar_quadric_scaled(&operand->quadric, op->kind == LUAR_TERM_ALL ? 1 : -1);
}

/* The planes of an ALL that cut deepest. Testing them first makes most of the others redundant. */
typedef struct deepest_planes {
    const luar_term *planes[MAX_DEEPEST];
    double depths[MAX_DEEPEST];
    int count;
} deepest_planes;

static void find_deepest(deepest_planes *found, const luar_term *all, luar_vec3 middle) {
    FOR_EACH_OPERAND (operand, all) {
        if (!term_is_plane(operand)) continue;
        double depth = luar_quadric_value(&operand->quadric, middle);
        if (found->count == MAX_DEEPEST && depth <= found->depths[MAX_DEEPEST - 1]) continue;
        int place = found->count < MAX_DEEPEST ? found->count++ : MAX_DEEPEST - 1;
        for (; place > 0 && depth > found->depths[place - 1]; place--) {
            found->planes[place] = found->planes[place - 1];
            found->depths[place] = found->depths[place - 1];
        }
        found->planes[place] = operand;
        found->depths[place] = depth;
    }
}

static bool is_among_deepest(const deepest_planes *found, const luar_term *term) {
    for (int i = 0; i < found->count; i++)
        if (found->planes[i] == term) return true;
    return false;
}

static void add_operands(pruner *p, luar_operator *op, const luar_term *term) {
    deepest_planes first = {0};
    if (term->kind == LUAR_TERM_ALL && box_is_finite(p->bounds))
        find_deepest(&first, term, box_center(p->bounds));
    for (int i = 0; i < first.count && !op->settled; i++) add_operand(p, op, first.planes[i]);
    for (int round = 0; round < COST_COUNT; round++) {
        FOR_EACH_OPERAND (operand, term) {
            if (!op->settled && cost(operand) == round && !is_among_deepest(&first, operand))
                add_operand(p, op, operand);
        }
    }
}

static luar_cover prune(pruner *p, const luar_term *term) {
    if (!term_is_operator(term)) {
        luar_cover cover = classify(p, term);
        return cover == LUAR_PARTLY ? luar_region_write(p->out, term) : cover;
    }
    int fact_count = p->fact_count;
    luar_box bounds = p->bounds;
    if (term->kind == LUAR_TERM_ODD)
        p->bounds = p->around; /* here, emptying an operand can add to the face */
    luar_operator op = luar_operator_open(p->out, term->kind);
    op.flipped = term->inverted;
    add_operands(p, &op, term);
    p->fact_count = fact_count;
    p->bounds = bounds;
    return luar_operator_close(&op);
}

luar_cover luar_write_pruned(luar_region *out, const luar_term *region, luar_box bounds, luar_box around,
                             double tolerance) {
    pruner p = {.out = out, .bounds = bounds, .around = around, .tolerance = tolerance};
    return prune(&p, region);
}
