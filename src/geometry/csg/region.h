/* Builds regions, which are boolean expressions over half-spaces and bodies, term by term with constant
 * folding. */
#ifndef LUAR_CSG_REGION_H
#define LUAR_CSG_REGION_H
#include "base/memory.h"
#include "geometry/faces.h"

/* All zeros is an empty buffer; luar_free(terms.items) ends it. */
typedef struct luar_region {
    LUAR_ARRAY(luar_term) terms;
    bool out_of_memory; /* once set, what the buffer holds is well formed but wrong */
} luar_region;

/* The result of writing a region. Only for LUAR_PARTLY was anything appended: one term and its operands. */
typedef enum luar_cover { LUAR_NOWHERE, LUAR_EVERYWHERE, LUAR_PARTLY } luar_cover;

static inline luar_cover cover_of(bool everywhere) { return everywhere ? LUAR_EVERYWHERE : LUAR_NOWHERE; }

luar_cover luar_region_write(luar_region *out, const luar_term *term); /* with its operands */
luar_cover luar_region_write_quadric(luar_region *out, luar_quadric quadric);

/* An operator that is being written. Write an operand, add it, and so on until it is settled; then close. */
typedef struct luar_operator {
    luar_region *out;
    luar_term_kind kind;
    size_t start, next; /* where it begins, and where its next operand will */
    size_t count;
    bool settled; /* no further operand can change it */
    bool flipped; /* ODD has met an odd number of operands that are everywhere */
} luar_operator;

luar_operator luar_operator_open(luar_region *out, luar_term_kind kind);
void luar_operator_add(luar_operator *op, luar_cover operand);
luar_cover luar_operator_close(luar_operator *op);

#define FOR_EACH_OPERAND(operand, term)                                                                      \
    for (const luar_term *operand = (term) + 1; (operand) < (term) + (term)->size;                           \
         (operand) += (operand)->size)

static inline luar_term term_of(luar_quadric quadric) {
    return (luar_term){.kind = LUAR_TERM_QUADRIC, .size = 1, .quadric = quadric};
}
static inline bool term_is_operator(const luar_term *term) { return term->kind < LUAR_TERM_QUADRIC; }
static inline bool term_is_plane(const luar_term *term) {
    return term->kind == LUAR_TERM_QUADRIC && luar_quadric_is_plane(&term->quadric);
}
/* The operator that gives the complement, once its operands are complemented too. */
static inline luar_term_kind term_dual(luar_term_kind kind) {
    return kind == LUAR_TERM_ALL ? LUAR_TERM_ANY : LUAR_TERM_ALL;
}

/* Turns a region into its complement, in place. Quadrics change sign, and are never marked as inverted. */
void luar_term_invert(luar_term *term);
/* The same for what was last written, from `start` on. */
luar_cover luar_region_invert(luar_region *region, size_t start, luar_cover cover);

/* The longest finite side of a box, or 1 when it has none. */
double luar_box_size(luar_box box);
double luar_box_area(luar_box box); /* of three of its sides */
/* The distance below which two surfaces in this box count as one. */
double luar_box_tolerance(luar_box box);

static inline luar_box box_grown(luar_box box, double margin) {
    return (luar_box){vec3_sub(box.min, vec3_all(margin)), vec3_add(box.max, vec3_all(margin))};
}
static inline bool box_touches(luar_box a, luar_box b) { return !box_is_empty(box_overlap(a, b)); }
static inline bool box_holds(luar_box outer, luar_box inner) {
    for (int i = 0; i < 3; i++)
        if (inner.min.axis[i] < outer.min.axis[i] || inner.max.axis[i] > outer.max.axis[i]) return false;
    return true;
}
#endif
