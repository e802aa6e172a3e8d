/* Closed contours of lines and cubic Bézier curves, and the straight edges that approximate them. */
#ifndef LUAR_OUTLINE_PATH_H
#define LUAR_OUTLINE_PATH_H
#include "base/error.h"
#include "base/memory.h"
#include "geometry/outline/xy.h"

enum { LUAR_MAX_OUTLINE_EDGES = 1000000 };

/* A line has its inner control points at its ends. */
typedef struct luar_bezier {
    luar_xy points[4];
} luar_bezier;

/* All zeros is an empty path, with the pen at the origin; luar_free(curves.items) ends it. */
typedef struct luar_path {
    LUAR_ARRAY(luar_bezier) curves;
    luar_xy start, pen;
    bool out_of_memory; /* reported by luar_path_flatten */
} luar_path;

void luar_path_move(luar_path *path, luar_xy to); /* closes the contour before it */
void luar_path_line(luar_path *path, luar_xy to);
void luar_path_quadratic(luar_path *path, luar_xy control, luar_xy to);
void luar_path_cubic(luar_path *path, luar_xy first, luar_xy second, luar_xy to);
void luar_path_close(luar_path *path);
luar_box luar_path_bounds(const luar_path *path); /* of the control points */

typedef struct luar_edge {
    luar_xy from, to;
    luar_xy normals[2]; /* of the true curve at each end, towards the edge's right */
    double around[2];   /* on a boundary: how far round its contour each end is, from 0 to 1 */
    bool is_crease;     /* it divides a region, and bounds nothing */
} luar_edge;

typedef LUAR_ARRAY(luar_edge) luar_edges;

/* Appends edges that stay within `tolerance` of the path, which must be closed. */
bool luar_path_flatten(const luar_path *path, double tolerance, luar_edges *edges, luar_error *error);

luar_box luar_edges_bounds(const luar_edges *edges); /* of closed contours */

static inline luar_xy edge_left(const luar_edge *edge) {
    return xy_left(xy_unit(xy_sub(edge->to, edge->from)));
}
static inline luar_xy edge_normal_at(const luar_edge *edge, double t) {
    return xy_unit(xy_lerp(edge->normals[0], edge->normals[1], t));
}
#endif
