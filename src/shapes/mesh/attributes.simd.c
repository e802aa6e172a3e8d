/* What varies over a mesh: its parts' materials, and the attributes of its vertices. */
#include "shapes/mesh/attributes.h"

#include "shapes/mesh/mesh.h"

typedef struct facet {
    const uint32_t *corners;
    luar_vec3 edge_u, edge_v;
    vmask lanes;
} facet;

/* What the lanes of one mesh gather, in its own coordinates. */
typedef struct gathered {
    v3 normal, u_slope, v_slope;
    vfloat lift;
} gathered;

INLINE v3 blend(const float (*values)[3], const facet *f, const interaction *at) {
    return v3_along(v3_along(v3_scale(v3_from(values[f->corners[0]]), 1 - at->u - at->v),
                             v3_from(values[f->corners[1]]), at->u),
                    v3_from(values[f->corners[2]]), at->v);
}

/* Shadow rays that left the flat triangle would show its edges. So they leave from where the corners' tangent
 * planes say that the surface is: Hanika, "Hacking the Shadow Terminator" (2021). */
INLINE vfloat lift_of(const luar_mesh *mesh, const facet *f, const interaction *at, float sign) {
    vfloat lift = wide(0), weights[3] = {1 - at->u - at->v, at->u, at->v};
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        const float *n = mesh->normals[f->corners[i]];
        luar_vec3 normal = vec3(n[0], n[1], n[2]);
        vfloat above = (at->u - (float)(i == 1)) * (float)vec3_dot(f->edge_u, normal) +
                       (at->v - (float)(i == 2)) * (float)vec3_dot(f->edge_v, normal);
        lift += weights[i] * vmax(-sign * at->side * above, 0);
    }
    return lift;
}

static void uv_of(const luar_mesh_shape *shape, uint32_t vertex, float uv[2]) {
    const float *own = shape->mesh->uvs[vertex];
    bool is_mapped = shape->uv_size[0] > 0 && shape->mesh->normals[vertex][2] != 0;
    for (int i = 0; i < 2; i++) uv[i] = is_mapped ? shape->uv_origin[i] + shape->uv_size[i] * own[i] : own[i];
}

static void map_uv(const luar_mesh_shape *shape, const facet *f, interaction *at, gathered *g) {
    float a[2], b[2], c[2];
    uv_of(shape, f->corners[0], a), uv_of(shape, f->corners[1], b), uv_of(shape, f->corners[2], c);
    luar_vec3 normal = vec3_cross(f->edge_u, f->edge_v);
    normal = vec3_scale(normal, 1 / vec3_dot(normal, normal));
    luar_vec3 towards_b = vec3_cross(f->edge_v, normal), towards_c = vec3_cross(normal, f->edge_u);
    g->u_slope = v3_select(f->lanes,
                           v3_of_vec3(vec3_along(vec3_scale(towards_b, b[0] - a[0]), towards_c, c[0] - a[0])),
                           g->u_slope);
    g->v_slope = v3_select(f->lanes,
                           v3_of_vec3(vec3_along(vec3_scale(towards_b, b[1] - a[1]), towards_c, c[1] - a[1])),
                           g->v_slope);
    vfloat u = a[0] + at->u * (b[0] - a[0]) + at->v * (c[0] - a[0]),
           v = a[1] + at->u * (b[1] - a[1]) + at->v * (c[1] - a[1]);
    at->u = vselect(f->lanes, u, at->u);
    at->v = vselect(f->lanes, v, at->v);
}

/* The attributes that few meshes have. The hit's u and v are still barycentric. */
static void blend_extras(const luar_instance *instance, const luar_mesh *mesh, const facet *f, surface *s) {
    const vfloat weights[3] = {1 - s->at.u - s->at.v, s->at.u, s->at.v};
    vfloat u = wide(0), v = wide(0), alpha = wide(0);
    v3 tangent = v3_all(0), bitangent = v3_all(0);
    for (int i = 0; i < 3; i++) {
        uint32_t vertex = f->corners[i];
        if (mesh->alphas) alpha += weights[i] * mesh->alphas[vertex];
        if (mesh->second_uvs) {
            u += weights[i] * mesh->second_uvs[vertex][0];
            v += weights[i] * mesh->second_uvs[vertex][1];
        }
        if (!mesh->tangents) continue;
        v3 own = v3_from(mesh->tangents[vertex]), normal = mesh->normals
                                                               ? v3_from(mesh->normals[vertex])
                                                               : v3_of_vec3(vec3_cross(f->edge_u, f->edge_v));
        tangent = v3_along(tangent, own, weights[i]);
        bitangent = v3_along(bitangent, v3_cross(normal, own), weights[i] * mesh->tangents[vertex][3]);
    }
    s->second_u = vselect(f->lanes, u, s->second_u);
    s->second_v = vselect(f->lanes, v, s->second_v);
    s->vertex_alpha = vselect(f->lanes, alpha, s->vertex_alpha);
    if (!mesh->tangents) return;
    s->vertex_tangent =
        v3_select(f->lanes, v3_transform_vector(instance->from_local, tangent), s->vertex_tangent);
    s->vertex_bitangent =
        v3_select(f->lanes, v3_transform_vector(instance->from_local, bitangent), s->vertex_bitangent);
}

static void smooth(const luar_instance *instance, surface *s, vmask lanes, const gathered *g) {
    v3 normal = v3_transform_normal(instance->to_local, g->normal);
    vfloat length = v3_length(normal);
    lanes &= vgreater(length, 0);
    s->shading_normal = v3_select(
        lanes, v3_scale(normal, vcopysign(1 / length, v3_dot(normal, s->at.normal))), s->shading_normal);
    s->lift = vselect(lanes, g->lift / length, s->lift);
}

/* The caps of an extrusion are flat, and are most of what is seen of text. */
INLINE bool is_on_cap(const luar_mesh *mesh, const uint32_t *corners) {
    return mesh->is_extrusion && fabsf(mesh->normals[corners[0]][2] + mesh->normals[corners[1]][2] +
                                       mesh->normals[corners[2]][2]) == 3;
}

void describe_triangles(const luar_instance *instance, surface *s, unsigned bits) {
    const luar_mesh *mesh = mesh_of(instance->accel.body);
    vmask lanes = vmask_of(bits);
    gathered g = {0};
    bool has_attributes = luar_mesh_has_attributes(mesh),
         has_extras = mesh->tangents || mesh->second_uvs || mesh->alphas;
    bool has_only_normals = !instance->has_uvs && !mesh->colors && !has_extras;
    for (vmask rest = lanes; vany(rest);) {
        int32_t element = 0;
        facet f = {.lanes = take_matching_lanes(&rest, s->at.element, &element)};
        uint32_t triangle = instance->accel.order[element];
        if (instance->part_materials)
            s->material = vint_select(f.lanes, instance->part_materials[mesh->parts[triangle]], s->material);
        if (!has_attributes) continue;
        f.corners = mesh->triangles[triangle];
        if (has_only_normals && is_on_cap(mesh, f.corners)) continue;
        f.edge_u = vec3_sub(mesh->positions[f.corners[1]], mesh->positions[f.corners[0]]);
        f.edge_v = vec3_sub(mesh->positions[f.corners[2]], mesh->positions[f.corners[0]]);
        if (mesh->normals) {
            g.normal = v3_select(f.lanes, blend((const float(*)[3])mesh->normals, &f, &s->at), g.normal);
            g.lift = vselect(f.lanes, lift_of(mesh, &f, &s->at, instance->sign), g.lift);
        }
        if (mesh->colors)
            s->tint = v3_select(f.lanes, blend((const float(*)[3])mesh->colors, &f, &s->at), s->tint);
        if (has_extras) blend_extras(instance, mesh, &f, s);
        if (mesh->uvs && instance->has_uvs)
            map_uv((const luar_mesh_shape *)instance->accel.body, &f, &s->at, &g);
    }
    if (mesh->colors) s->tinted |= lanes;
    if (mesh->normals) smooth(instance, s, lanes, &g);
    if (!instance->has_uvs) return;
    s->u_slope = v3_select(lanes, v3_transform_normal(instance->to_local, g.u_slope), s->u_slope);
    s->v_slope = v3_select(lanes, v3_transform_normal(instance->to_local, g.v_slope), s->v_slope);
}
