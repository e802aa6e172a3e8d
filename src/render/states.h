/* What each kind of ray carries with it. Each is made of nothing but vectors, so that it can be queued. */
#ifndef LUAR_STATES_H
#define LUAR_STATES_H
#include "math/sampler.h"
#include "shading/medium.h"
#include "shading/shadow_state.h"

/* The sampler's dimensions. Each vertex of a path has its own of each. */
typedef enum dimension {
    DIM_PIXEL,
    DIM_LENS,
    DIM_WAVELENGTH,
    DIM_BSDF,
    DIM_ROULETTE,
    DIM_SKY,
    DIM_LIGHT_BVH,
    DIM_LIGHT,
    DIM_LOBE,
    DIM_OPACITY,
    DIM_MIX,
    DIM_FLIGHT,
    DIMENSIONS_PER_VERTEX = 16
} dimension;

/* The history of a path or a photon. */
typedef enum path_flag {
    PATH_DEPTH = 0x1FF,          /* these bits count the bounces that are charged to the depth limit */
    PATH_SCATTERED = 0x200,      /* it is no longer the ray that the camera or the light sent */
    PATH_DIFFUSED = 0x400,       /* it has left a lobe that is not specular */
    PATH_CAUSTIC = 0x800,        /* and a specular one since, so photons bring the light that it finds */
    PATH_DISPERSED = 0x1000,     /* it carries one wavelength */
    PATH_HIGHLIGHTED = 0x2000,   /* its last surface has shown the lights as highlights, in Whitted's model */
    PATH_BLURRED = 0x4000,       /* and sized lights too, being rough */
    PATH_DELTA = 0x8000,         /* a photon from a light of no size that has met only delta lobes */
    PATH_REFLECTED = 0x10000,    /* it has been reflected, other than within glass */
    PATH_IN_EMITTER = 0x20000,   /* since its last bounce, it has entered an emissive shape with no shadow */
    PATH_FROM_VOLUME = 0x40000,  /* it has only been refracted since it scattered in a volume */
    PATH_AFTER_VOLUME = 0x80000, /* it has met only specular lobes since then */
    PATH_VERTEX = 0x100000,      /* the bits from here up count every bounce */
} path_flag;

/* The width of the beam that a ray stands for, at its origin, and how fast that grows. Akenine-Moller and
 * others, "Texture Level of Detail Strategies for Real-Time Ray Tracing" (2019). */
typedef struct ray_cone {
    vfloat width, spread;
} ray_cone;

typedef struct path_state {
    v3 throughput;
    medium medium;
    vint slot; /* the sample that it adds to */
    vint flags;
    vfloat pdf;    /* with which its direction was sampled; 0 when no light sample could have gone that way */
    vfloat length; /* passed since it last scattered, up to the ray's origin */
    sampler sampler;

    /* The rest is carried only in renders that read it, and holds nothing in others: see reads_whole_paths.
     */

    /* Guiding lowers the throughput of the very paths that matter most. This is what Russian roulette must
     * multiply it by, less 1. */
    vfloat guiding_gain;
    vint light_context; /* of the vertex that it left: see pack_light_context */
    vint segments;      /* that it has crossed in volumes */
    ray_cone cone;
} path_state;
enum { SHORT_PATH_SIZE = offsetof(path_state, guiding_gain) };

/* A shadow ray that is followed from surface to surface. */
typedef struct crossing_state {
    shadow_state shadow;
    vint emitter;     /* that it must find, or LUAR_NONE to run its length */
    vfloat remaining; /* of that length */
    vint flags;       /* PATH_IN_EMITTER and PATH_FROM_VOLUME */
    vfloat share;     /* that it has been left with by splitting at mixes */
} crossing_state;

typedef struct photon_state {
    v3 throughput;
    medium medium;
    vfloat flux; /* its power when its throughput is 1 */
    vint flags;
    vint caster, pair; /* that it was aimed at, and that together with its source */
    vfloat skipped;    /* the distance from its light to where it started */
    sampler sampler;
} photon_state;

_Static_assert(sizeof(path_state) >= sizeof(crossing_state) && sizeof(path_state) >= sizeof(photon_state),
               "room for paths is room for any kind");

INLINE vint depth_of(vint flags) { return flags & PATH_DEPTH; }
INLINE vint vertices_of(vint flags) { return (vint)((vuint)flags / PATH_VERTEX); }
INLINE vint dimension_at(vint flags, dimension use) {
    return vertices_of(flags) * DIMENSIONS_PER_VERTEX + (int)use;
}
INLINE vmask is_camera_ray(const path_state *path) { return ~vflagged(path->flags, PATH_SCATTERED); }
INLINE vmask is_diffused(const path_state *path) { return vflagged(path->flags, PATH_DIFFUSED); }
#endif
