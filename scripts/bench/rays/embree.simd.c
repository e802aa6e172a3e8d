#include "embree.h"

#include "../clock.h"
#include "embree_scene.h"
#include "shapes/mesh/mesh.h"

#include <string.h>

#if LANES == 16
#define DEVICE "threads=1,frequency_level=simd512"
#elif LANES == 8
#define DEVICE "threads=1,max_isa=avx2"
#else
#define DEVICE "threads=1,max_isa=sse2"
#endif

enum { ROWS = sizeof(struct RTCRayHit) / sizeof(float) };

struct embree {
    alignas(64) float packets[WAVE * ROWS];
    alignas(64) int valid[WAVE];
    uint16_t firsts[WAVE]; /* of the packets that hold a ray */
    size_t packet_count;
    embree_method method;
    RTCDevice device;
    RTCScene scenes[2]; /* by whether it is native; one may be NULL */
    user_shapes shapes;
};

static RTCScene scene_of(RTCDevice device, RTCGeometry geometry) {
    if (!geometry) return NULL;
    RTCScene scene = rtcNewScene(device);
    rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_HIGH);
    rtcSetGeometryBuildQuality(geometry, RTC_BUILD_QUALITY_HIGH);
    rtcCommitGeometry(geometry);
    rtcAttachGeometry(scene, geometry);
    rtcReleaseGeometry(geometry);
    rtcCommitScene(scene);
    return scene;
}

embree *embree_create(const luar_world *world, tracer *t) {
    embree *e = luar_allocate_zeroed(1, sizeof *e);
    e->shapes.ctx =
        (trace_context){t, &world->layers[LUAR_STATIC].accel, .primitives = world->tables.primitives.items};
    e->device = rtcNewDevice(DEVICE);
    for (int native = 0; native < 2; native++)
        e->scenes[native] = scene_of(e->device, embree_geometry(e->device, &e->shapes, native));
    return e;
}

double embree_refit(embree *e, const luar_mesh *rest, int rounds) {
    const luar_world *world = e->shapes.ctx.tracer->world;
    RTCScene scene = e->scenes[true];
    RTCGeometry geometry = rtcGetGeometry(scene, 0);
    rtcSetSceneFlags(scene, RTC_SCENE_FLAG_DYNAMIC);
    rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_LOW); /* only then does each geometry keep its own BVH */
    rtcSetGeometryBuildQuality(geometry, RTC_BUILD_QUALITY_REFIT);
    double least = INFINITY;
    for (int round = 0; round <= rounds; round++) {
        embree_set_positions(geometry,
                             round == 0 ? rest : mesh_of(e->shapes.ctx.primitives->instance->accel.body),
                             world->origin);
        double start = thread_seconds();
        rtcUpdateGeometryBuffer(geometry, RTC_BUFFER_TYPE_VERTEX, 0);
        rtcCommitGeometry(geometry);
        rtcCommitScene(scene);
        least = fmin(least, thread_seconds() - start);
    }
    return least;
}

bool embree_can_use(const embree *e, embree_method method) { return e->scenes[method.native]; }

void embree_destroy(embree *e) {
    for (int native = 0; native < 2; native++)
        if (e->scenes[native]) rtcReleaseScene(e->scenes[native]);
    rtcReleaseDevice(e->device);
    luar_free(e->shapes.boxes);
    luar_free(e);
}

static size_t place_of(const embree *e, size_t ray_number, size_t row) {
    size_t width = (size_t)e->method.width, lane = ray_number & (width - 1);
    return (ray_number - lane) * ROWS + row * width + lane;
}

void embree_load(embree *e, const ray *rays, int vectors, embree_method method) {
    e->method = method;
    e->packet_count = 0;
    memset(e->packets, 0, sizeof e->packets);
    memset(e->valid, 0, sizeof e->valid);
    for (size_t i = 0; i < (size_t)vectors * LANES; i++) {
        const ray *r = &rays[i / LANES];
        size_t lane = i % LANES, first = i & -(size_t)method.width;
        if (r->t_max[lane] < 0) continue;
        e->valid[i] = -1;
        if (e->packet_count == 0 || e->firsts[e->packet_count - 1] != first)
            e->firsts[e->packet_count++] = (uint16_t)first;
        for (size_t k = 0; k < 3; k++) {
            e->packets[place_of(e, i, ROW_ORIGIN + k)] = r->origin.axis[k][lane];
            e->packets[place_of(e, i, ROW_DIRECTION + k)] = r->direction.axis[k][lane];
        }
        e->packets[place_of(e, i, ROW_LIMIT)] = r->t_max[lane];
        static const size_t all_ones[] = {ROW_MASK, ROW_PRIMITIVE, ROW_GEOMETRY};
        for (int k = 0; k < 3; k++) memset(&e->packets[place_of(e, i, all_ones[k])], 0xFF, sizeof(float));
    }
}

void embree_trace(embree *e, bool shadows) {
    struct RTCIntersectArguments nearest;
    struct RTCOccludedArguments any;
    rtcInitIntersectArguments(&nearest);
    rtcInitOccludedArguments(&any);
    nearest.flags = any.flags =
        e->method.coherent ? RTC_RAY_QUERY_FLAG_COHERENT : RTC_RAY_QUERY_FLAG_INCOHERENT;
    RTCScene scene = e->scenes[e->method.native];
    int width = e->method.width;
    for (size_t i = 0; i < e->packet_count; i++) {
        void *packet = &e->packets[(size_t)e->firsts[i] * ROWS];
        const int *valid = &e->valid[e->firsts[i]];
        if (width == 1)
            shadows ? rtcOccluded1(scene, packet, &any) : rtcIntersect1(scene, packet, &nearest);
        else if (width == 8)
            shadows ? rtcOccluded8(valid, scene, packet, &any)
                    : rtcIntersect8(valid, scene, packet, &nearest);
        else
            shadows ? rtcOccluded16(valid, scene, packet, &any)
                    : rtcIntersect16(valid, scene, packet, &nearest);
    }
}

float embree_limit(const embree *e, size_t ray_number) {
    return e->packets[place_of(e, ray_number, ROW_LIMIT)];
}
