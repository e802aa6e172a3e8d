#include "geometry/csg/partition.h"
#include "geometry/csg/prune.h"

enum { SHORT_REGION = 32, MOST_CUTS = 30 };

static const double MARGIN = 0.01;   /* of a cell's size */
static const double MOST_GROWTH = 6; /* in terms, since those that a cut passes through go to both sides */

typedef struct cell {
    luar_box box;
    double growth;
    int cuts;
} cell;

typedef struct halves {
    luar_quadric plane; /* the first half is behind it */
    luar_box boxes[2];
    luar_region regions[2];
    luar_cover covers[2];
} halves;

/* Returns how many terms they have together. */
static size_t halve(halves *h, const luar_term *region, luar_box box, int axis) {
    luar_vec3 middle = box_center(box);
    h->plane = luar_quadric_plane(middle, vec3(axis == 0, axis == 1, axis == 2));
    h->boxes[0] = h->boxes[1] = box;
    h->boxes[0].max.axis[axis] = h->boxes[1].min.axis[axis] = middle.axis[axis];
    for (int i = 0; i < 2; i++) {
        luar_vec3 size = vec3_sub(h->boxes[i].max, h->boxes[i].min);
        luar_box around = box_around(box_center(h->boxes[i]), vec3_scale(size, 0.5 + MARGIN));
        h->regions[i].terms.count = 0;
        h->covers[i] = luar_write_pruned(&h->regions[i], region, around, around, luar_box_tolerance(around));
    }
    return h->regions[0].terms.count + h->regions[1].terms.count;
}

/* Tries the longest axis first. False when no cut is worth making. */
static bool find_cut(halves *h, const luar_term *region, cell *c) {
    luar_vec3 size = vec3_sub(c->box.max, c->box.min);
    for (int tries = 0; tries < 3; tries++) {
        int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
        size.axis[axis] = -1;
        double growth = (double)halve(h, region, c->box, axis) / region->size;
        if (growth > 1.6 || c->growth * growth > MOST_GROWTH) continue;
        c->growth *= growth;
        return true;
    }
    return false;
}

static luar_cover write_cell(luar_region *out, const luar_term *region, cell c);

static luar_cover write_halves(luar_region *out, const halves *h, cell whole) {
    luar_operator either = luar_operator_open(out, LUAR_TERM_ANY);
    for (int i = 0; i < 2; i++) {
        luar_operator side = luar_operator_open(out, LUAR_TERM_ALL);
        luar_operator_add(&side, luar_region_write_quadric(out, luar_quadric_scaled(&h->plane, i ? -1 : 1)));
        cell half = {h->boxes[i], whole.growth, whole.cuts + 1};
        luar_operator_add(&side, h->covers[i] == LUAR_PARTLY
                                     ? write_cell(out, h->regions[i].terms.items, half)
                                     : h->covers[i]);
        luar_operator_add(&either, luar_operator_close(&side));
    }
    return luar_operator_close(&either);
}

static luar_cover write_cell(luar_region *out, const luar_term *region, cell c) {
    halves h = {0};
    bool is_cut = region->size > SHORT_REGION && c.cuts < MOST_CUTS && find_cut(&h, region, &c);
    luar_cover cover = is_cut ? write_halves(out, &h, c) : luar_region_write(out, region);
    for (int i = 0; i < 2; i++) {
        out->out_of_memory |= h.regions[i].out_of_memory;
        luar_free(h.regions[i].terms.items);
    }
    return cover;
}

luar_cover luar_write_partitioned(luar_region *out, const luar_term *region, luar_box box) {
    if (!box_is_finite(box)) return luar_region_write(out, region);
    return write_cell(out, region, (cell){box_grown(box, MARGIN * luar_box_size(box)), .growth = 1});
}
