#include "geometry/prune.h"
#include "geometry/primitive.h"

enum { MAX_FACTS = 16 };

typedef struct pruner {
    luar_region *out;
    luar_box bounds, around;
    double slack;
    /* Quadrics that are at most zero wherever the present term matters, because of those before it. */
    luar_quadric facts[MAX_FACTS];
    int fact_count;
} pruner;

/* A fact decides a quadric that differs from it only in sign or by a constant, as at flush edges. */
static luar_cover deduce(const luar_quadric *q, const luar_quadric *fact, double slack) {
    bool flat = luar_quadric_is_plane(q);
    if (flat != luar_quadric_is_plane(fact)) return LUAR_PARTLY;
    double likeness = flat ? vec3_dot(quadric_linear(q), quadric_linear(fact))
                           : q->xx * fact->xx + q->yy * fact->yy + q->zz * fact->zz + q->xy * fact->xy +
                                 q->xz * fact->xz + q->yz * fact->yz;
    if (fabs(likeness) < 0.999) return LUAR_PARTLY;
    luar_quadric gap = luar_quadric_sum(q, fact, likeness > 0 ? -1 : 1);
    if (quadric_curvature(&gap) > 1e-11 || vec3_length(quadric_linear(&gap)) > (flat ? 1e-10 : 2 * slack))
        return LUAR_PARTLY;
    double noise = flat ? slack : 2 * slack * (sqrt(fabs(q->c)) + vec3_length(quadric_linear(q)));
    if (likeness > 0) return gap.c <= noise ? LUAR_EVERYWHERE : LUAR_PARTLY;
    return gap.c >= -noise ? LUAR_NOWHERE : LUAR_PARTLY;
}

static luar_cover judge_quadric(const pruner *p, const luar_quadric *q) {
    if (luar_quadric_range(q, p->bounds).low >= (luar_quadric_is_plane(q) ? -p->slack : 0))
        return LUAR_NOWHERE;
    if (luar_quadric_range(q, p->around).high <= 0) return LUAR_EVERYWHERE;
    luar_cover cover = LUAR_PARTLY;
    for (int i = 0; i < p->fact_count && cover == LUAR_PARTLY; i++) cover = deduce(q, p->facts + i, p->slack);
    return cover;
}

static luar_cover judge(const pruner *p, const luar_term *leaf) {
    if (leaf->kind == LUAR_TERM_QUADRIC) return judge_quadric(p, &leaf->quadric);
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
    if (cover == LUAR_PARTLY && operand->kind == LUAR_TERM_QUADRIC && op->kind != LUAR_TERM_ODD &&
        p->fact_count < MAX_FACTS)
        p->facts[p->fact_count++] =
            luar_quadric_scaled(&operand->quadric, op->kind == LUAR_TERM_ALL ? 1 : -1);
}

static luar_cover prune(pruner *p, const luar_term *term) {
    if (!term_is_operator(term)) {
        luar_cover cover = judge(p, term);
        return cover == LUAR_PARTLY ? luar_region_write(p->out, term) : cover;
    }
    int fact_count = p->fact_count;
    luar_box bounds = p->bounds;
    if (term->kind == LUAR_TERM_ODD)
        p->bounds = p->around; /* here, emptying an operand can add to the face */
    luar_operator op = luar_operator_open(p->out, term->kind);
    op.flipped = term->inverted;
    for (int round = 0; round < COST_COUNT; round++) {
        FOR_EACH_OPERAND (operand, term) {
            if (!op.settled && cost(operand) == round) add_operand(p, &op, operand);
        }
    }
    p->fact_count = fact_count;
    p->bounds = bounds;
    return luar_operator_close(&op);
}

luar_cover luar_write_pruned(luar_region *out, const luar_term *region, luar_box bounds, luar_box around,
                             double slack) {
    pruner p = {.out = out, .bounds = bounds, .around = around, .slack = slack};
    return prune(&p, region);
}
