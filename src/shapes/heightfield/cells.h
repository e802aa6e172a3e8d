/* What the kernels of height fields share. */
#ifndef LUAR_SHAPES_HEIGHTFIELD_CELLS_H
#define LUAR_SHAPES_HEIGHTFIELD_CELLS_H
#include "shapes/heightfield/heightfield.h"
#include "trace/context.h"

/* The heights in a cell, as corner + by_x x + by_z z + twist x z. */
typedef struct bilinear {
    vfloat corner, by_x, by_z, twist;
} bilinear;

INLINE bilinear heights_in_cell(const luar_heights *heights, vint x, vint z) {
    vint index = z * heights->counts[0] + x;
    vrecord near = vfetch(heights->samples, sizeof(float), index);
    vrecord far = vfetch(heights->samples + heights->counts[0], sizeof(float), index);
    return (bilinear){near.x, near.y - near.x, far.x - near.x, (far.y - far.x) - (near.y - near.x)};
}

INLINE vfloat height_in(const bilinear *p, vfloat x, vfloat z) {
    return p->corner + (p->by_x * x + (p->by_z + p->twist * x) * z);
}

INLINE float half_of(const luar_heights *heights, int k) { return 0.5F * (float)(heights->counts[k] - 1); }

/* In cells from the middle of the field. */
INLINE vfloat place_of(const luar_heights *heights, v3 p, int k) {
    return p.axis[k ? 2 : 0] * (float)heights->cells_per_length[k];
}

void intersect_heightfield(const trace_context *ctx, ray *rays, hit_record *hits, int vectors)
    KERNEL(intersect_heightfield);
#endif
