/* Triangles and spheres are Embree's own. For quadrics it gets luar's tight boxes and calls back to luar's
 * vectorised intersectors, which are inlined here. Spheres are tried that way too. */
#include "embree_scene.h"

#include "shapes/mesh/mesh.h"
#include "trace/intersectors/leaf.h"

#include <stdlib.h>
#include <string.h>

static void *new_buffer(RTCGeometry geometry, enum RTCBufferType type, enum RTCFormat format, size_t words,
                        size_t count) {
    return rtcSetNewGeometryBuffer(geometry, type, 0, format, words * sizeof(float), count);
}

void embree_set_positions(RTCGeometry geometry, const luar_mesh *mesh, luar_vec3 origin) {
    float(*positions)[3] = rtcGetGeometryBufferData(geometry, RTC_BUFFER_TYPE_VERTEX, 0);
    for (size_t i = 0; i < mesh->vertex_count; i++)
        for (int k = 0; k < 3; k++) positions[i][k] = (float)(mesh->positions[i].axis[k] - origin.axis[k]);
}

static RTCGeometry triangles(RTCDevice device, const luar_mesh *mesh, luar_vec3 origin) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    new_buffer(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT3, 3, mesh->vertex_count);
    embree_set_positions(geometry, mesh, origin);
    memcpy(new_buffer(geometry, RTC_BUFFER_TYPE_INDEX, RTC_FORMAT_UINT3, 3, mesh->triangle_count),
           mesh->triangles, mesh->triangle_count * sizeof *mesh->triangles);
    return geometry;
}

static RTCGeometry spheres(RTCDevice device, const luar_primitive *balls, size_t count) {
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_SPHERE_POINT);
    float(*points)[4] = new_buffer(geometry, RTC_BUFFER_TYPE_VERTEX, RTC_FORMAT_FLOAT4, 4, count);
    for (size_t i = 0; i < count; i++) {
        memcpy(points[i], balls[i].center, sizeof balls[i].center);
        points[i][3] = balls[i].radius;
    }
    return geometry;
}

/* Embree calls back with one ray, or with a packet that is no wider than the processor's vectors. */
INLINE vfloat load_row_of(const float *packet, size_t row, size_t width) {
    return width == 1 ? wide(packet[row]) : vload(packet + row * width);
}
INLINE v3 load_rows_of(const float *packet, size_t row, size_t width) {
    return v3_of(load_row_of(packet, row, width), load_row_of(packet, row + 1, width),
                 load_row_of(packet, row + 2, width));
}
INLINE void store_row_of(float *packet, size_t row, size_t width, vmask lanes, vfloat value) {
    if (width > 1) value = vselect(lanes, value, vload(packet + row * width));
    memcpy(packet + row * width, &value, width * sizeof(float));
}

/* Embree is given luar's own intersectors, with no call between. */
INLINE void hit_inline(const trace_context *ctx, ray *r, hit_record *c, vmask live, int32_t item) {
    const luar_primitive *primitive = &ctx->primitives[item];
    if (primitive_kind(primitive) == LUAR_SPHERE) {
        intersect_sphere(ctx, r, c, live, vrecord_from(primitive->center), item, wide_int(item), NULL);
    } else if (primitive_kind(primitive) == LUAR_QUADRIC) {
        quadric_approach by = approach_quadric(r, live, &primitive->patch->quadric);
        if (vany(by.crosses)) cross_quadric(ctx, r, c, &by, primitive, item);
    } else if (primitive_kind(primitive) == LUAR_CYLINDER) {
        cylinder_approach by = approach_cylinder(r, live, primitive);
        if (vany(by.crosses)) cross_cylinder(ctx, r, c, &by, primitive, item);
    } else if (primitive_kind(primitive) == LUAR_BAND_NODE || primitive_kind(primitive) == LUAR_ANALYTIC) {
        /* On copies, so that the other kinds keep theirs in registers. */
        trace_context copy = *ctx;
        ray within = *r;
        hit_record found = *c;
        within.t_max = vselect(live, r->t_max, INACTIVE);
        intersect_leaf(&copy, link_to(item), &within, &found, 1);
        r->t_max = vselect(live, within.t_max, r->t_max);
        r->primitive = within.primitive;
        *c = found;
    } else {
        intersect_primitive(ctx, r, c, live, item);
    }
}

INLINE void hit_packet(const user_shapes *shapes, uint32_t primitive, float *packet, const int *valid,
                       size_t width, bool shadows) {
    trace_context ctx = {shapes->ctx.tracer, shapes->ctx.accel, shapes->ctx.primitives, .shadows = shadows};
    vmask live = vfirst((int)width);
    if (width > 1) live &= ~vint_equal(vint_load(valid), 0);
    vfloat t_max = load_row_of(packet, ROW_LIMIT, width);
    ray r = {load_rows_of(packet, ROW_ORIGIN, width), t_max, load_rows_of(packet, ROW_DIRECTION, width),
             .transmittance = shadows ? wide(1) : load_row_of(packet, ROW_PRIMITIVE, width)};
    hit_record c = {0};
    hit_inline(&ctx, &r, &c, live, (int32_t)primitive);
    vmask hit = live & ~vequal(r.t_max, t_max);
    if (!vany(hit)) return;
    store_row_of(packet, ROW_LIMIT, width, hit, shadows ? wide(-INFINITY) : r.t_max);
    if (shadows) return;
    for (size_t k = 0; k < 3; k++) store_row_of(packet, ROW_NORMAL + k, width, hit, c.normal.axis[k]);
    store_row_of(packet, ROW_PRIMITIVE, width, hit, (vfloat)r.primitive);
    store_row_of(packet, ROW_GEOMETRY, width, hit, wide(0));
}

INLINE void hit_any_packet(const void *shapes, uint32_t primitive, void *packet, const int *valid,
                           size_t width, bool shadows) {
    if (width == 1)
        hit_packet(shapes, primitive, packet, valid, 1, shadows);
    else if (width == LANES)
        hit_packet(shapes, primitive, packet, valid, LANES, shadows);
    else if (width == LANES / 2)
        hit_packet(shapes, primitive, packet, valid, LANES / 2, shadows);
    else
        abort();
}

static void intersect(const struct RTCIntersectFunctionNArguments *call) {
    hit_any_packet(call->geometryUserPtr, call->primID, call->rayhit, call->valid, call->N, false);
}

static void occlude(const struct RTCOccludedFunctionNArguments *call) {
    hit_any_packet(call->geometryUserPtr, call->primID, call->ray, call->valid, call->N, true);
}

static void bound(const struct RTCBoundsFunctionArguments *call) {
    luar_box box = ((const user_shapes *)call->geometryUserPtr)->boxes[call->primID];
    *call->bounds_o =
        (struct RTCBounds){box.min.x, box.min.y, box.min.z, 0, box.max.x, box.max.y, box.max.z, 0};
}

static void collect_boxes(const luar_bvh_node *nodes, uint32_t number, luar_box *boxes) {
    const luar_bvh_node *node = &nodes[number];
    for (uint32_t i = 0; i < node->count; i++) {
        luar_box box = luar_bvh_child_box(node, i);
        if (node->leaf_size[i] == 0)
            collect_boxes(nodes, node->child[i], boxes);
        else
            boxes[node->child[i]] = box_union(boxes[node->child[i]], box);
    }
}

static RTCGeometry callbacks(RTCDevice device, user_shapes *shapes, size_t count) {
    shapes->boxes = luar_allocate(count, sizeof *shapes->boxes);
    /* The members of a stack have no box of their own, and Embree leaves out what has an empty one. */
    for (size_t i = 0; i < count; i++) shapes->boxes[i] = box_empty();
    collect_boxes(shapes->ctx.accel->nodes, 0, shapes->boxes);
    RTCGeometry geometry = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_USER);
    rtcSetGeometryUserPrimitiveCount(geometry, (unsigned)count);
    rtcSetGeometryUserData(geometry, shapes);
    rtcSetGeometryBoundsFunction(geometry, bound, NULL);
    rtcSetGeometryIntersectFunction(geometry, intersect);
    rtcSetGeometryOccludedFunction(geometry, occlude);
    return geometry;
}

RTCGeometry embree_geometry(RTCDevice device, user_shapes *shapes, bool native) {
    const luar_world *world = shapes->ctx.tracer->world;
    const luar_primitive *primitives = world->tables.primitives.items;
    size_t count = world->tables.primitives.count, balls = 0;
    if (primitive_kind(primitives) == LUAR_INSTANCE)
        return native ? triangles(device, mesh_of(primitives->instance->accel.body), world->origin) : NULL;
    if (!native) return callbacks(device, shapes, count);
    for (size_t i = 0; i < count; i++) balls += primitive_kind(&primitives[i]) == LUAR_SPHERE;
    return balls == count ? spheres(device, primitives, count) : NULL;
}
