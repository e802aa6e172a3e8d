/* The null lobe: light that crosses a surface without turning. Crossing one is not a bounce. */
#include "shading/bsdf/bsdf.h"
#include "shading/bsdf/glass.h"

INLINE v3 transmitted_by_glass(const surface *s, vmask lanes, bool may_be_principled) {
    /* An unbent ray is not the one that would leave glass here, so it is taken as entering. */
    vfloat eta = vselect(s->thin, s->eta, vmax(s->eta, 1 / s->eta));
    vfloat cosine = vabs(v3_dot(s->shading_normal, s->at.wo));
    v3 light = v3_scale(dielectric_tint(s), dielectric_share(s));
    if (may_be_principled && vany(lanes & has_lobe(s, LUAR_LOBE_SHEEN))) sheen_ops.filter(s, &cosine, &light);
    if (may_be_principled && vany(lanes & has_lobe(s, LUAR_LOBE_COAT))) coat_ops.filter(s, &cosine, &light);
    return v3_keep(
        lanes, v3_mul(light, v3_sub(v3_all(1), dielectric_reflectance(s, cosine, eta, may_be_principled))));
}

INLINE void pass_through(const surface *s, passthrough kind, bool may_be_principled, v3 *share) {
    vmask glass = has_lobe(s, LUAR_LOBE_DIELECTRIC), straight = no_lanes();
    if (kind != PASS_OPACITY && vany(glass)) straight = kind == PASS_UNBENT ? glass : transmits_straight(s);
    v3 clear = v3_sub(v3_all(1), v3_keep(~(may_be_principled ? glass | has_flag(s, LUAR_PRINCIPLED) : glass),
                                         s->absorption));
    *share = v3_mix(clear, vany(straight) ? transmitted_by_glass(s, straight, may_be_principled) : v3_all(0),
                    s->opacity);
}

OUT_OF_LINE void pass_through_principled(const surface *s, passthrough kind, v3 *share) {
    pass_through(s, kind, true, share);
}

void bsdf_passthrough(const surface *s, passthrough kind, v3 *share) {
    if (vany(has_flag(s, LUAR_PRINCIPLED)))
        pass_through_principled(s, kind, share);
    else
        pass_through(s, kind, false, share);
}
