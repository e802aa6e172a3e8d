/* What lies on each side of glass or of a volume's boundary. Rays keep no stack of the media that they have
 * entered; the points on both sides are tested against the solids instead. So faces may coincide, the eye may
 * be anywhere, and an error at one hit does not carry over to the next. */
#ifndef LUAR_INTERFACE_H
#define LUAR_INTERFACE_H
#include "shading/surface.h"

/* Sets eta, thin, beyond and bounds_medium. Glass that lies hidden in other glass gets an opacity of 0. */
void resolve_interfaces(chunk *c) KERNEL(resolve_interfaces);
/* After that, in a world with volumes: sets `beyond` and bounds_medium wherever light may cross. */
void resolve_volumes(chunk *c) KERNEL(resolve_volumes);
/* The medium that points are in, to a ray that passes the solids with the flag `hidden`, which may be 0. */
void medium_at(chunk *c, const v3 *point, int32_t hidden, medium *found) KERNEL(medium_at);
/* Sets the index of refraction at the points in those lanes, and 1 in the others. */
void ior_at(chunk *c, const v3 *point, unsigned lanes, vfloat *ior) KERNEL(ior_at);
#endif
