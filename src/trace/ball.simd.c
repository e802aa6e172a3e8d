/* The uncommon cases of ray-sphere intersection, which read the spheres' doubles. */
#include "geometry/cloud.h"
#include "trace/leaf.h"

unsigned unhidden_lanes(const walk *w, const probe *at, const vint *items, unsigned lanes) {
    const luar_cloud *cloud = w->owner->instance->cloud;
    unsigned hidden = 0;
    FOR_EACH_BIT (lane, lanes) {
        luar_vec3 p = vec3_add(cloud->center, vec3(at->point.x[lane], at->point.y[lane], at->point.z[lane]));
        hidden |=
            (unsigned)luar_cloud_hides(w->tree->merged, cloud->bvh.order[(*items)[lane]], p, at->slack[lane])
            << lane;
    }
    return lanes & ~hidden;
}
