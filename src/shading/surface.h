/* Hits, described for shading. They are shaded a chunk at a time: enough to amortise running a tape, and few
 * enough to stay in the cache. */
#ifndef LUAR_SURFACE_H
#define LUAR_SURFACE_H
#include "shading/bsdf/lobe.h"
#include "shading/footprint.h"
#include "shading/medium.h"
#include "trace/trace.h"

enum { CHUNK = 256, CHUNK_VECTORS = CHUNK / LANES };

/* The geometry of a hit: the part of a surface that moves when hits are packed together. */
typedef struct interaction {
    v3 position, wo, normal; /* both unit, and towards where the ray came from */
    vfloat side;             /* 1 on the outside, -1 within */
    vfloat distance;
    vfloat margin; /* the error bound of the position */
    vfloat u, v;
    vint primitive, element;
} interaction;

typedef struct surface {
    interaction at;
    v3 shading_normal; /* smoothed and bumped */
    vfloat lift;       /* how far above a flat triangle its smooth surface would be */
    vint material, primitive_flags, solid, object;
    vmask active, tinted;
    /* As luar_channel. A group of four holds nothing unless a material of the chunk needs it. */
    union {
        struct {
            v3 color;
            vint flags; /* luar_material_flag */
            v3 emission;
            vfloat opacity;
            vfloat specular, roughness, metallic, shininess;
            v3 absorption;
            vfloat ior;
            vfloat transmission, dispersion;
            /* These hold nothing in lanes that are not LUAR_LAYERED. */
            vfloat translucency, anisotropy, anisotropy_angle, film, film_ior;
            vfloat coat, coat_roughness, coat_ior;
            v3 coat_color, sheen;
            vfloat sheen_roughness, subsurface;
            v3 subsurface_radius;
            vfloat ambient;
        };
        vfloat values[LUAR_CHANNEL_COUNT];
    };
    vfloat glass_specular; /* of a principled material: what its glass's reflectance is scaled by */
    bsdf bsdf;

    /* Of glass, once its interface is resolved. */
    vfloat eta; /* the far index over the near */
    medium beyond;
    vmask thin, bounds_medium;
    vmask is_wall; /* it stands for both faces of a thin wall, */
    v3 wall_exit;  /* and a ray that goes through starts again here */

    v3 tint;                      /* a mesh's or sphere set's own colour */
    v3 pattern, u_slope, v_slope; /* for programs: p, and the gradients of uv in the world */
    v3 tangent;                   /* only for materials that need it; see tangent.h */
    v3 smooth_normal;             /* of a bumped surface, before its bumps */

    /* From a mesh's vertices, where `primitive_flags` says that it has them. */
    vfloat second_u, second_v, vertex_alpha;
    v3 vertex_tangent, vertex_bitangent; /* in the world, and of any length */
} surface;

typedef struct tape_rows {
    alignas(64) float inputs[LUAR_INPUT_COUNT][CHUNK + 2 * LANES],
        outputs[LUAR_SLOPE_COUNT][CHUNK + 2 * LANES];
} tape_rows;

typedef struct chunk {
    const luar_world *world;
    luar_machine *machine;
    struct mixture_table *mixtures; /* NULL where volumes are left out */
    float time;
    int vectors;
    int flags;           /* those of all its materials */
    bool has_hidden;     /* some primitive is LUAR_HIDDEN */
    bool has_ambient;    /* else the programs of LUAR_AMBIENT are not run */
    bool has_footprints; /* else textures are read unfiltered */
    surface surfaces[CHUNK_VECTORS + 2];
    tape_rows rows;
    surface_footprint footprints[CHUNK_VECTORS];
} chunk;

/* These two fill in the rest of each active surface from its interaction. Between them, a chunk that is
 * LUAR_MIXED needs choose_mix_parts. */
void find_materials(chunk *c) KERNEL(find_materials);
void evaluate_materials(chunk *c) KERNEL(evaluate_materials);
/* Both, with the part of each mix that holds the middle of its range. */
void describe_surfaces(chunk *c) KERNEL(describe_surfaces);

/* The parts of a mix, however nested, divide the range from 0 to 1 in proportion to their weights. This gives
 * each surface the material of the part that holds u, and sets `ends` to where that part's range ends. */
void choose_mix_parts(chunk *c, const vfloat u[], vfloat ends[]) KERNEL(choose_mix_parts);
void describe_elements(const chunk *c, surface *s) KERNEL(describe_elements);

INLINE bool chunk_has_lobe(const chunk *c, luar_lobe name) { return c->flags >> name & 1; }
INLINE bool chunk_emits(const chunk *c) { return c->flags & (LUAR_EMITS | LUAR_GLOWS); }
/* The active lanes whose material has any of these flags. */
INLINE vmask has_flag(const surface *s, int flags) { return s->active & vflagged(s->flags, flags); }
INLINE vmask has_lobe(const surface *s, luar_lobe name) { return has_flag(s, 1 << name); }
/* The active lanes whose primitive has any of these flags. */
INLINE vmask has_primitive_flag(const surface *s, int flags) {
    return s->active & vflagged(s->primitive_flags, flags);
}

INLINE void set_interaction(interaction *at, const ray *r, const hit_record *h, vmask hit) {
    vfloat distance = vselect(hit, h->distance, 0), square = v3_dot(h->normal, h->normal);
    vfloat side = vselect(vgreater(v3_dot(h->normal, r->direction), 0), -1, 1);
    at->position = v3_along(r->origin, r->direction, distance);
    at->wo = v3_negate(r->direction);
    /* The very tip of a cone has no normal. */
    at->normal = v3_select(hit & vgreater(square, 1e-36F), v3_scale(h->normal, side / vsqrt(square)), at->wo);
    at->side = side;
    at->distance = distance;
    at->margin = hit_margin(r, distance, h->reach);
    at->u = h->u;
    at->v = h->v;
    at->primitive = vint_select(hit, r->primitive, LUAR_NONE);
    at->element = h->element;
}

/* Where a ray must begin to be clear of the surface, on the side that it is heading for. */
INLINE v3 spawn_point(const interaction *at, v3 direction) {
    return v3_along(at->position, at->normal, vcopysign(at->margin, v3_dot(at->normal, direction)));
}

/* The medium of a ray that has crossed the surface in some lanes. */
INLINE medium medium_after(const surface *s, vmask crossed, const medium *before) {
    return vany(crossed) ? medium_select(crossed & s->bounds_medium, &s->beyond, before) : *before;
}
#endif
