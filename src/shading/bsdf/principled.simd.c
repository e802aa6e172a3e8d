/* What the layers of OpenPBR Surface 1.1 do to each other's parameters. The rest is in the lobes. */
#include "shading/bsdf/principled.h"

#define LEAST_REFLECTANCE 1e-12F /* keeps a lobe for a film that lies on nothing, as a bubble's does */

/* A rough coat blurs what lies beneath it, on the way in and again on the way out. */
INLINE void roughen_base(surface *s, vmask lanes) {
    vfloat base = s->roughness * s->roughness, coat = s->coat_roughness * s->coat_roughness;
    vfloat both = vsqrt(vsqrt(vmin(base * base + 2 * coat * coat, 1)));
    s->roughness = vselect(lanes, s->roughness + s->coat * (both - s->roughness), s->roughness);
}

/* The coat, the sheen and any brushing are on the outside of a solid of glass. */
INLINE void uncover_inside(surface *s) {
    vmask inside =
        has_lobe(s, LUAR_LOBE_DIELECTRIC) & ~vint_equal(s->solid, LUAR_NONE) & vless(s->at.side, 0);
    s->flags &= ~vint_select(inside, 1 << LUAR_LOBE_COAT | 1 << LUAR_LOBE_SHEEN | LUAR_ANISOTROPIC, 0);
}

void prepare_principled(surface *s) {
    vmask lanes = has_flag(s, LUAR_PRINCIPLED), coated = has_lobe(s, LUAR_LOBE_COAT);
    if (!vany(lanes)) return;
    if (vany(coated & vgreater(s->coat_roughness, 0)))
        roughen_base(s, coated & vgreater(s->coat_roughness, 0));
    uncover_inside(s);
    coated = has_lobe(s, LUAR_LOBE_COAT);
    vfloat ior = s->ior;
    if (vany(coated))
        ior = vselect(coated, ior + s->coat * (vmax(ior / s->coat_ior, s->coat_ior / ior) - ior), ior);
    vfloat least = vselect(has_flag(s, LUAR_HAS_FILM), LEAST_REFLECTANCE, 0);
    vfloat reflectance = s->specular * vmax(LUAR_REFLECTANCE_OF_IOR(ior), least);
    if (vany(has_lobe(s, LUAR_LOBE_DIELECTRIC)))
        s->glass_specular = vmin((reflectance + 1e-9F) / (LUAR_REFLECTANCE_OF_IOR(s->ior) + 1e-9F), 1);
    s->specular = vselect(lanes, reflectance, s->specular);
}
