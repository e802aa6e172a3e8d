#include "render/photons/view.h"

#include "scene/layout.h"

#include <stdlib.h>
#include <string.h>

enum {
    LEVELS = 8,
    MEDIAN_LEVEL = 2,
    CELLS_ACROSS_PICTURE = 16,
    MOST_CELLS_ACROSS_RADIUS = 32, /* so that photons find the cells of a very narrow view */
    TABLE_BITS = 14,
    TABLE_SIZE = 1 << TABLE_BITS,
};
_Static_assert(TABLE_SIZE >= 2 * LUAR_MOST_VIEW_POINTS, "probing needs empty cells");

#define RADIUS_OVER_MEDIAN 3.5 /* the corners of a square are at half of this from its centre */
#define DARKEST_BLOCK 0.05     /* times the mean: noise in anything darker is hard to see */
/* A photon out of view shows only after a bounce, which blurs away most of its noise. */
#define INDIRECT_SENSITIVITY (1.0 / 32)

typedef struct luar_view_cell {
    uint64_t key; /* 0 while it is empty */
    luar_visibility visibility;
} cell;

static int compare_floats(const void *a, const void *b) {
    float x = *(const float *)a, y = *(const float *)b;
    return (x > y) - (x < y);
}

static double median_of(float *values, size_t count) {
    qsort(values, count, sizeof *values, compare_floats);
    return values[count / 2];
}

/* Of one float field of the points. An even sample of them is enough. */
static double median_field(const luar_photon_view *view, size_t offset, size_t step, float *scratch) {
    size_t count = 0;
    for (size_t i = 0; i < view->points.count; i += step)
        memcpy(&scratch[count++], (const char *)&view->points.items[i] + offset, sizeof(float));
    return median_of(scratch, count);
}

static void locate_points(luar_photon_view *view) {
    enum { MOST_SORTED = 512 };
    float scratch[MOST_SORTED];
    size_t step = (view->points.count / MOST_SORTED + 1) | 1, count = 0;
    for (size_t axis = 0; axis < 3; axis++)
        view->center.axis[axis] =
            median_field(view, offsetof(luar_view_point, position) + axis * sizeof(float), step, scratch);
    view->footprint = median_field(view, offsetof(luar_view_point, footprint), step, scratch);
    double distance = median_field(view, offsetof(luar_view_point, distance), step, scratch);
    for (size_t i = 0; i < view->points.count; i += step)
        scratch[count++] =
            (float)vec3_length(vec3_sub(vec3_of(view->points.items[i].position), view->center));
    /* A narrow view is often lit through something well outside it. */
    view->radius = fmax(RADIUS_OVER_MEDIAN * median_of(scratch, count), distance / 2);
}

void luar_photon_view_locate(luar_photon_view *view, const luar_world *world) {
    luar_box bounds = view->points.count > 0 ? box_empty() : luar_world_finite_bounds(world);
    if (view->points.count > 0) locate_points(view);
    if (!box_is_empty(bounds)) { /* something too small for the rays to find may still be in view */
        view->center = vec3_sub(box_center(bounds), world->origin);
        view->radius = vec3_length(vec3_sub(bounds.max, bounds.min));
    }
    if (!(view->radius > 0)) view->radius = 1;
    if (!(view->footprint > 0)) view->footprint = view->radius / 1024;
}

/* The cell that holds a place, or the empty one where it would go. */
static cell *find_cell(const luar_photon_view *view, luar_vec3 offset, int level, uint64_t *key) {
    double scale = 1 / (view->smallest_cell * (1 << level));
    *key = (uint64_t)level;
    for (int axis = 0; axis < 3; axis++) {
        double place = offset.axis[axis] * scale + (0x1p19 + 0.75);
        *key = *key << 20 | (place > 0 && place < 0x1p20 ? (uint64_t)place : 0);
    }
    *key |= 1ULL << 63;
    size_t at = *key * 0x9E3779B97F4A7C15U >> (64 - TABLE_BITS);
    while (view->cells[at].key != 0 && view->cells[at].key != *key) at = (at + 1) % TABLE_SIZE;
    return &view->cells[at];
}

static void add_point(luar_photon_view *view, const luar_view_point *point, double brightness) {
    int level =
        (int)fmin(fmax(round(log2(point->footprint / view->footprint)) + MEDIAN_LEVEL, 0), LEVELS - 1);
    double size = view->smallest_cell * (1 << level), contrast = point->response / brightness;
    double sensitivity = contrast * contrast / LUAR_VIEW_RAYS;
    uint64_t key;
    cell *c = find_cell(view, vec3_sub(vec3_of(point->position), view->center), level, &key);
    c->key = key;
    c->visibility.share += 1 / (LUAR_VIEW_RAYS * size * size);
    c->visibility.sensitivity += sensitivity / (size * size);
    c->visibility.footprint = point->footprint;
    view->sensitivity += sensitivity;
    view->levels |= 1U << level;
}

bool luar_photon_view_index(luar_photon_view *view, const luar_render_job *job) {
    luar_free(view->cells);
    view->cells = luar_allocate_zeroed(TABLE_SIZE, sizeof *view->cells);
    if (!view->cells) return false;
    double picture = view->footprint * sqrt((double)job->width * job->height);
    view->smallest_cell =
        fmax(picture / CELLS_ACROSS_PICTURE, view->radius / MOST_CELLS_ACROSS_RADIUS) / (1 << MEDIAN_LEVEL);
    view->sensitivity = 0;
    double darkest = 1e-30;
    for (int i = 0; i < LUAR_VIEW_BLOCKS; i++)
        darkest += DARKEST_BLOCK / LUAR_VIEW_BLOCKS * view->brightness[i];
    for (const luar_view_point *p = view->points.items; p < view->points.items + view->points.count; p++)
        add_point(view, p, fmax(view->brightness[p->block], darkest));
    return true;
}

luar_visibility luar_photon_view_at(const luar_photon_view *view, luar_vec3 offset) {
    double sphere = 4 * LUAR_PI * fmax(vec3_dot(offset, offset), view->radius * view->radius / 4);
    luar_visibility sum = {.sensitivity = INDIRECT_SENSITIVITY * view->sensitivity / sphere};
    for (int level = LEVELS - 1; level >= 0; level--) {
        uint64_t key;
        const cell *c = view->levels >> level & 1 ? find_cell(view, offset, level, &key) : NULL;
        if (!c || c->key == 0) continue;
        sum.share += c->visibility.share;
        sum.sensitivity += c->visibility.sensitivity;
        sum.footprint = c->visibility.footprint;
    }
    return sum;
}

void luar_photon_view_free(luar_photon_view *view) {
    luar_free(view->points.items);
    luar_free(view->cells);
}
