#include "shading/material.h"

luar_material luar_material_defaults(luar_material_kind kind) {
    luar_material material = {.kind = kind, .takes_shape_colors = true};
    bool diffuse = kind == LUAR_MATTE || kind == LUAR_PLASTIC;
    for (int i = 0; i < 3; i++) material.values[LUAR_COLOR + i] = diffuse ? 0.5F : 1;
    material.values[LUAR_OPACITY] = 1;
    material.values[LUAR_SPECULAR] = kind == LUAR_PLASTIC ? 0.06F : 0;
    material.values[LUAR_SHININESS] = 200;
    material.values[LUAR_IOR] = 1.5F;
    return material;
}
