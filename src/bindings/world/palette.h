/* Copies of the materials that a world's simple shapes use, outside Lua's heap. Equal ones mostly share one.
 *
 * The caller keeps a table of anchors. It has, by the copy's address, each material that has programs. */
#ifndef LUAR_PALETTE_H
#define LUAR_PALETTE_H
#include "bindings/shading/material.h"

/* All zeros is an empty one. */
typedef struct luar_palette {
    struct luar_paint **buckets;
    size_t bucket_count, count;
} luar_palette;

/* Returns the copy of the material at `index`, with one more user; or NULL for nil. */
const luar_material *luar_palette_take(lua_State *L, luar_palette *palette, int anchors, int index);
/* These take a copy, or NULL. */
void luar_palette_release(lua_State *L, luar_palette *palette, int anchors, const luar_material *copy);
void luar_palette_push(lua_State *L, int anchors, const luar_material *copy);
/* Frees its table. The copies last until they are released. */
void luar_palette_forget(lua_State *L, luar_palette *palette);
#endif
