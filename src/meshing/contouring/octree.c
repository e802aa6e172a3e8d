#include "meshing/contouring/octree.h"

#include <string.h>

enum { MAX_ROOT_SIZE = 1 << 30 };

typedef LUAR_ARRAY(luar_line) line_list;

/* Finds the line along an axis through a point of the grid. A new one is listed, to be scanned. */
static bool find_line(luar_octree *tree, int axis, const int32_t point[3], line_list *unscanned,
                      uint32_t *number) {
    int32_t key[3] = {axis, point[(axis + 1) % 3], point[(axis + 2) % 3]};
    size_t known = tree->line_keys.ends.count;
    if (!luar_key_set_add(&tree->line_keys, key, sizeof key, number)) return false;
    if (*number < known) return true;
    luar_line line = {vec3_scale(vec3(point[0], point[1], point[2]), tree->unit),
                      vec3(axis == 0, axis == 1, axis == 2)};
    line.point.axis[axis] = 0;
    return LUAR_PUSH(*unscanned, line);
}

static bool scan_new_lines(luar_octree *tree, const line_list *unscanned, luar_error *error) {
    if (!LUAR_RESERVE(tree->lines, unscanned->count)) return luar_out_of_memory(error);
    tree->lines.count += unscanned->count;
    return luar_scan(tree->scanner, unscanned->items, unscanned->count,
                     tree->lines.items + tree->lines.count - unscanned->count, &tree->crossings, error);
}

bool luar_octree_begin(luar_octree *tree, size_t sample_count, luar_error *error) {
    luar_box box = luar_affine_box(&tree->scanner->from_shape, tree->scanner->job->bounds);
    double width = 2.1 * fmax(vec3_magnitude(box.min), vec3_magnitude(box.max)) / tree->unit;
    if (!(width < MAX_ROOT_SIZE)) return luar_fail(error, "the shape is too small a part of its bounds");
    int32_t half = 1;
    while (2 * half < width) half *= 2;
    luar_cell root = {{-half, -half, -half}, 2 * half, .sample_count = (uint32_t)sample_count};
    /* Its twelve edges miss the solid, so they share one empty line, which has a key that no other has. */
    uint32_t number = 0;
    return (luar_key_set_add(&tree->line_keys, "", 1, &number) &&
            LUAR_PUSH(tree->lines, (luar_crossing_run){0}) && LUAR_PUSH(tree->cells, root)) ||
           luar_out_of_memory(error);
}

void luar_octree_end(luar_octree *tree) {
    luar_free(tree->cells.items);
    luar_key_set_free(&tree->line_keys);
    luar_free(tree->lines.items);
    luar_free(tree->crossings.items);
}

uint32_t luar_octree_neighbour(const luar_octree *tree, uint32_t cell, int axis, int side) {
    if (cell == LUAR_NO_CELL) return LUAR_NO_CELL;
    const luar_cell *cells = tree->cells.items;
    uint32_t parent = cells[cell].parent, mirrored = (cell - cells[parent].children) ^ 1U << axis;
    if ((int)(mirrored >> axis & 1) == side) return cells[parent].children + mirrored;
    uint32_t beyond = luar_octree_neighbour(tree, parent, axis, side);
    return beyond == LUAR_NO_CELL || !cells[beyond].children ? beyond : cells[beyond].children + mirrored;
}

/* Shares samples out among 2, 4 or 8 children, on the axes from `axis` down. */
static void share_samples(luar_octree *tree, luar_cell *children, int axis, uint32_t first, uint32_t end) {
    if (axis < 0) {
        children->first_sample = first;
        children->sample_count = end - first;
        return;
    }
    luar_cell *upper = children + (1 << axis);
    double middle = upper->corner[axis] * tree->unit;
    uint32_t border = first;
    for (uint32_t i = first; i < end; i++) {
        if (tree->samples[i].position.axis[axis] >= middle) continue;
        luar_crossing lower = tree->samples[i];
        tree->samples[i] = tree->samples[border];
        tree->samples[border++] = lower;
    }
    share_samples(tree, children, axis - 1, first, border);
    share_samples(tree, upper, axis - 1, border, end);
}

static bool add_children(luar_octree *tree, uint32_t number, line_list *unscanned) {
    if (!LUAR_RESERVE(tree->cells, 8)) return false;
    luar_cell *parent = &tree->cells.items[number], *children = tree->cells.items + tree->cells.count;
    int32_t half = parent->size / 2;
    uint32_t lines[3][3][3];
    for (int axis = 0; axis < 3; axis++)
        for (int place = 0; place < 9; place++) {
            int i = place % 3, j = place / 3;
            int32_t point[3] = {0};
            point[(axis + 1) % 3] = parent->corner[(axis + 1) % 3] + i * half;
            point[(axis + 2) % 3] = parent->corner[(axis + 2) % 3] + j * half;
            if (i != 1 && j != 1)
                lines[axis][j][i] = parent->lines[axis][i / 2 + j];
            else if (!find_line(tree, axis, point, unscanned, &lines[axis][j][i]))
                return false;
        }
    for (int place = 0; place < 8; place++) {
        children[place] = (luar_cell){.size = half, .parent = number};
        for (int axis = 0; axis < 3; axis++) {
            int i = place >> (axis + 1) % 3 & 1, j = place >> (axis + 2) % 3 & 1;
            children[place].corner[axis] = parent->corner[axis] + (place >> axis & 1) * half;
            for (int edge = 0; edge < 4; edge++)
                children[place].lines[axis][edge] = lines[axis][j + edge / 2][i + edge % 2];
        }
    }
    share_samples(tree, children, 2, parent->first_sample, parent->first_sample + parent->sample_count);
    parent->children = (uint32_t)tree->cells.count;
    tree->cells.count += 8;
    return true;
}

/* How far from p, up to `reach` along an axis, points are still inside or still outside. */
static double extent_from(const luar_octree *tree, luar_vec3 p, int axis, double reach, bool inside) {
    double near = copysign(tree->unit / 64, reach), far = reach;
    while (fabs(far - near) > tree->unit / 64) {
        luar_vec3 middle = p;
        middle.axis[axis] += (near + far) / 2;
        *(luar_scanner_contains(tree->scanner, middle) == inside ? &near : &far) = (near + far) / 2;
    }
    return near;
}

/* Changes whether a line is inside at p, and at no other corner. None is within `reach`, since p is new. The
 * nearest crossing moves past p, or else the line gets the two that its ray missed. */
static bool flip_at(luar_octree *tree, luar_crossing_run *line, int axis, luar_vec3 p, double reach) {
    double at = p.axis[axis], gap = tree->unit / 64;
    uint32_t before = crossings_before(tree, *line, axis, at);
    luar_crossing *next = tree->crossings.items + line->first + before;
    double behind = before > 0 ? at - next[-1].position.axis[axis] : INFINITY;
    double ahead = before < line->count ? next->position.axis[axis] - at : INFINITY;
    if (behind < reach && behind <= ahead) next[-1].position.axis[axis] = at + fmin(gap, ahead);
    if (ahead < reach && ahead < behind) next->position.axis[axis] = at - fmin(gap, behind);
    if (fmin(behind, ahead) < reach) return true;

    if (!LUAR_RESERVE(tree->crossings, line->count + 2)) return false;
    luar_crossing *old = tree->crossings.items + line->first;
    luar_crossing *moved = tree->crossings.items + tree->crossings.count;
    memcpy(moved, old, before * sizeof *old);
    memcpy(moved + before + 2, old + before, (line->count - before) * sizeof *old);
    for (uint32_t i = 0; i < 2; i++) {
        luar_crossing *added = &moved[before + i];
        *added = (luar_crossing){.position = p, .thickness = INFINITY};
        added->position.axis[axis] += extent_from(tree, p, axis, i ? reach : -reach, before % 2 == 0);
        added->normal.axis[axis] = (before + i) % 2 ? 1 : -1;
    }
    *line = (luar_crossing_run){(uint32_t)tree->crossings.count, line->count + 2};
    tree->crossings.count += line->count;
    return true;
}

/* Lines may disagree about a corner that is within rounding of the surface, or in an edge that a ray has
 * stepped over. */
static bool reconcile_corners(luar_octree *tree, const luar_cell *parent) {
    for (int corner = 0; corner < 27; corner++) {
        int steps[3] = {corner % 3, corner / 3 % 3, corner / 9};
        if (steps[0] != 1 && steps[1] != 1 && steps[2] != 1) continue;
        const luar_cell *child =
            &tree->cells
                 .items[parent->children + (uint32_t)(steps[0] / 2 + steps[1] / 2 * 2 + steps[2] / 2 * 4)];
        luar_vec3 p;
        luar_crossing_run *lines[3];
        uint32_t inside[3], votes = 0;
        for (int k = 0; k < 3; k++) {
            p.axis[k] = (parent->corner[k] + steps[k] * child->size) * tree->unit;
            lines[k] =
                &tree->lines.items[child->lines[k][(steps[(k + 1) % 3] > 0) + 2 * (steps[(k + 2) % 3] > 0)]];
            votes += inside[k] = crossings_before(tree, *lines[k], k, p.axis[k]) % 2;
        }
        if (votes % 3 == 0) continue;
        bool is_inside = luar_scanner_contains(tree->scanner, p);
        for (int k = 0; k < 3; k++)
            if (inside[k] != is_inside && !flip_at(tree, lines[k], k, p, 0.99 * child->size * tree->unit))
                return false;
    }
    return true;
}

bool luar_octree_split(luar_octree *tree, const uint32_t *leaves, size_t count, luar_error *error) {
    line_list unscanned = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = add_children(tree, leaves[i], &unscanned) || luar_out_of_memory(error);
    ok = ok && scan_new_lines(tree, &unscanned, error);
    for (size_t i = 0; ok && i < count; i++)
        ok = reconcile_corners(tree, &tree->cells.items[leaves[i]]) || luar_out_of_memory(error);
    luar_free(unscanned.items);
    return ok;
}
