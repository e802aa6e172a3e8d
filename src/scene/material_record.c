#include "scene/material_record.h"

#include <math.h>
#include <string.h>

static bool may_reach(const luar_material *material, luar_channel channel, float least) {
    return luar_channel_program(material, channel) || luar_channel_value(material, channel) >= least;
}

static bool is_always(const luar_material *material, luar_channel channel, float value) {
    return !luar_channel_program(material, channel) && luar_channel_value(material, channel) == value;
}

static bool may_have_color(const luar_material *material, luar_channel channel) {
    return luar_may_be_positive(material, channel) || luar_may_be_positive(material, channel + 1) ||
           luar_may_be_positive(material, channel + 2);
}

/* A whole coat of the same index leaves no interface beneath it. */
static bool has_dielectric_reflection(const luar_material *material) {
    bool is_matched = is_always(material, LUAR_COAT, 1) && !material->programs[LUAR_IOR] &&
                      is_always(material, LUAR_COAT_IOR, material->values[LUAR_IOR]) &&
                      !luar_may_be_positive(material, LUAR_FILM);
    return luar_may_be_positive(material, LUAR_SPECULAR) && !is_matched;
}

static int32_t lobes_of(const luar_material *material) {
    bool is_all_glass = material->is_principled && is_always(material, LUAR_TRANSMISSION, 1),
         is_all_metal = material->is_principled && is_always(material, LUAR_METALLIC, 1);
    const bool has_weight[LUAR_LOBE_COUNT] = {
        [LUAR_LOBE_SHEEN] = may_have_color(material, LUAR_SHEEN),
        [LUAR_LOBE_COAT] = luar_may_be_positive(material, LUAR_COAT),
        [LUAR_LOBE_DIELECTRIC] = luar_may_be_positive(material, LUAR_TRANSMISSION) && !is_all_metal,
        [LUAR_LOBE_REFLECTION] = luar_may_be_positive(material, LUAR_METALLIC) ||
                                 (has_dielectric_reflection(material) && !is_all_glass),
        [LUAR_LOBE_TRANSLUCENT] =
            luar_may_be_positive(material, LUAR_TRANSLUCENCY) && !is_all_glass && !is_all_metal,
        [LUAR_LOBE_SUBSURFACE] =
            luar_may_be_positive(material, LUAR_SUBSURFACE) && !is_all_glass && !is_all_metal,
        [LUAR_LOBE_DIFFUSE] = !is_all_glass && !is_all_metal,
        [LUAR_LOBE_PHONG] = luar_may_be_positive(material, LUAR_SPECULAR),
        [LUAR_LOBE_CUSTOM] = true,
    };
    int32_t lobes = 0;
    for (int i = 0; i < LUAR_LOBE_COUNT; i++) lobes |= has_weight[i] << i;
    return lobes & material->lobes;
}

static int32_t layer_flags_of(const luar_material *material) {
    if (material->kind != LUAR_LAYERED_MATERIAL) return 0;
    return LUAR_LAYERED | (luar_may_be_positive(material, LUAR_ANISOTROPY) ? LUAR_ANISOTROPIC : 0) |
           (luar_may_be_positive(material, LUAR_FILM) ? LUAR_HAS_FILM : 0);
}

static bool fills_solids(const luar_material *material) {
    return luar_material_is_glass(material) && !material->is_thin;
}

static int32_t flags_of(const luar_material *material) {
    int32_t flags = lobes_of(material) | layer_flags_of(material);
    if (luar_material_is_mapped(material)) flags |= LUAR_PROCEDURAL;
    if (material->bump || material->normal) flags |= LUAR_BUMPED;
    if (may_have_color(material, LUAR_EMISSION)) flags |= material->only_glows ? LUAR_GLOWS : LUAR_EMITS;
    if (material->programs[LUAR_OPACITY] || material->values[LUAR_OPACITY] < 1) flags |= LUAR_PARTLY_OPAQUE;
    if (flags & (LUAR_PARTLY_OPAQUE | 1 << LUAR_LOBE_TRANSLUCENT)) flags |= LUAR_UNSEALED;
    if (material->is_principled) flags |= LUAR_PRINCIPLED;
    if (material->is_untinted) flags |= LUAR_UNTINTED;
    if (material->takes_shape_colors) flags |= LUAR_TAKES_COLORS;
    if (material->is_single_sided && !fills_solids(material)) flags |= LUAR_SINGLE_SIDED;
    if (material->catches_shadows) flags |= LUAR_CATCHES;
    if (material->has_constant_fresnel) flags |= LUAR_CONSTANT_FRESNEL;
    if (material->uses_shininess && material->programs[LUAR_SHININESS]) flags |= LUAR_USES_SHININESS;
    luar_program *const *programs = material->programs;
    if (programs[LUAR_ABSORPTION] || programs[LUAR_IOR] || programs[LUAR_DISPERSION])
        flags |= LUAR_INTERIOR_VARIES;
    return flags;
}

static bool may_be_strong(const luar_material *material) {
    bool has_high_ior = material->programs[LUAR_IOR] ||
                        LUAR_REFLECTANCE_OF_IOR(material->values[LUAR_IOR]) >= LUAR_STRONG_SPECULAR;
    return may_reach(material, LUAR_METALLIC, LUAR_STRONG_METALLIC) ||
           (may_reach(material, LUAR_SPECULAR, LUAR_STRONG_SPECULAR) &&
            (has_high_ior || !material->is_principled));
}

static bool may_cast_caustics(const luar_material *material, const luar_material_record *record) {
    bool may_be_smooth = material->programs[LUAR_ROUGHNESS] || record->flags & LUAR_USES_SHININESS ||
                         record->values[LUAR_ROUGHNESS] <= LUAR_CAUSTIC_ROUGHNESS;
    return record->flags >> LUAR_LOBE_DIELECTRIC & 1 ||
           (record->flags >> LUAR_LOBE_REFLECTION & 1 && may_be_strong(material) && may_be_smooth);
}

static float transmittance_of(const luar_material *material, int32_t flags) {
    if (flags & LUAR_PARTLY_OPAQUE) return LUAR_NEEDS_SHADING;
    if (!(flags >> LUAR_LOBE_DIELECTRIC & 1)) return 0;
    /* Paths take a constant share to be refracted, so what may go straight on needs shading. */
    bool always_bends =
        !material->programs[LUAR_IOR] && fabsf(material->values[LUAR_IOR] - 1) > 2 * LUAR_MATCHED_IOR;
    bool is_constant =
        material->has_constant_fresnel && !material->programs[LUAR_TRANSMISSION] && always_bends;
    return is_constant ? material->values[LUAR_TRANSMISSION] : LUAR_NEEDS_SHADING;
}

luar_material_record luar_material_record_of(const luar_material *source) {
    luar_material defaults = luar_material_defaults();
    const luar_material *material = source ? source : &defaults;
    luar_material_record record = {.source = source};
    memcpy(record.values, material->values, sizeof record.values);
    if (material->kind == LUAR_MIXED_MATERIAL) {
        const luar_mixed_material *mix = (const luar_mixed_material *)material;
        record.flags = mix->flags;
        record.transmittance = mix->transmits ? LUAR_NEEDS_SHADING : 0;
        return record;
    }
    if (material->uses_shininess)
        record.values[LUAR_ROUGHNESS] = LUAR_ROUGHNESS_OF_SHININESS(material->values[LUAR_SHININESS], sqrtf);
    record.flags = flags_of(material);
    if (may_cast_caustics(material, &record)) record.flags |= LUAR_MAY_BE_SPECULAR;
    record.transmittance = transmittance_of(material, record.flags);
    return record;
}

static void take_interior(luar_material *mix, luar_program **programs, const luar_material *glass) {
    mix->lobes = 1 << LUAR_LOBE_DIELECTRIC;
    mix->values[LUAR_TRANSMISSION] = 1;
    mix->volume = glass->volume;
    for (int channel = LUAR_ABSORPTION; channel <= LUAR_DISPERSION; channel++) {
        if (channel == LUAR_TRANSMISSION) continue;
        mix->values[channel] = glass->values[channel];
        programs[channel] = glass->programs[channel];
    }
}

void luar_mix_init(luar_mixed_material *mix, luar_program **programs) {
    enum {
        OF_ANY_PART = LUAR_EMITS | LUAR_GLOWS | LUAR_PARTLY_OPAQUE | LUAR_MAY_BE_SPECULAR | LUAR_UNSEALED
    };
    mix->flags = LUAR_MIXED | LUAR_PROCEDURAL | LUAR_INTERIOR_VARIES | LUAR_SINGLE_SIDED;
    mix->depth = 1;
    int transmitting = 0;
    for (int i = 1; i >= 0; i--) {
        const luar_material *part = mix->parts[i];
        luar_material_record record = luar_material_record_of(part);
        mix->flags |= record.flags & OF_ANY_PART;
        if (!(record.flags & LUAR_SINGLE_SIDED)) mix->flags &= ~LUAR_SINGLE_SIDED;
        transmitting += record.transmittance != 0;
        if (fills_solids(part)) take_interior(&mix->material, programs, part);
        if (part->kind == LUAR_MIXED_MATERIAL && ((const luar_mixed_material *)part)->depth >= mix->depth)
            mix->depth = ((const luar_mixed_material *)part)->depth + 1;
    }
    /* The part that does not fill the solid may have another index, or let light straight through. */
    if (transmitting == 2) mix->flags |= LUAR_PARTLY_OPAQUE | LUAR_UNSEALED;
    mix->transmits = transmitting > 0;
}

bool luar_material_is_reflective(const luar_material_record *record) {
    bool is_glass = record->flags >> LUAR_LOBE_DIELECTRIC & 1 && !(record->flags & LUAR_CONSTANT_FRESNEL);
    return is_glass || record->values[LUAR_METALLIC] > 0;
}
