/* Chooses a radius for point sphere sets. */
#include "base/memory.h"
#include "geometry/sphere_set.h"

#include <stdlib.h>

enum { SAMPLES = 32 };

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median distance from a point to its nearest neighbour elsewhere, among a sample. */
static double typical_spacing(const luar_sphere_set *set) {
    double x[SAMPLES], y[SAMPLES], z[SAMPLES], nearest[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        luar_vec3 p = set->spheres[i * set->count / SAMPLES].center;
        x[i] = p.x, y[i] = p.y, z[i] = p.z, nearest[i] = INFINITY;
    }
    for (const luar_sphere_data *sphere = set->spheres; sphere < set->spheres + set->count; sphere++) {
        for (size_t i = 0; i < SAMPLES; i++) {
            luar_vec3 gap = vec3_sub(vec3(x[i], y[i], z[i]), sphere->center);
            double square = vec3_dot(gap, gap);
            square = square > 0 ? square : INFINITY;
            nearest[i] = square < nearest[i] ? square : nearest[i];
        }
    }
    qsort(nearest, SAMPLES, sizeof *nearest, ascending);
    return sqrt(nearest[SAMPLES / 2]);
}

void luar_sphere_set_fit_radius(luar_sphere_set *set, double share) {
    if (set->count == 0) return;
    luar_box box = box_empty();
    for (size_t i = 0; i < set->count; i++) box = box_with_point(box, set->spheres[i].center);
    /* Keep the spheres large enough to see, and small beside the whole set. */
    double span = vec3_length(vec3_sub(box.max, box.min));
    double radius = span > 0 ? fmin(fmax(share * typical_spacing(set), span / 1500), span / 40) : 1;
    for (size_t i = 0; i < set->count; i++) set->spheres[i].radius = radius;
}

bool luar_sphere_set_from_vertices(luar_sphere_set *set, luar_mesh *mesh, luar_error *error) {
    set->spheres = luar_allocate(mesh->vertex_count, sizeof *set->spheres);
    if (!set->spheres) return luar_out_of_memory(error);
    set->count = mesh->vertex_count;
    for (size_t i = 0; i < set->count; i++) set->spheres[i].center = mesh->positions[i];
    set->colors = mesh->colors;
    mesh->colors = NULL;
    luar_mesh_free(mesh);
    luar_sphere_set_fit_radius(set, 1); /* these are scans, which should look like a surface */
    return luar_sphere_set_finish(set, error);
}
