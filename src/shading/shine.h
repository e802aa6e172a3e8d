/* Aims at lamps, and says how likely a direction was to be aimed in. Densities are per solid angle. */
#ifndef LUAR_SHINE_H
#define LUAR_SHINE_H
#include "shading/lamps.h"
#include "shading/programs.h"

/* Each sets all of *in, and narrows in->lanes, which the caller sets first. */
void aim_at_lamp(const luar_lamp *lamp, const v3 *from, const roll *r, incoming *in) KERNEL(aim_at_lamp);
void aim_at_many(const luar_lamps *all, const v3 *from, const roll *given, incoming *in) KERNEL(aim_at_many);

/* For lanes whose material emits: their lamps' numbers. */
void find_lamps(const luar_lamps *all, const chunk *c, const surface *s, unsigned lanes, vint *numbers)
    KERNEL(find_lamps);
/* The density with which aim_at_many would have sent these rays here. */
void lamp_density(const luar_lamps *all, const surface *s, unsigned bits, const vint *numbers, vfloat *pdf)
    KERNEL(lamp_density);
#endif
