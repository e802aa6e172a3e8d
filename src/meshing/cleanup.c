#include "meshing/cleanup.h"

#include <stdlib.h>

/* Lists the triangles that are connected to the first, and marks them as seen. */
static size_t list_part(const luar_half_edges *edges, uint32_t first, uint32_t *part, bool *seen) {
    size_t count = 0;
    seen[part[count++] = first] = true;
    for (size_t i = 0; i < count; i++)
        for (uint32_t k = 0; k < 3; k++) {
            uint32_t beside = edges->twins[3 * part[i] + k] / 3;
            if (!seen[beside]) seen[part[count++] = beside] = true;
        }
    return count;
}

bool luar_remove_specks(luar_half_edges *edges, double min_size, double min_thickness) {
    luar_draft *mesh = edges->mesh;
    uint32_t *part = luar_allocate(mesh->triangles.count, sizeof *part);
    bool *seen = luar_allocate_zeroed(mesh->triangles.count, sizeof *seen), ok = part && seen;
    for (uint32_t first = 0; ok && first < mesh->triangles.count; first++) {
        if (seen[first] || mesh->triangles.items[first].is_removed) continue;
        size_t count = list_part(edges, first, part, seen);
        luar_vec3 origin = draft_corner(mesh, &mesh->triangles.items[first], 0);
        luar_box box = box_empty();
        double volume = 0, area = 0;
        for (size_t i = 0; i < count; i++) {
            const luar_draft_triangle *triangle = &mesh->triangles.items[part[i]];
            luar_vec3 normal = draft_area_vector(mesh, triangle);
            for (int k = 0; k < 3; k++) box = box_with_point(box, draft_corner(mesh, triangle, k));
            volume += vec3_dot(normal, vec3_sub(draft_corner(mesh, triangle, 0), origin)) / 6;
            area += vec3_length(normal) / 2;
        }
        if (vec3_magnitude(vec3_sub(box.max, box.min)) >= min_size &&
            2 * fabs(volume) >= min_thickness * area)
            continue;
        for (size_t i = 0; i < count; i++) {
            luar_draft_triangle *triangle = &mesh->triangles.items[part[i]];
            triangle->is_removed = true;
            for (int k = 0; k < 3; k++) edges->leaving[triangle->corners[k]] = LUAR_NO_EDGE;
        }
    }
    luar_free(part);
    luar_free(seen);
    return ok;
}

typedef struct ranked_vertex {
    double x;
    uint32_t vertex;
} ranked_vertex;

static int compare_ranks(const void *first, const void *second) {
    const ranked_vertex *a = first, *b = second;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->vertex > b->vertex) - (a->vertex < b->vertex);
}

static bool is_crowded(const luar_draft *mesh, const ranked_vertex *ranks, size_t count, size_t place,
                       double gap) {
    luar_vec3 p = mesh->vertices.items[ranks[place].vertex].position;
    for (size_t i = place + 1; i < count && ranks[i].x < ranks[place].x + gap; i++)
        if (vec3_length(vec3_sub(mesh->vertices.items[ranks[i].vertex].position, p)) < gap) return true;
    return false;
}

/* The direction is not quite that of the normal, so that vertices with the same normal part too. */
static void move_inwards(luar_half_edges *edges, uint32_t vertex, double distance) {
    luar_vec3 normal = vec3(0.03, 0.02 * (vertex % 5), 0.02 * (vertex % 7));
    FOR_EACH_EDGE_AROUND (edge, edges, edges->leaving[vertex])
        normal = vec3_add(normal, vec3_of(edges->mesh->triangles.items[edge / 3].normal));
    luar_vec3 *p = &edges->mesh->vertices.items[vertex].position;
    *p = vec3_along(*p, vec3_unit(normal), -distance);
}

/* A sweep along x, which is askew to the faces of most models. */
bool luar_separate_vertices(luar_half_edges *edges, double gap) {
    luar_draft *mesh = edges->mesh;
    ranked_vertex *ranks = luar_allocate(mesh->vertices.count, sizeof *ranks);
    if (!ranks) return false;
    for (bool has_moved = true; has_moved;) {
        size_t count = 0;
        for (uint32_t i = 0; i < mesh->vertices.count; i++)
            if (edges->leaving[i] != LUAR_NO_EDGE)
                ranks[count++] = (ranked_vertex){mesh->vertices.items[i].position.x, i};
        qsort(ranks, count, sizeof *ranks, compare_ranks);
        has_moved = false;
        for (size_t i = 0; i < count; i++) {
            if (!is_crowded(mesh, ranks, count, i, gap)) continue;
            move_inwards(edges, ranks[i].vertex, 2 * gap);
            has_moved = true;
        }
    }
    luar_free(ranks);
    return true;
}
