/* What path mode has learned of a scene, which an app keeps from frame to frame. */
#ifndef LUAR_BINDINGS_LEARNING_H
#define LUAR_BINDINGS_LEARNING_H
#include "bindings/core.h"

struct luar_learning *luar_check_learning(lua_State *L, int index);
#endif
