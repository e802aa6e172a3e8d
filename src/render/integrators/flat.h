/* What the flat integrator shows of a surface. */
#ifndef LUAR_FLAT_H
#define LUAR_FLAT_H
#include "render/render.h"
#include "shading/bsdf/bsdf.h"

INLINE vfloat element_numbers(const chunk *c, const surface *s) {
    vfloat numbers = wide(0);
    FOR_EACH_BIT (lane, vbits(s->active))
        numbers[lane] = (float)element_number(c->world->tables.primitives.items, s->at.primitive[lane],
                                              s->at.element[lane]);
    return numbers;
}

/* `distance` is from the camera. */
INLINE v3 flat_value(const chunk *c, const surface *s, luar_pass pass, vfloat distance) {
    switch (pass) {
    case LUAR_PASS_DEPTH: return v3_all(distance);
    case LUAR_PASS_NORMAL: return s->shading_normal;
    case LUAR_PASS_OBJECT: return v3_all(vto_float(s->object + 1));
    case LUAR_PASS_ELEMENT: return v3_all(element_numbers(c, s));
    case LUAR_PASS_ALBEDO: return v3_min(s->color, v3_all(1));
    case LUAR_PASS_GUIDE:
    case LUAR_PASS_PICTURE: break;
    }
    return unlit_color(c, s);
}
#endif
