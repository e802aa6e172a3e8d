/* Geometry as the kernels read it: floats, measured from the world's origin. */
#ifndef LUAR_PRIMITIVE_H
#define LUAR_PRIMITIVE_H
#include "geometry/faces.h"
#include "geometry/shape_ops.h"

#define LUAR_NONE (-1) /* in place of the number of a primitive, a material or a solid */

/* A bound on an intersector's error, relative to the coordinates that it worked with. */
#define LUAR_ROUNDING 0x1p-20F

/* A quadric along its principal axes: the sum of square * q^2 + linear * q, plus the constant. Written so, a
 * thin wire is as accurate as a sphere. Its gradient is about 1 on the surface, so its value is about a
 * distance. */
typedef struct luar_principal {
    float to_axes[3][4]; /* from p - center; the last column is unused */
    float center[3], square[3], linear[3], constant;
    float weight[3];  /* rays are solved from where the sum of weight * q^2 is least */
    bool is_anchored; /* `center` is near the origin and not the face's middle: see LUAR_ANCHOR_SHARE */
} luar_principal;

typedef struct luar_body {
    const luar_shape *shape;
    float to_local[3][4]; /* for an analytic body, to its unit space */
    float parameters[LUAR_ANALYTIC_PARAMETERS];
    luar_affine exact_to_local;
} luar_body;

typedef enum luar_test_kind {
    LUAR_TEST_ALL,
    LUAR_TEST_ANY,
    LUAR_TEST_ODD,
    LUAR_TEST_PLANE,
    LUAR_TEST_SIDED_PLANE,
    LUAR_TEST_QUADRIC,
    LUAR_TEST_BODY
} luar_test_kind;

/* A luar_term, in floats. */
typedef struct luar_test {
    uint8_t kind;
    bool inverted; /* only on bodies and ODD */
    int8_t side;
    uint32_t size;
    union {
        float plane[4]; /* a unit normal, and the value at the origin */
        const luar_principal *quadric;
        const luar_body *body;
    };
} luar_test;

/* A clipped plane, quadric or analytic body, or a parallelogram. */
typedef struct luar_patch {
    luar_term exact;       /* for raycasts; not measured from the origin */
    const luar_test *clip; /* may be NULL; it usually follows the patch, and is fetched with it */
    union {
        struct {
            float plane[4];
            float sides[2][3]; /* their dot products with p - center run from -1 to 1 in a parallelogram */
        };
        luar_principal quadric;
        struct {
            float to_local[3][4], sign;
            luar_shape_kind kind;
            float parameters[LUAR_ANALYTIC_PARAMETERS];
        } analytic;
    };
} luar_patch;

typedef struct luar_triangle {
    float corners[9];
    uint32_t number; /* in its mesh, from 0 */
    luar_vec3 exact[3];
} luar_triangle;

/* A whole box or closed cone. In its unit space a box reaches 1 from the centre along each axis. A cone does
 * so along y, and has the radius 1 + taper * y. */
typedef struct luar_convex {
    float to_unit[3][3];     /* from p - center */
    float taper;             /* NaN for a box */
    const luar_shape *exact; /* for raycasts: the box or cone, perhaps moved */
} luar_convex;

enum { LUAR_BAND_NODE_SIZE = 8 };

/* A BVH leaf that stands for neighbouring bands of a lathe, or for further such nodes. The bands' boxes are
 * nearly alike, so it bounds them by annuli. It is never hit itself. */
typedef struct luar_band_node {
    float to_chart[3][4];
    float stretch_out, stretch_up; /* the most that a length in the world can be in the chart */
    int32_t count, members[LUAR_BAND_NODE_SIZE];
    luar_annulus annuli[LUAR_BAND_NODE_SIZE];
} luar_band_node;

/* What rays traverse: a BVH of primitives, in which a leaf's `child` is the primitive's number, or a body. */
typedef struct luar_accel {
    const luar_shape *body;     /* NULL for primitives */
    const luar_bvh_node *nodes; /* NULL for a body that finds hits in its own way */
    size_t item_count;
    const int32_t *unbounded; /* the items that no box holds */
    size_t unbounded_count;
    const void *prototype; /* the same for instances whose rays may be traced together, or NULL */

    /* Of a body's BVH. */
    const float *leaves; /* its items, in the BVH's order */
    size_t item_floats;
    const uint32_t *order;   /* the number that each item has in the body */
    luar_vec3 center;        /* from which they are measured */
    bool is_merged;          /* they are one solid, with no faces where they overlap */
    bool is_fine;            /* they are far thinner than their boxes, and than the spacing of any rays */
    bool needs_barycentrics; /* hits need their u and v */
} luar_accel;

/* A body or a large group, which rays enter in its own coordinates. Instances do not nest. */
typedef struct luar_instance {
    luar_accel accel;
    float to_local[3][4], from_local[3][4];
    float sign;  /* -1 when it is inside out */
    float reach; /* the largest coordinate of its own origin */
    float scale; /* of a group: lengths in the world for each of its own */
    const luar_test *clip;
    const uint32_t *parts;         /* of each item, by its number in the body */
    const int32_t *part_materials; /* NULL when every part has the primitive's */
    bool has_uvs;                  /* its items have their own */
    bool only_shifts;              /* it is neither turned nor scaled */
    bool painted;                  /* the primitive's material replaces those in a group */
    luar_affine exact_to_local;
} luar_instance;

/* Gives a material's functions their p and uv. */
typedef struct luar_mapping {
    float to_pattern[3][4], to_chart[3][4];
    float pattern_scale; /* lengths in the world for each in the pattern */
    luar_chart chart;
    /* A face that mixes the materials of several shapes has a list, with the pattern of each. */
    int32_t material;
    const struct luar_mapping *next;
} luar_mapping;

typedef enum luar_primitive_kind {
    LUAR_SPHERE,
    LUAR_PLANE,
    LUAR_PARALLELOGRAM,
    LUAR_QUADRIC,
    LUAR_CYLINDER, /* an open cylinder, which is exactly its bounding cylinder */
    LUAR_ANALYTIC, /* a body with an intersector of its own, such as a torus */
    LUAR_TRIANGLE,
    LUAR_CONVEX,
    LUAR_BAND_NODE,
    LUAR_INSTANCE,
    LUAR_REMOVED, /* its object has moved or been removed since the BVH was built */
    LUAR_KIND_BITS = 15,
    LUAR_HIDDEN_KIND_SHIFT = 27 /* see luar_world_hide */
} luar_primitive_kind;

typedef enum luar_primitive_flag {
    LUAR_CLEAR = 16,     /* some of it lets light through */
    LUAR_VARIED = 32,    /* its material, colour or shading normal depends on the element that was hit */
    LUAR_ONE_SIDED = 64, /* it emits only from its front */
    LUAR_CASTS_CAUSTICS = 128,     /* some of it may throw caustics */
    LUAR_ANCHORED = 256,           /* a sphere: see LUAR_ANCHOR_SHARE */
    LUAR_SKIPS_SHADOWS = 512,      /* unbent shadow rays ignore it: see luar_shape_ops.skips_shadows */
    LUAR_TRANSLUCENT_SOLID = 1024, /* it has subsurface scattering */
    LUAR_VOLUME_BOUNDARY = 2048,   /* it is no surface at all */
    LUAR_EMISSIVE = 4096,          /* some of it is sampled as a light */
    /* Which of a surface's optional attributes its hits have. */
    LUAR_HAS_TANGENTS = 1 << 20,
    LUAR_HAS_UV2 = 1 << 21,
    LUAR_HAS_ALPHA = 1 << 22,
    LUAR_HIDES_BACKS = 1 << 23, /* some of it has a single-sided material */
    LUAR_HIDDEN_FROM_CAMERA = LUAR_CAMERA_RAYS << 16,
    LUAR_SHADOWLESS = LUAR_SHADOW_RAYS << 16,
    LUAR_HIDDEN_FROM_REFLECTIONS = LUAR_REFLECTED_RAYS << 16,
    LUAR_HIDDEN = LUAR_HIDDEN_FROM_CAMERA | LUAR_SHADOWLESS | LUAR_HIDDEN_FROM_REFLECTIONS,
} luar_primitive_flag;

typedef struct luar_primitive {
    float center[3], radius;        /* a bounding sphere; the radius is 0 when there is none */
    float axis[3], cylinder_radius; /* a much thinner bounding cylinder through that centre, or zeros */
    int32_t material;
    int32_t flags; /* and the kind */
    int32_t solid; /* the glass or volume that it bounds */
    int32_t object;
    union {
        const struct luar_sphere_data *sphere; /* for raycasts */
        const luar_patch *patch;
        const luar_triangle *triangle;
        const luar_convex *convex;
        const luar_band_node *band_node;
        const luar_instance *instance;
    };
    const luar_mapping *mapping; /* only where a material may need it */
} luar_primitive;

static inline luar_primitive_kind primitive_kind(const luar_primitive *primitive) {
    return (luar_primitive_kind)(primitive->flags & LUAR_KIND_BITS);
}

/* A hit's element is a place in a BVH's order. This is its number in the body, or 0 if there is no BVH. */
static inline size_t element_item(const luar_instance *instance, size_t element) {
    return instance->accel.order ? instance->accel.order[element] : 0;
}

/* Which sphere, tube or triangle of its shape a hit is on, from 1. Other shapes have none, and give 0. */
static inline size_t element_number(const luar_primitive *primitives, int32_t primitive, int32_t element) {
    const luar_primitive *hit = &primitives[primitive];
    if (primitive_kind(hit) == LUAR_INSTANCE && !hit->instance->accel.body) hit = &primitives[element];
    if (primitive_kind(hit) == LUAR_TRIANGLE) return hit->triangle->number + 1;
    if (primitive_kind(hit) != LUAR_INSTANCE || !hit->instance->accel.order) return 0;
    const luar_shape *body = hit->instance->accel.body;
    size_t item = element_item(hit->instance, (size_t)element);
    return 1 + (shape_ops(body)->element_of_item ? shape_ops(body)->element_of_item(body, item) : item);
}

/* For any primitive but an instanced group. */
static inline int32_t element_material(const luar_primitive *primitive, size_t element) {
    const luar_instance *instance = primitive_kind(primitive) == LUAR_INSTANCE ? primitive->instance : NULL;
    if (!instance || !instance->part_materials) return primitive->material;
    return instance->part_materials[instance->parts[element_item(instance, element)]];
}
#endif
