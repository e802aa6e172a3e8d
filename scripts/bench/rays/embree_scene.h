#ifndef BENCH_EMBREE_SCENE_H
#define BENCH_EMBREE_SCENE_H
#include "geometry/mesh/mesh.h"
#include "trace/context.h"

#include <embree4/rtcore.h>

/* Embree's packets are rows of `width` numbers, in this order. A single ray is a packet of one. */
enum {
    ROW_ORIGIN,
    ROW_DIRECTION = 4,
    ROW_LIMIT = 8,
    ROW_MASK,
    ROW_NORMAL = 12,
    ROW_PRIMITIVE = 17,
    ROW_GEOMETRY,
};

/* What the callbacks work from. */
typedef struct user_shapes {
    trace_context ctx;
    luar_box *boxes; /* by primitive */
} user_shapes;

/* NULL if the world cannot be given that way. `shapes` must outlive the geometry. */
RTCGeometry embree_geometry(RTCDevice device, user_shapes *shapes, bool native) KERNEL(embree_geometry);
void embree_set_positions(RTCGeometry geometry, const luar_mesh *mesh, luar_vec3 origin)
    KERNEL(embree_set_positions);
#endif
