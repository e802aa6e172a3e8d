/* A mesh as a solid: whether it is closed, and what is inside it. */
#include "geometry/mesh/mesh.h"

#include <string.h>

/* A hash: the two halves of a 128-bit product, combined. */
static inline uint64_t mix(uint64_t a, uint64_t b) {
    __uint128_t product = (__uint128_t)(a ^ 0xBF58476D1CE4E5B9U) * (b ^ 0x94D049BB133111EBU);
    return (uint64_t)product ^ (uint64_t)(product >> 64);
}

static inline uint64_t bits_of(double number) {
    uint64_t bits = 0;
    number += 0.0; /* -0 becomes 0 */
    memcpy(&bits, &number, sizeof bits);
    return bits;
}

static inline uint64_t hash_position(const luar_vec3 *p) {
    return mix(mix(bits_of(p->x), bits_of(p->y)), bits_of(p->z));
}
static inline uint64_t hash_edge(uint64_t from, uint64_t to) { return mix(from, to) - mix(to, from); }

/* In a closed mesh every edge is traversed equally often in each direction. So edge hashes that change sign
 * with the direction sum to zero, which needs neither welding nor an edge table. */
static int find_facing(const luar_mesh *mesh) {
    luar_vec3 center = box_center(mesh->bounds);
    uint64_t unmatched = 0;
    double volume = 0, rounding = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->triangles[i];
        const luar_vec3 *a = &mesh->positions[corners[0]], *b = &mesh->positions[corners[1]],
                        *c = &mesh->positions[corners[2]];
        uint64_t first = hash_position(a), second = hash_position(b), third = hash_position(c);
        unmatched += hash_edge(first, second) + hash_edge(second, third) + hash_edge(third, first);
        double cone = vec3_dot(vec3_sub(*a, center), vec3_cross(vec3_sub(*b, *a), vec3_sub(*c, *a)));
        volume += cone;
        rounding += 1e-12 * fabs(cone);
    }
    if (unmatched != 0 || fabs(volume) <= rounding) return 0; /* a two-sided sheet has no volume */
    return volume > 0 ? 1 : -1;
}

int luar_mesh_facing(luar_mesh *mesh) {
    if (!mesh->facing_known) mesh->facing = find_facing(mesh);
    mesh->facing_known = true;
    return mesh->facing;
}

void luar_mesh_declare_closed(luar_mesh *mesh) {
    mesh->facing = 1;
    mesh->facing_known = true;
}

/* The vector areas of a mesh's triangles add up to that of its holes. A sheet that is folded back on itself
 * has none either, so the volume must be real too. */
bool luar_mesh_overlook_holes(luar_mesh *mesh) {
    const double most_hole_share = 0.02, least_volume_share = 1e-3;
    if (luar_mesh_facing(mesh) != 0) return true;
    luar_vec3 center = box_center(mesh->bounds), holes = vec3_all(0);
    double area = 0, volume = 0;
    for (size_t i = 0; i < mesh->triangle_count; i++) {
        const uint32_t *corners = mesh->triangles[i];
        luar_vec3 a = mesh->positions[corners[0]];
        luar_vec3 normal =
            vec3_cross(vec3_sub(mesh->positions[corners[1]], a), vec3_sub(mesh->positions[corners[2]], a));
        holes = vec3_add(holes, normal);
        area += vec3_length(normal) / 2;
        volume += vec3_dot(vec3_sub(a, center), normal) / 6;
    }
    if (vec3_length(holes) / 2 < most_hole_share * area && volume > least_volume_share * area * sqrt(area))
        mesh->facing = 1;
    return mesh->overlooks_holes = mesh->facing != 0;
}

/* Counts the crossings of a ray along an axis, by their direction. */
typedef struct crossings {
    const luar_mesh *mesh;
    luar_vec3 from;
    int axis, winding;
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
    for (int corner = 0; corner < 3; corner++) {
        luar_vec3 offset = vec3_sub(ray->mesh->positions[ray->mesh->triangles[triangle][corner]], ray->from);
        /* Turned so that the ray runs along x. */
        p[corner] =
            vec3(offset.axis[ray->axis], offset.axis[(ray->axis + 1) % 3], offset.axis[(ray->axis + 2) % 3]);
    }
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
    /* The shortest way out passes the fewest triangles. */
    luar_vec3 size = vec3_sub(mesh->bounds.max, mesh->bounds.min);
    crossings ray = {mesh, p, size.x <= size.y && size.x <= size.z ? 0 : size.y <= size.z ? 1 : 2, 0};
    luar_box way = {start, start};
    way.max.axis[ray.axis] = INFINITY;
    luar_bvh_query(&mesh->bvh, way, count_crossing, &ray);
    return ray.winding != 0;
}

/* The point is measured from the centre of the bounds. */
static double triangle_distance(const void *context, uint32_t triangle, luar_vec3 p) {
    const luar_mesh *mesh = context;
    luar_vec3 corners[3];
    p = vec3_add(p, box_center(mesh->bounds));
    for (int i = 0; i < 3; i++) corners[i] = vec3_sub(mesh->positions[mesh->triangles[triangle][i]], p);
    luar_vec3 normal = vec3_cross(vec3_sub(corners[1], corners[0]), vec3_sub(corners[2], corners[0]));
    double least = INFINITY; /* to the edges that the point is beyond */
    for (int i = 0; i < 3; i++) {
        luar_vec3 edge = vec3_sub(corners[(i + 1) % 3], corners[i]);
        if (vec3_dot(vec3_cross(corners[i], edge), normal) > 0) continue;
        least = fmin(least, vec3_length(vec3_from_segment(vec3_scale(corners[i], -1), edge)));
    }
    return isinf(least) ? fabs(vec3_dot(corners[0], normal)) / vec3_length(normal) : least;
}

double luar_mesh_distance(const luar_mesh *mesh, luar_vec3 p) {
    double distance =
        luar_bvh_least_distance(&mesh->bvh, vec3_sub(p, box_center(mesh->bounds)), triangle_distance, mesh);
    return luar_mesh_contains(mesh, p) ? -distance : distance;
}
