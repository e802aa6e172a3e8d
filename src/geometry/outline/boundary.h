/* The boundary of what some contours fill: contours that neither cross nor touch. */
#ifndef LUAR_OUTLINE_BOUNDARY_H
#define LUAR_OUTLINE_BOUNDARY_H
#include "geometry/outline/triangulation.h"

/* Appends one contour after another, each in order and with the inside on its left. `plan` is of `edges`.
 * Sets *is_of_plan if nothing was moved or left out: the plan is then one of the boundary too, and refers to
 * that. */
bool luar_trace_boundary(luar_edges *boundary, luar_triangulation *plan, const luar_edges *edges,
                         double spacing, bool *is_of_plan, luar_error *error);
/* Where the contour that begins at `first` ends. */
size_t luar_contour_end(const luar_edges *boundary, size_t first);
/* Gives both sides one normal at each corner that turns by less than that. */
void luar_smooth_corners(luar_edges *boundary, double degrees);
#endif
