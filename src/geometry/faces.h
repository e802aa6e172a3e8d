/* Turns shapes into faces: simple surfaces, each with a clip region that says where it is on its solid's
 * boundary. CSG is thus evaluated once, before tracing, and rays see tight boxes and no interval lists. */
#ifndef LUAR_FACES_H
#define LUAR_FACES_H
#include "base/error.h"
#include "geometry/shape.h"

typedef enum luar_term_kind {
    LUAR_TERM_ALL, /* inside every operand; everywhere, when it has none */
    LUAR_TERM_ANY,
    LUAR_TERM_ODD, /* inside an odd number of them */
    LUAR_TERM_QUADRIC,
    LUAR_TERM_BODY, /* a solid whose surface is not made of quadrics */
} luar_term_kind;

/* A region of space is an array of terms in prefix order: an operator, then each of its operands. */
typedef struct luar_term {
    luar_term_kind kind;
    bool inverted; /* only on quadrics, bodies and ODD */
    /* In a face's clip, on a plane or body that may coincide with part of the face: 1 if it is tested just in
     * front of the face, and -1 just behind. Otherwise 0. */
    int8_t side;
    uint32_t size; /* of this term and its operands: the next sibling is at this + size */
    union {
        luar_quadric quadric;
        struct {
            const luar_shape *shape;
            luar_affine to_local; /* to the coordinates of the shape's own fields */
        } body;
    };
} luar_term;

/* What a shape inherits from those around it. */
typedef struct luar_placement {
    luar_affine to_world;
    const luar_material *material; /* NULL when nothing has given one */
    luar_affine pattern_to_world;  /* to_world as it was where the material was attached */
    bool painted;                  /* the material replaces those further in */
    luar_ray_visibility visibility;
} luar_placement;

luar_placement luar_placement_at(const luar_affine *to_world);
/* Takes in the shape's own material, transform or visibility. */
luar_placement luar_placement_enter(const luar_placement *outer, const luar_shape *shape);

/* The uv parameterization: how q = to_chart(p) gives u and v. Angles are about y, in turns. */
typedef enum luar_chart {
    LUAR_CHART_FLAT,     /* q.x and q.y */
    LUAR_CHART_CYLINDER, /* the angle, and q.y */
    LUAR_CHART_SPHERE,   /* the angle, and the latitude from 0 at -y to 1 at +y */
    LUAR_CHART_TORUS,    /* the angle, and that round the tube, whose centre line has radius 1 */
    LUAR_CHART_BOX,      /* that of a side of the unit cube about the origin: the side that q is towards */
} luar_chart;

/* A thick annulus: the space between two heights and two distances from the y axis. */
typedef struct luar_annulus {
    float low, high, inner, outer;
} luar_annulus;

/* All in world coordinates. The pointers are valid only during the visitor's call. */
typedef struct luar_face {
    luar_term surface;     /* a quadric or a body, open meshes too; the outward normal leaves this region */
    const luar_term *clip; /* the face is the part of the surface in this region; NULL for all of it */
    luar_box bounds;       /* tight, never empty, and infinite only where the face is */
    bool encloses;         /* it bounds a solid, unless it is a mesh that turns out to be open */
    bool is_operand;       /* of a boolean, in which its shape counts as one solid */
    /* Set when the face is a whole parallelogram: the unit square of its flat chart. */
    bool is_parallelogram;
    luar_placement placement; /* of the shape that it came from, with the material that the face has */
    luar_chart chart;
    luar_affine to_chart;
    float uv_margin[2]; /* u and v run from this to 1 less this, where a flat chart gives 0 to 1 */
    luar_annulus band;  /* around a lathe's wall, in the chart's coordinates; else all zeros */
} luar_face;

typedef bool luar_face_visitor(void *context, const luar_face *face, luar_error *error);
typedef bool luar_region_visitor(void *context, const luar_term *region, luar_error *error);

/* Visits each face of the shape, always in the same order. `outer` does not yet include the shape's own
 * transform and material. */
bool luar_shape_faces(const luar_shape *shape, const luar_placement *outer, luar_face_visitor *visit,
                      void *context, luar_error *error);
/* The same faces in the same order. Booleans are evaluated on several threads, and `visit` runs on this one.
 */
bool luar_shape_faces_on_threads(const luar_shape *shape, const luar_placement *outer, int threads,
                                 luar_face_visitor *visit, void *context, luar_error *error);
/* Calls `visit` once, with the region that the shape fills. */
bool luar_shape_region(const luar_shape *shape, const luar_placement *outer, luar_region_visitor *visit,
                       void *context, luar_error *error);
/* The material that fills the shape: its first operand's. */
const luar_material *luar_shape_filling(const luar_shape *shape, const luar_placement *outer);
#endif
