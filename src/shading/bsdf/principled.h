#ifndef LUAR_PRINCIPLED_H
#define LUAR_PRINCIPLED_H
#include "shading/surface.h"

/* Turns the parameters of principled materials into those that the lobes read. */
void prepare_principled(surface *s) KERNEL(prepare_principled);
#endif
