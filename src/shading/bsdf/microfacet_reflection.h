/* Microfacet reflection, as the base and the coat share it. Each brings its own Fresnel term. What lies
 * beneath gets the light that the lobe's albedo leaves, as in OpenPBR. */
#ifndef LUAR_MICROFACET_REFLECTION_H
#define LUAR_MICROFACET_REFLECTION_H
#include "shading/bsdf/fresnel.h"
#include "shading/bsdf/microfacet.h"
#include "shading/surface.h"

#define WEAK_SPECULAR_ALPHA 0.04F /* up to which a weak reflection is specular: a roughness of 0.2 */
#define REGULARIZED_ALPHA 0.4F    /* any narrower, and a glossy floor in low sunlight speckles the walls */
#define CHANCE_BOOST 2.0F /* what is mirrored varies more than what is diffused, so it gets more samples */

/* `strong` reflections may cast caustics. */
INLINE void choose_width(lobe *l, reflection_lobe *r, vfloat roughness, vmask strong,
                         const bsdf_options *options) {
    vfloat alpha = roughness * roughness;
    if (options->regularizes)
        alpha = vselect(options->diffused & ~strong, vmax(alpha, REGULARIZED_ALPHA), alpha);
    r->alpha = alpha;
    r->widths = isotropic(alpha);
    l->delta = l->lanes & vless(alpha, DELTA_ALPHA);
    l->specular = l->lanes & ((strong & vless_equal(roughness, options->specular_roughness)) |
                              (~options->diffused & vless_equal(alpha, WEAK_SPECULAR_ALPHA)));
}

/* The share that dielectric facets reflect, in these lanes; 0 in the others. */
INLINE vfloat dielectric_albedo(vfloat eta, vfloat alpha, vfloat cosine, vmask lanes) {
    vmask smooth = lanes & vless(alpha, DELTA_ALPHA), rough = lanes & ~smooth;
    vfloat albedo = wide(0);
    if (vany(rough))
        albedo =
            vselect(rough, look_up_dielectric(luar_dielectric_albedo, wide_int(0), eta, alpha, cosine), 0);
    return vany(smooth) ? vselect(smooth, fresnel_dielectric(cosine, eta), albedo) : albedo;
}

/* `fresnel` is that of the facet wm, halfway between wo and wi, times the lobe's weight. */
INLINE lobe_value reflection_value(const reflection_lobe *r, v3 wo, v3 wi, v3 wm, v3 fresnel) {
    vmask above = vgreater(wi.z, 0);
    vfloat pdf = vselect(above, 0.25F * visible_normal_pdf(wo, wm, r->widths), 0);
    return (lobe_value){v3_keep(above, v3_scale(fresnel, pdf * smith_shadowing(wo, wi, r->widths))), pdf};
}

INLINE void widen_reflection(lobe *l, reflection_lobe *r, vmask lanes, float alpha) {
    r->widths.x = vselect(lanes, vmax(r->widths.x, alpha), r->widths.x);
    r->widths.y = vselect(lanes, vmax(r->widths.y, alpha), r->widths.y);
    l->delta &= ~lanes;
}
#endif
