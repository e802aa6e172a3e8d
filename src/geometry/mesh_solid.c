/* A mesh as a solid: whether it is closed, and what is inside it. */
#include "geometry/mesh.h"

#include <string.h>

/* The finaliser of SplitMix64. */
static uint64_t mix(uint64_t x) {
    x = (x ^ x >> 30) * 0xBF58476D1CE4E5B9U;
    x = (x ^ x >> 27) * 0x94D049BB133111EBU;
    return x ^ x >> 31;
}

static uint64_t hash_position(luar_vec3 p) {
    uint64_t hash = 1;
    for (int axis = 0; axis < 3; axis++) {
        double coordinate = p.axis[axis] + 0.0; /* -0 becomes 0 */
        uint64_t bits = 0;
        memcpy(&bits, &coordinate, sizeof bits);
        hash = mix(hash ^ bits);
    }
    return hash;
}

/* In a closed mesh every edge is run as often one way as the other. So hashes that change sign with the
 * direction sum to zero, which needs neither welding nor a table of edges. */
static int find_facing(const luar_mesh *mesh) {
    luar_vec3 center = box_center(mesh->bounds);
    uint64_t unmatched = 0;
    double volume = 0, rounding = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        luar_vec3 p[3];
        uint64_t hashes[3];
        for (int corner = 0; corner < 3; corner++) {
            hashes[corner] = hash_position(mesh->positions[mesh->triangles[i][corner]]);
            p[corner] = vec3_sub(mesh->positions[mesh->triangles[i][corner]], center);
        }
        for (int from = 2, to = 0; to < 3; from = to++)
            unmatched += mix(3 * hashes[from] + hashes[to]) - mix(3 * hashes[to] + hashes[from]);
        double cone = vec3_dot(p[0], vec3_cross(p[1], p[2]));
        volume += cone;
        rounding += 1e-12 * fabs(cone);
    }
    if (unmatched != 0 || fabs(volume) <= rounding) return 0; /* a sheet with two sides holds nothing */
    return volume > 0 ? 1 : -1;
}

bool luar_mesh_facing(luar_mesh *mesh, int *facing, luar_error *error) {
    (void)error;
    if (!mesh->facing_known) mesh->facing = find_facing(mesh);
    mesh->facing_known = true;
    *facing = mesh->facing;
    return true;
}

/* Counts the crossings of a ray along +x, by their direction. */
typedef struct crossings {
    const luar_mesh *mesh;
    luar_vec3 from;
    int winding;
} crossings;

/* The side of an edge on which the ray passes. One that meets the edge counts as slightly moved, so that
 * exactly one of the triangles there has it. */
static int side_of_edge(luar_vec3 a, luar_vec3 b, double area) {
    double side = area != 0 ? area : a.z != b.z ? a.z - b.z : b.y - a.y;
    return (side > 0) - (side < 0);
}

static bool count_crossing(void *context, uint32_t triangle) {
    crossings *ray = context;
    luar_vec3 p[3];
    for (int corner = 0; corner < 3; corner++)
        p[corner] = vec3_sub(ray->mesh->positions[ray->mesh->triangles[triangle][corner]], ray->from);
    int sides = 0;
    double ahead = 0;
    for (int corner = 0; corner < 3; corner++) {
        luar_vec3 a = p[(corner + 1) % 3], b = p[(corner + 2) % 3];
        double area = a.y * b.z - a.z * b.y;
        sides += side_of_edge(a, b, area);
        ahead += area * p[corner].x;
    }
    if (ahead * sides > 0) ray->winding += sides / 3;
    return true;
}

bool luar_mesh_contains(const luar_mesh *mesh, luar_vec3 p) {
    luar_vec3 start = vec3_sub(p, box_center(mesh->bounds));
    crossings ray = {mesh, p, 0};
    luar_bvh_query(&mesh->bvh, (luar_box){start, vec3(INFINITY, start.y, start.z)}, count_crossing, &ray);
    return ray.winding != 0;
}
