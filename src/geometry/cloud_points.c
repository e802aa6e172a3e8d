/* Makes spheres of bare points. */
#include "base/memory.h"
#include "geometry/cloud.h"

#include <stdlib.h>

enum { SAMPLES = 32 };

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median distance from a point to its nearest neighbour elsewhere, among a sample. */
static double typical_spacing(const luar_cloud *cloud) {
    double x[SAMPLES], y[SAMPLES], z[SAMPLES], nearest[SAMPLES];
    for (size_t i = 0; i < SAMPLES; i++) {
        luar_vec3 p = cloud->balls[i * cloud->count / SAMPLES].center;
        x[i] = p.x, y[i] = p.y, z[i] = p.z, nearest[i] = INFINITY;
    }
    for (const luar_ball *ball = cloud->balls; ball < cloud->balls + cloud->count; ball++) {
        for (size_t i = 0; i < SAMPLES; i++) {
            luar_vec3 gap = vec3_sub(vec3(x[i], y[i], z[i]), ball->center);
            double square = vec3_dot(gap, gap);
            square = square > 0 ? square : INFINITY;
            nearest[i] = square < nearest[i] ? square : nearest[i];
        }
    }
    qsort(nearest, SAMPLES, sizeof *nearest, ascending);
    return sqrt(nearest[SAMPLES / 2]);
}

void luar_cloud_fit_radius(luar_cloud *cloud, double share) {
    if (cloud->count == 0) return;
    luar_box box = box_empty();
    for (size_t i = 0; i < cloud->count; i++) box = box_with_point(box, cloud->balls[i].center);
    /* Neither specks that miss every pixel, nor balloons. */
    double span = vec3_length(vec3_sub(box.max, box.min));
    double radius = span > 0 ? fmin(fmax(share * typical_spacing(cloud), span / 1500), span / 40) : 1;
    for (size_t i = 0; i < cloud->count; i++) cloud->balls[i].radius = radius;
}

bool luar_cloud_from_vertices(luar_cloud *cloud, luar_mesh *mesh, luar_error *error) {
    cloud->balls = luar_allocate(mesh->vertex_count, sizeof *cloud->balls);
    if (!cloud->balls) return luar_out_of_memory(error);
    cloud->count = mesh->vertex_count;
    for (size_t i = 0; i < cloud->count; i++) cloud->balls[i].center = mesh->positions[i];
    cloud->colors = mesh->colors;
    mesh->colors = NULL;
    luar_mesh_free(mesh);
    luar_cloud_fit_radius(cloud, 1); /* these are scans, which should look like a surface */
    return luar_cloud_finish(cloud, error);
}
