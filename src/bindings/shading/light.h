#ifndef LUAR_BINDINGS_LIGHT_H
#define LUAR_BINDINGS_LIGHT_H
#include "shading/lights/light.h"

#define LUAR_LIGHT_CLASS "luar.light" /* a userdata that holds a luar_light */
#endif
