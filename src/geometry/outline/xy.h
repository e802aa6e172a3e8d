/* Points and directions in the plane of an outline. */
#ifndef LUAR_OUTLINE_XY_H
#define LUAR_OUTLINE_XY_H
#include "math/vector.h"

typedef struct luar_xy {
    double x, y;
} luar_xy;

static inline luar_xy xy(double x, double y) { return (luar_xy){x, y}; }
static inline luar_xy xy_add(luar_xy a, luar_xy b) { return xy(a.x + b.x, a.y + b.y); }
static inline luar_xy xy_sub(luar_xy a, luar_xy b) { return xy(a.x - b.x, a.y - b.y); }
static inline luar_xy xy_scale(luar_xy a, double s) { return xy(a.x * s, a.y * s); }
static inline luar_xy xy_along(luar_xy from, luar_xy direction, double t) {
    return xy_add(from, xy_scale(direction, t));
}
static inline luar_xy xy_lerp(luar_xy a, luar_xy b, double t) { return xy_along(a, xy_sub(b, a), t); }
static inline double xy_dot(luar_xy a, luar_xy b) { return a.x * b.x + a.y * b.y; }
static inline double xy_cross(luar_xy a, luar_xy b) { return a.x * b.y - a.y * b.x; }
static inline double xy_length(luar_xy a) { return sqrt(xy_dot(a, a)); }
static inline double xy_distance(luar_xy a, luar_xy b) { return xy_length(xy_sub(a, b)); }
static inline bool xy_equal(luar_xy a, luar_xy b) { return a.x == b.x && a.y == b.y; }
/* Zero stays zero. */
static inline luar_xy xy_unit(luar_xy a) {
    double length = xy_length(a);
    return length > 0 ? xy(a.x / length, a.y / length) : a;
}
/* Quarter turns, with y up. */
static inline luar_xy xy_left(luar_xy a) { return xy(-a.y, a.x); }
static inline luar_xy xy_right(luar_xy a) { return xy(a.y, -a.x); }
static inline luar_xy xy_turned(luar_xy a, double radians) {
    return xy_along(xy_scale(a, cos(radians)), xy_left(a), sin(radians));
}

/* Where the point of a segment that is nearest to p lies, from 0 at `from` to 1 at `to`. */
static inline double xy_nearest(luar_xy from, luar_xy to, luar_xy p) {
    luar_xy along = xy_sub(to, from);
    double ahead = xy_dot(xy_sub(p, from), along), whole = xy_dot(along, along);
    return ahead <= 0 ? 0 : ahead >= whole ? 1 : ahead / whole;
}

static inline luar_vec3 xy_at(luar_xy p, double z) { return vec3(p.x, p.y, z); }
static inline luar_box xy_box(luar_xy a, luar_xy b) {
    return (luar_box){vec3_min(xy_at(a, 0), xy_at(b, 0)), vec3_max(xy_at(a, 0), xy_at(b, 0))};
}
static inline double xy_box_size(luar_box box) { return fmax(box.max.x - box.min.x, box.max.y - box.min.y); }
#endif
