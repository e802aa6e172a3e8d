/* Hits, described for shading. They are shaded a chunk at a time: enough to keep a tape busy, and few enough
 * to stay in the cache. */
#ifndef LUAR_SURFACE_H
#define LUAR_SURFACE_H
#include "math/sampler.h"
#include "trace/trace.h"

enum { CHUNK = 256, CHUNK_VECTORS = CHUNK / LANES };

typedef enum path_flag {
    PATH_DEPTH = 0x1FF,      /* these bits count the surfaces that it has left */
    PATH_SCATTERED = 0x200,  /* it is no longer the eye's own ray */
    PATH_DIFFUSED = 0x400,   /* it has left a surface that is not shiny */
    PATH_CAUSTIC = 0x800,    /* and it has met a shiny one since, so photons bring the light that it finds */
    PATH_DISPERSED = 0x1000, /* it carries one wavelength */
    PATH_SHELL = 0x2000,     /* from here up, the shell of a photon's target */
} path_flag;

/* What a ray carries with it. */
typedef struct path_state {
    v3 weight;
    v3 absorption; /* of what it travels in */
    union {
        vint slot;   /* the sample that it adds to */
        vfloat flux; /* of a photon: its power when its weight is 1 */
    };
    union {
        vint state;
        vint emitter; /* of a shadow ray: the emitter that it must find, or LUAR_NONE to run its length */
    };
    union {
        vfloat pdf; /* with which its direction was chosen; 0 when no lamp could have been aimed at instead */
        vint target; /* of a photon, until its first hit */
    };
    vfloat length; /* passed since it last turned, or for a shadow ray, still to go */
    sampler sampler;
} path_state;

/* The part of a surface that moves when hits are packed together. */
typedef struct interaction {
    path_state path_state;
    v3 position, view, normal; /* both unit, and towards where the ray came from */
    vfloat side;               /* 1 on the outside, -1 within */
    vfloat distance, margin, u, v;
    vint primitive, element;
} interaction;

typedef struct surface {
    interaction at;
    v3 shading;  /* the normal, smoothed and bumped */
    vfloat lift; /* how far above a flat triangle its smooth surface would be */
    vint material, primitive_flags, solid, object, kind, flags;
    union { /* as luar_channel */
        struct {
            v3 color;
            vfloat opacity;
            v3 emission;
            vfloat metallic;
            v3 absorption;
            vfloat dispersion, specular, shininess, transmission, ior, roughness;
        };
        vfloat values[LUAR_CHANNEL_COUNT];
    };
    v3 tint;                      /* a mesh's or cloud's own colour */
    v3 pattern, u_slope, v_slope; /* for programs: p, and the gradients of uv in the world */
    /* Of glass, once it has been settled: the far index over the near, and the far side's absorption. */
    vfloat eta;
    v3 beyond;
    vfloat boost; /* makes up what rough metal would lose by bouncing only once */
    vmask active, tinted, thin;
} surface;

typedef struct tape_rows {
    alignas(64) float inputs[LUAR_INPUT_COUNT][CHUNK + 2 * LANES],
        outputs[LUAR_SLOPE_COUNT][CHUNK + 2 * LANES];
} tape_rows;

typedef struct chunk {
    const luar_world *world;
    luar_machine *machine;
    float time;
    int vectors;
    unsigned kinds; /* a bit for each kind of material that is there */
    int flags;      /* those of all its materials */
    surface surfaces[CHUNK_VECTORS + 2];
    tape_rows rows;
} chunk;

/* Fills in the rest of each surface from its arrival. */
void describe_surfaces(chunk *c) KERNEL(describe_surfaces);
void describe_elements(const chunk *c, surface *s) KERNEL(describe_elements);
void run_materials(chunk *c) KERNEL(run_materials);
/* Sets eta, beyond and thin. Glass that lies hidden in other glass gets an opacity of 0. */
void settle_glass(const chunk *c, surface *s) KERNEL(settle_glass);
/* The absorption of the glass that points are in. */
void absorption_at(const chunk *c, const v3 *point, v3 *absorption) KERNEL(absorption_at);

INLINE bool has_kind(const chunk *c, luar_material_kind kind) { return c->kinds >> kind & 1; }
INLINE vmask is_kind(const surface *s, luar_material_kind kind) {
    return s->active & vint_equal(s->kind, (int)kind);
}
INLINE vint depth_of(const path_state *t) { return t->state & PATH_DEPTH; }

/* Beer's law. */
INLINE v3 beer_lambert(v3 light, v3 absorption, vfloat distance) {
    if (!vany(vgreater(v3_largest(absorption), 0))) return light;
    v3 exponent = v3_scale(absorption, -vmin(distance, 1e30F));
    return v3_mul(light, v3_of(vexp(exponent.x), vexp(exponent.y), vexp(exponent.z)));
}

/* Unlit. Glass shows as a unit thickness of it would. */
INLINE v3 flat_color(const surface *s) {
    v3 color = beer_lambert(s->color, v3_keep(is_kind(s, LUAR_GLASS), s->absorption), wide(1));
    return v3_add(v3_keep(~is_kind(s, LUAR_EMISSIVE), color), s->emission);
}

INLINE void interaction_of(interaction *at, const ray *r, const hit_record *c, const path_state *t,
                           vmask hit) {
    vfloat distance = vselect(hit, c->distance, 0), square = v3_dot(c->normal, c->normal);
    vfloat side = vselect(vgreater(v3_dot(c->normal, r->direction), 0), -1, 1);
    at->path_state = *t;
    at->path_state.weight = beer_lambert(t->weight, t->absorption, distance);
    at->position = v3_along(r->origin, r->direction, distance);
    at->view = v3_negate(r->direction);
    /* The very tip of a cone has no normal. */
    at->normal =
        v3_select(hit & vgreater(square, 1e-36F), v3_scale(c->normal, side / vsqrt(square)), at->view);
    at->side = side;
    at->distance = distance;
    at->margin = hit_margin(r, distance, c->reach);
    at->u = c->u;
    at->v = c->v;
    at->primitive = vint_select(hit, r->primitive, LUAR_NONE);
    at->element = c->element;
}

/* Where a ray must begin to be clear of the surface, on the side that it is heading for. */
INLINE v3 leaving_point(const interaction *at, v3 direction) {
    return v3_along(at->position, at->normal, vcopysign(at->margin, v3_dot(at->normal, direction)));
}
#endif
