#ifndef LUAR_BINDINGS_ENCODER_H
#define LUAR_BINDINGS_ENCODER_H
#include "bindings/core.h"
#include "formats/images/encoder.h"

luar_encoder *luar_new_encoder(lua_State *L, const luar_encoder_def *def); /* pushes it, or raises */
#endif
