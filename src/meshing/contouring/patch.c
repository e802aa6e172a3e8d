#include "meshing/contouring/patch.h"

#include "meshing/plane_sum.h"
#include "meshing/triangle.h"

enum { MAX_ARCS = 64 }; /* in a cell that could be split */

/* One loop of arcs, whose points are the last of `out`. */
typedef struct loop {
    const luar_octree *tree;
    const luar_contour_limits *limits;
    luar_box box;
    luar_patches *out;
    uint32_t first, count, sharp_count;
} loop;

static luar_patch_point *point_at(const loop *l, uint32_t place) {
    return &l->out->points.items[l->first + (place < l->count ? place : place - l->count)];
}

/* Tangent planes also meet beyond an edge that is rounded or cut off. This checks that the surface comes as
 * far as p from `base`. It looks no further, where another part may touch. */
static bool surface_reaches(const loop *l, luar_vec3 p, luar_vec3 base, luar_vec3 outwards) {
    bool is_convex = vec3_dot(vec3_sub(p, base), outwards) > 0;
    luar_vec3 short_of_it = vec3_along(p, vec3_unit(outwards), (is_convex ? -1.4 : 1.4) * l->limits->error);
    return vec3_is_finite(short_of_it) && luar_scanner_contains(l->tree->scanner, short_of_it) == is_convex;
}

static bool is_flat_at(const loop *l, const luar_crossing *at) {
    for (uint32_t i = 0; i < l->count; i++) {
        const luar_crossing *other = point_at(l, i)->crossing;
        if (other && other != at && vec3_dot(other->normal, at->normal) > 1 - 1e-12) return true;
    }
    return false;
}

/* Adds the triangle from a point to the side of the loop that starts at `place`, and gives whether it faces
 * the right way. At least one end of a side is a crossing. */
static bool add_triangle(const loop *l, const luar_patch_point *apex, uint32_t place) {
    const luar_patch_point *corners[3] = {point_at(l, place), point_at(l, place + 1), apex};
    const luar_crossing *source = corners[0]->crossing ? corners[0]->crossing : corners[1]->crossing;
    luar_draft_triangle *made = &l->out->triangles.items[l->out->triangles.count++];
    *made = (luar_draft_triangle){.appearance = source->appearance, .is_flat = is_flat_at(l, source)};
    luar_vec3 normal = vec3_scale(source->normal, 0.01); /* in case the others cancel */
    for (int i = 0; i < 3; i++) {
        made->corners[i] = (uint32_t)(corners[i] - l->out->points.items);
        if (corners[i]->crossing) normal = vec3_add(normal, corners[i]->crossing->normal);
    }
    normal = vec3_unit(normal);
    for (int k = 0; k < 3; k++) made->normal[k] = (float)normal.axis[k];
    luar_placed_triangle placed = triangle_placed(corners[0]->position, corners[1]->position, apex->position);
    return vec3_dot(placed.normal, normal) >= LUAR_FACING_COSINE || placed.height < 0.1 * l->limits->error;
}

/* These two leave their triangles only if they fit. */

/* No diagonal may lie in a face of the cell, since the neighbour there could have it too. */
static bool fan_from_crossing(const loop *l, uint32_t place) {
    const luar_patch_point *apex = point_at(l, place);
    if (!apex->crossing) return false;
    for (uint32_t i = 2; i + 1 < l->count; i++) {
        const luar_patch_point *other = point_at(l, place + i);
        if (other->faces & apex->faces || !other->crossing ||
            chord_error(apex->crossing, other->crossing) > l->limits->error * other->share)
            return false;
    }
    size_t before = l->out->triangles.count;
    bool fits = true;
    for (uint32_t i = 1; fits && i + 1 < l->count; i++) fits = add_triangle(l, apex, (place + i) % l->count);
    if (!fits) l->out->triangles.count = before;
    return fits;
}

/* With `must_fit` false, it always fits. */
static bool fan_from_center(const loop *l, luar_vec3 center, bool must_fit) {
    luar_patch_point *apex = &l->out->points.items[l->first + l->count];
    *apex = (luar_patch_point){.position = box_nearest(l->box, center), .share = 1, .key = LUAR_NO_KEY};
    size_t before = l->out->triangles.count;
    bool fits = true;
    for (uint32_t i = 0; i < l->count && (fits || !must_fit); i++) {
        const luar_patch_point *p = point_at(l, i);
        fits &= add_triangle(l, apex, i);
        /* A parabola strays from its chord by a quarter of what it does from its tangent. */
        fits &= !p->crossing || fabs(vec3_dot(p->crossing->normal, vec3_sub(apex->position, p->position))) <=
                                    3 * l->limits->error * p->share;
        if (p->share < apex->share) apex->share = p->share;
    }
    fits |= !must_fit;
    if (fits) l->out->points.count++;
    if (!fits) l->out->triangles.count = before;
    return fits;
}

/* Tries the apexes in order: a crossing, the middle of a smooth patch or of an edge, and a corner. */
static bool add_fan(const loop *l, bool must_fit) {
    for (uint32_t place = 0; l->sharp_count == 0 && place < l->count; place++)
        if (fan_from_crossing(l, place)) return true;
    luar_vec3 middle = vec3_all(0), normal = vec3_all(0);
    for (uint32_t i = 0; i < l->count; i++)
        if (l->sharp_count == 0 || point_at(l, i)->is_sharp)
            middle = vec3_along(middle, point_at(l, i)->position,
                                1.0 / (l->sharp_count ? l->sharp_count : l->count));
    if (l->sharp_count == 2 && fan_from_center(l, middle, true)) return true;
    luar_plane_sum planes = {0};
    for (uint32_t i = 0; i < l->count; i++) {
        const luar_crossing *at = point_at(l, i)->crossing;
        if (!at) continue;
        planes = plane_sum_add(planes, plane_sum_of(vec3_sub(at->position, middle), at->normal, 1));
        normal = vec3_add(normal, at->normal);
    }
    if (l->sharp_count == 0) {
        /* A smooth surface lies halfway between its chords and its tangents. */
        luar_vec3 unit = vec3_unit(normal);
        double rise = -vec3_dot(planes.b, unit) / vec3_length(normal) / 2;
        if (isfinite(rise) && fan_from_center(l, vec3_along(middle, unit, rise), true)) return true;
    }
    luar_vec3 corner = box_nearest(l->box, vec3_add(middle, plane_sum_minimum(&planes, vec3_all(0), 1e-3)));
    planes.b = vec3_scale(normal, -1); /* each plane, moved out by 1 */
    luar_vec3 outwards = plane_sum_minimum(&planes, vec3_all(0), 1e-3);
    return (surface_reaches(l, corner, middle, outwards) && fan_from_center(l, corner, true)) ||
           (!must_fit && fan_from_center(l, middle, false));
}

/* Takes the arcs of one loop from the end of the list, and adds its points. There is room. */
static void take_loop(loop *l) {
    luar_arcs *arcs = &l->out->arcs;
    luar_patch_point *points = l->out->points.items + l->out->points.count;
    l->first = (uint32_t)l->out->points.count;
    l->count = l->sharp_count = 0;
    uint8_t last_face = 0;
    for (size_t next = arcs->count - 1; next < arcs->count;) {
        luar_arc arc = arcs->items[next];
        arcs->items[next] = arcs->items[--arcs->count];
        const luar_crossing *from = &l->tree->crossings.items[arc.from];
        double share = tolerance_share(from, l->limits->tolerance);
        uint8_t face = (uint8_t)(1 << arc.face);
        points[l->count++] = (luar_patch_point){from->position,   from, share, luar_vertex_key(arc.from, 0),
                                                face | last_face, false};
        if (arc.has_middle)
            points[l->count++] =
                (luar_patch_point){arc.middle, NULL, share, arc.middle_key, face, arc.is_sharp};
        l->sharp_count += arc.is_sharp;
        last_face = face;
        for (next = 0; next < arcs->count && arcs->items[next].from != arc.to;) next++;
    }
    points[0].faces |= last_face;
    l->out->points.count += l->count;
}

static luar_patch_result add_loops(loop *l, bool must_fit) {
    luar_patches *out = l->out;
    if (!LUAR_RESERVE(out->points, 3 * out->arcs.count) || !LUAR_RESERVE(out->triangles, 2 * out->arcs.count))
        return LUAR_PATCH_NO_MEMORY;
    while (out->arcs.count > 0) {
        take_loop(l);
        if (!add_fan(l, must_fit)) return LUAR_PATCH_TOO_COARSE;
    }
    return LUAR_PATCH_FITS;
}

/* Materials that meet at a sharp edge need no more. Where faces meet smoothly, their border is followed as
 * closely as the surface is. */
static bool arcs_fit(const loop *l, bool follows_colors) {
    const luar_arcs *arcs = &l->out->arcs;
    const luar_crossing *crossings = l->tree->crossings.items;
    if (arcs->count > MAX_ARCS) return false;
    for (size_t i = 0; i < arcs->count; i++) {
        const luar_arc *arc = &arcs->items[i];
        const luar_crossing *a = &crossings[arc->from], *b = &crossings[arc->to];
        bool is_border = a->face != b->face && a->appearance.material != b->appearance.material;
        if (arc->is_too_coarse || (!arc->is_sharp && (is_border || follows_colors) &&
                                   !appearances_match(&a->appearance, &b->appearance)))
            return false;
    }
    for (size_t i = 0; i < arcs->count; i++) {
        const luar_arc *arc = &arcs->items[i];
        const luar_crossing *a = &crossings[arc->from], *b = &crossings[arc->to];
        if (arc->is_sharp &&
            !surface_reaches(l, arc->middle, vec3_scale(vec3_add(a->position, b->position), 0.5),
                             vec3_add(a->normal, b->normal)))
            return false;
    }
    return true;
}

static bool passes_by(const loop *l, const luar_crossing *sample, bool follows_colors) {
    const luar_patch_point *points = l->out->points.items;
    for (size_t i = 0; i < l->out->triangles.count; i++) {
        const luar_draft_triangle *triangle = &l->out->triangles.items[i];
        if (vec3_dot(vec3_of(triangle->normal), sample->normal) < 0.5 ||
            (follows_colors && !appearances_match(&triangle->appearance, &sample->appearance)))
            continue;
        const uint32_t *corners = triangle->corners;
        luar_placed_triangle placed = triangle_placed(
            points[corners[0]].position, points[corners[1]].position, points[corners[2]].position);
        if (triangle_is_near(&placed, sample->position, 1.5 * l->limits->error)) return true;
    }
    return false;
}

luar_patch_result luar_test_patch(const luar_octree *tree, const luar_contour_limits *limits, uint32_t leaf,
                                  luar_patches *scratch) {
    const luar_cell *cell = &tree->cells.items[leaf];
    loop l = {.tree = tree, .limits = limits, .box = cell_box(tree, cell), .out = scratch};
    bool follows_colors = cell->size * tree->unit > limits->texel;
    scratch->points.count = scratch->triangles.count = 0;
    if (!luar_find_arcs(tree, limits, leaf, &scratch->arcs)) return LUAR_PATCH_NO_MEMORY;
    if (!arcs_fit(&l, follows_colors)) return LUAR_PATCH_TOO_COARSE;
    luar_patch_result result = add_loops(&l, true);
    for (uint32_t i = 0; result == LUAR_PATCH_FITS && i < cell->sample_count; i++)
        if (!passes_by(&l, &tree->samples[cell->first_sample + i], follows_colors))
            result = LUAR_PATCH_TOO_COARSE;
    return result;
}

bool luar_add_patch(const luar_octree *tree, const luar_contour_limits *limits, uint32_t leaf,
                    luar_patches *patches) {
    loop l = {
        .tree = tree, .limits = limits, .box = cell_box(tree, &tree->cells.items[leaf]), .out = patches};
    return luar_find_arcs(tree, limits, leaf, &patches->arcs) && add_loops(&l, false) == LUAR_PATCH_FITS;
}

void luar_patches_free(luar_patches *patches) {
    luar_free(patches->points.items);
    luar_free(patches->triangles.items);
    luar_free(patches->arcs.items);
}
