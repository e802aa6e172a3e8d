/* Shapes that are hidden from some kinds of ray. Those rays take the null lobe, as at a cut-out.
 *
 * Once a path has left a diffuse lobe it gathers light, so it passes whatever shadow rays and photons pass.
 * All three then agree on where the shadows are. */
#ifndef LUAR_VISIBILITY_H
#define LUAR_VISIBILITY_H
#include "render/states.h"
#include "shading/surface.h"

/* Takes the flags of a primitive or an emitter, and of a path. A ray that has only been refracted sees all
 * that the camera or a mirror does. */
INLINE vmask is_hidden_from(vint hidden, vint path_flags) {
    vint wanted = vint_select(vflagged(path_flags, PATH_REFLECTED), 0, LUAR_HIDDEN_FROM_CAMERA) |
                  vint_select(vflagged(path_flags, PATH_SCATTERED), LUAR_HIDDEN_FROM_REFLECTIONS, 0);
    wanted = vint_select(vflagged(path_flags, PATH_DIFFUSED), LUAR_SHADOWLESS, wanted);
    return vint_equal(hidden & wanted, wanted);
}

INLINE vmask is_shadowless(const surface *s) {
    return s->active & vflagged(s->primitive_flags, LUAR_SHADOWLESS);
}

/* The flag that a bounce earns. Reflections within glass earn none, so a ray that has got in finds the way
 * out. */
INLINE vint reflection_flag(const surface *s, vmask transmitted) {
    vmask within = vless(s->at.side, 0) & ~vint_equal(s->solid, LUAR_NONE);
    return vint_select(transmitted | within, 0, PATH_REFLECTED);
}

/* Leaves these lanes only the null lobe. A ray leaves hidden glass, since it may have begun inside, but never
 * enters it. Interfaces have been resolved. */
INLINE void hide_surface(surface *s, vmask lanes) {
    s->opacity = vselect(lanes, 0, s->opacity);
    s->absorption = v3_keep(~lanes, s->absorption);
    s->bounds_medium &= ~lanes | vless(s->at.side, 0);
    s->is_wall &= ~lanes;
}

/* An emissive shape that has no shadow would shine through itself, and so twice. Gives the lanes that meet
 * its far side, and keeps PATH_IN_EMITTER. */
INLINE vmask cross_shadowless_emitter(const surface *s, vmask lanes, vint *flags) {
    lanes &= (vflagged(s->primitive_flags, LUAR_EMISSIVE) | has_flag(s, LUAR_GLOWS)) &
             ~vflagged(s->primitive_flags, LUAR_ONE_SIDED);
    vmask enters = lanes & vgreater(s->at.side, 0), was_inside = vflagged(*flags, PATH_IN_EMITTER);
    *flags = (*flags & ~vint_select(lanes, PATH_IN_EMITTER, 0)) | vint_select(enters, PATH_IN_EMITTER, 0);
    return lanes & ~enters & was_inside;
}
#endif
