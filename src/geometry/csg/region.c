#include "geometry/csg/region.h"

#include <string.h>

luar_cover luar_region_write(luar_region *out, const luar_term *term) {
    if (!LUAR_RESERVE(out->terms, term->size)) {
        out->out_of_memory = true;
        return LUAR_NOWHERE;
    }
    memcpy(out->terms.items + out->terms.count, term, term->size * sizeof *term);
    out->terms.count += term->size;
    return LUAR_PARTLY;
}

luar_cover luar_region_write_quadric(luar_region *out, luar_quadric quadric) {
    luar_term term = term_of(quadric);
    return luar_region_write(out, &term);
}

static void remove_term(luar_region *region, size_t index) {
    luar_term *term = region->terms.items + index;
    memmove(term, term + 1, (--region->terms.count - index) * sizeof *term);
}

luar_operator luar_operator_open(luar_region *out, luar_term_kind kind) {
    luar_operator op = {.out = out, .kind = kind, .start = out->terms.count, .next = out->terms.count + 1};
    op.settled = luar_region_write(out, &(luar_term){.kind = kind, .size = 1}) != LUAR_PARTLY;
    return op;
}

void luar_operator_add(luar_operator *op, luar_cover operand) {
    if (op->settled) return;
    if (operand != LUAR_PARTLY) {
        if (op->kind == LUAR_TERM_ODD)
            op->flipped ^= operand == LUAR_EVERYWHERE;
        else
            op->settled = operand == cover_of(op->kind == LUAR_TERM_ANY);
        return;
    }
    op->count++;
    if (op->kind != LUAR_TERM_ODD && op->out->terms.items[op->next].kind == op->kind) {
        remove_term(op->out, op->next);
        op->count++; /* it had at least two, and only more than one matters */
    }
    op->next = op->out->terms.count;
}

luar_cover luar_operator_close(luar_operator *op) {
    luar_region *out = op->out;
    if (op->settled || op->count == 0) {
        out->terms.count = op->start;
        if (op->kind == LUAR_TERM_ODD) return cover_of(op->flipped);
        return cover_of(op->settled == (op->kind == LUAR_TERM_ANY));
    }
    if (op->count == 1)
        remove_term(out, op->start);
    else
        out->terms.items[op->start].size = (uint32_t)(out->terms.count - op->start);
    if (op->flipped) luar_term_invert(out->terms.items + op->start);
    return LUAR_PARTLY;
}

void luar_term_invert(luar_term *term) {
    for (const luar_term *end = term + term->size; term < end;) {
        if (term->kind == LUAR_TERM_ALL || term->kind == LUAR_TERM_ANY) {
            term->kind = term_dual(term->kind);
            term++;
            continue;
        }
        if (term->kind == LUAR_TERM_QUADRIC)
            term->quadric = luar_quadric_scaled(&term->quadric, -1);
        else
            term->inverted = !term->inverted;
        term += term->size;
    }
}

luar_cover luar_region_invert(luar_region *region, size_t start, luar_cover cover) {
    if (cover != LUAR_PARTLY) return cover_of(cover == LUAR_NOWHERE);
    luar_term_invert(region->terms.items + start);
    return cover;
}

static double largest_finite(luar_vec3 v) {
    double largest = 0;
    for (int i = 0; i < 3; i++)
        if (isfinite(v.axis[i]) && fabs(v.axis[i]) > largest) largest = fabs(v.axis[i]);
    return largest;
}

double luar_box_size(luar_box box) {
    double size = largest_finite(vec3_sub(box.max, box.min));
    bool is_flat = size <= 1e-6 * largest_finite(box.max) && !box_is_finite(box);
    return size == 0 || is_flat ? 1 : size;
}

double luar_box_tolerance(luar_box box) {
    return 1e-10 * luar_box_size(box) + 1e-14 * (largest_finite(box.min) + largest_finite(box.max));
}

double luar_box_area(luar_box box) {
    luar_vec3 size = vec3_sub(box.max, box.min);
    return size.x * size.y + size.y * size.z + size.z * size.x;
}
