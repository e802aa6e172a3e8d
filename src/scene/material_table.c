/* The world's table of materials, and its list of the programs that they run. */
#include "scene/build/builder.h"

#include <string.h>

luar_material_record luar_material_record_of(const luar_material *source) {
    luar_material material = source ? *source : luar_material_defaults(LUAR_MATTE);
    luar_material_record entry = {.kind = (int32_t)material.kind, .source = source};
    memcpy(entry.values, material.values, sizeof entry.values);
    if (luar_material_has_programs(source)) entry.flags |= LUAR_PROCEDURAL;
    const float *emission = &material.values[LUAR_EMISSION];
    if (material.programs[LUAR_EMISSION] || emission[0] > 0 || emission[1] > 0 || emission[2] > 0)
        entry.flags |= material.only_glows ? LUAR_GLOWS : LUAR_EMITS;
    if (material.programs[LUAR_OPACITY] || material.values[LUAR_OPACITY] < 1)
        entry.flags |= LUAR_PARTLY_OPAQUE;
    bool may_be_smooth =
        material.programs[LUAR_ROUGHNESS] || material.values[LUAR_ROUGHNESS] <= LUAR_CAUSTIC_ROUGHNESS;
    if (material.kind == LUAR_GLASS || material.kind == LUAR_MIRROR ||
        (material.kind == LUAR_METAL && may_be_smooth))
        entry.flags |= LUAR_MAY_BE_SPECULAR;
    if (material.catches_shadows) entry.flags |= LUAR_CATCHES;
    if (material.takes_shape_colors) entry.flags |= LUAR_TAKES_COLORS;

    if (material.kind == LUAR_GLASS || entry.flags & LUAR_PARTLY_OPAQUE ||
        material.programs[LUAR_TRANSMISSION])
        entry.transmittance = LUAR_NEEDS_SHADING;
    else if (material.kind == LUAR_PHONG)
        entry.transmittance = fmaxf(material.values[LUAR_TRANSMISSION], 0);
    return entry;
}

bool luar_is_opaque_and_dark(const luar_material *material) {
    luar_material_record entry = luar_material_record_of(material);
    return entry.transmittance == 0 && !(entry.flags & LUAR_EMITS);
}

bool luar_world_has_mirrors(const luar_world *world) {
    for (size_t i = 0; i < world->tables.materials.count; i++) {
        const luar_material_record *entry = &world->tables.materials.items[i];
        if (entry->kind == LUAR_METAL || entry->kind == LUAR_MIRROR || entry->kind == LUAR_GLASS) return true;
        if (entry->values[LUAR_METALLIC] > 0) return true;
    }
    return false;
}

bool luar_use_program(luar_builder *builder, luar_program *program) {
    luar_program_use use = {program, builder->object};
    return !program || LUAR_PUSH(builder->tables->uses, use) || luar_out_of_memory(builder->error);
}

bool luar_use_field(luar_builder *builder, luar_program *program) {
    luar_program_use use = {program, builder->object};
    builder->input->rejected |= builder->input->is_group;
    return LUAR_PUSH(builder->tables->fields, use) || luar_out_of_memory(builder->error);
}

static bool use_programs(luar_builder *builder, const luar_material *material) {
    for (int channel = 0; channel < LUAR_CHANNEL_COUNT; channel++)
        if (!luar_use_program(builder, material->programs[channel])) return false;
    return luar_use_program(builder, material->bump) && luar_use_program(builder, material->shade);
}

bool luar_use_material(luar_builder *builder, const luar_material *material, int32_t *number) {
    luar_tables *tables = builder->tables;
    uint32_t *known =
        luar_pointer_map_at(&builder->material_numbers, material ? (const void *)material : builder);
    if (!known) return luar_out_of_memory(builder->error);
    if (!*known) {
        if (!LUAR_PUSH(tables->materials, luar_material_record_of(material)))
            return luar_out_of_memory(builder->error);
        *known = (uint32_t)tables->materials.count;
    }
    *number = (int32_t)*known - 1;
    luar_material_record *entry = &tables->materials.items[*number];
    if (!material || !(entry->flags & LUAR_PROCEDURAL) || entry->last_owner == builder->owner) return true;
    entry->last_owner = builder->owner;
    return use_programs(builder, material);
}
