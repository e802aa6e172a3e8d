#ifndef LUAR_WATERS_H
#define LUAR_WATERS_H
#include "scene/layout.h"

/* Brings every pool up to date, and sets the world's water_faces and open_water. */
bool luar_prepare_waters(luar_world *world, luar_effort effort, luar_error *error);
#endif
