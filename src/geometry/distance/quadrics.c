/* The leaves of distance fields for balls and quadrics, which lie along their principal axes. */
#include "geometry/distance/build.h"
#include "geometry/frame.h"

#define NEGLIGIBLE 1e-12

static bool add_in_frame(luar_distance_sink *sink, luar_affine to_world, luar_distance_kind kind,
                         const double *sizes) {
    luar_affine kept = sink->to_world;
    sink->to_world = to_world;
    bool ok = luar_add_distance(sink, kind, sizes);
    sink->to_world = kept;
    return ok;
}

static bool add_ellipsoid(luar_distance_sink *sink, luar_vec3 center, const luar_vec3 axes[3],
                          luar_vec3 radii) {
    double most = vec3_magnitude(radii), least = fmin(radii.x, fmin(radii.y, radii.z)) / most,
           sizes[LUAR_DISTANCE_SIZES];
    for (int i = 0; i < 3; i++) {
        sizes[i] = radii.axis[i] / most;
        sizes[3 + i] = sizes[i] * sizes[i] - least * least;
    }
    sizes[6] = least * least;
    return add_in_frame(sink,
                        luar_affine_frame(vec3_scale(axes[0], most), vec3_scale(axes[1], most),
                                          vec3_scale(axes[2], most), center),
                        least > 1 - NEGLIGIBLE ? LUAR_DISTANCE_SPHERE : LUAR_DISTANCE_ELLIPSOID, sizes);
}

bool luar_add_ball_distance(luar_distance_sink *sink, luar_vec3 center, double radius) {
    luar_vec3 axes[3], stretches = luar_affine_stretches(&sink->to_world, axes);
    return add_ellipsoid(sink, affine_point(&sink->to_world, center), axes, vec3_scale(stretches, radius));
}

/* Ellipsoids and round cylinders have exact distances. */
bool luar_add_quadric_distance(luar_distance_sink *sink, const luar_quadric *quadric) {
    luar_frame frame = frame_of(&sink->to_world);
    luar_quadric q = frame_quadric(&frame, *quadric);
    double m[3][3] = {{q.xx, q.xy / 2, q.xz / 2}, {q.xy / 2, q.yy, q.yz / 2}, {q.xz / 2, q.yz / 2, q.zz}};
    luar_vec3 axes[3], center = q.center, radii;
    luar_diagonalise(m, axes);
    double sizes[LUAR_DISTANCE_SIZES] = {m[0][0], m[1][1], m[2][2], [6] = q.c}, level = -q.c;
    int curved = 0, straight = -1;
    for (int i = 0; i < 3; i++) {
        double slope = sizes[3 + i] = vec3_dot(quadric_linear(&q), axes[i]);
        if (fabs(sizes[i]) + fabs(slope) < NEGLIGIBLE) straight = i;
        if (sizes[i] < NEGLIGIBLE) continue;
        curved++;
        center = vec3_along(center, axes[i], -slope / (2 * sizes[i]));
        level += slope * slope / (4 * sizes[i]);
    }
    for (int i = 0; i < 3; i++) radii.axis[i] = sqrt(level / sizes[i]);
    if (level > 0 && curved == 3) return add_ellipsoid(sink, center, axes, radii);
    int x = (straight + 1) % 3, z = (straight + 2) % 3;
    if (level > 0 && curved == 2 && straight >= 0 && fabs(sizes[x] - sizes[z]) < NEGLIGIBLE)
        return add_in_frame(sink, luar_affine_frame(axes[x], axes[straight], axes[z], center),
                            LUAR_DISTANCE_CONE,
                            LUAR_SIZES(radii.axis[x], radii.axis[x], LUAR_MAX_COORDINATE));
    return add_in_frame(sink, luar_affine_frame(axes[0], axes[1], axes[2], q.center), LUAR_DISTANCE_QUADRIC,
                        sizes);
}
