#include "meshing/half_edges.h"

#include <string.h>

bool luar_link_half_edges(luar_half_edges *edges) {
    const luar_draft *mesh = edges->mesh;
    uint32_t count = 3 * (uint32_t)mesh->triangles.count;
    edges->twins = luar_allocate(count, sizeof *edges->twins);
    edges->leaving = luar_allocate(mesh->vertices.count, sizeof *edges->leaving);
    uint32_t *others = luar_allocate(count, sizeof *others); /* lists of those that leave each vertex */
    bool ok = edges->twins && edges->leaving && others;
    if (ok) memset(edges->leaving, 0xFF, mesh->vertices.count * sizeof *edges->leaving);
    for (uint32_t edge = 0; ok && edge < count; edge++) {
        others[edge] = edges->leaving[edge_from(edges, edge)];
        edges->leaving[edge_from(edges, edge)] = edge;
    }
    for (uint32_t edge = 0; ok && edge < count; edge++) {
        uint32_t twin = edges->leaving[edge_to(edges, edge)];
        while (edge_to(edges, twin) != edge_from(edges, edge)) twin = others[twin];
        edges->twins[edge] = twin;
    }
    luar_free(others);
    return ok;
}

void luar_free_half_edges(luar_half_edges *edges) {
    luar_free(edges->twins);
    luar_free(edges->leaving);
}

void luar_collapse_edge(luar_half_edges *edges, uint32_t edge) {
    luar_draft_triangle *triangles = edges->mesh->triangles.items;
    uint32_t sides[2] = {edge, edges->twins[edge]}, kept = edge_from(edges, edge);
    edges->leaving[edge_to(edges, edge)] = LUAR_NO_EDGE;
    FOR_EACH_EDGE_AROUND (moved, edges, sides[1]) triangles[moved / 3].corners[moved % 3] = kept;
    for (int i = 0; i < 2; i++) {
        uint32_t inwards = edges->twins[edge_next(sides[i])],
                 outwards = edges->twins[edge_previous(sides[i])];
        edges->twins[inwards] = outwards;
        edges->twins[outwards] = inwards;
        edges->leaving[edge_from(edges, inwards)] = inwards;
        edges->leaving[kept] = outwards;
        triangles[sides[i] / 3].is_removed = true;
    }
}

void luar_flip_edge(luar_half_edges *edges, uint32_t edge) {
    uint32_t sides[2] = {edge, edges->twins[edge]}, quad[4], outer[4];
    for (int i = 0; i < 4; i++) {
        uint32_t border = i % 2 ? edge_previous(sides[i / 2]) : edge_next(sides[i / 2]);
        quad[i] = edge_from(edges, border);
        outer[i] = edges->twins[border];
    }
    for (int i = 0; i < 4; i++) {
        uint32_t border = i % 2 ? edge_previous(sides[i / 2]) : edge_next(sides[i / 2]);
        int from = (i + 3) % 4;
        edges->mesh->triangles.items[border / 3].corners[border % 3] = quad[from];
        edges->twins[edges->twins[border] = outer[from]] = border;
        edges->leaving[quad[from]] = border;
    }
    for (int i = 0; i < 2; i++)
        edges->mesh->triangles.items[sides[i] / 3].corners[sides[i] % 3] = quad[2 * i + 1];
}
