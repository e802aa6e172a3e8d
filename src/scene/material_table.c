/* The world's table of materials, and its list of the programs that they run. */
#include "scene/build/builder.h"

#include <string.h>

bool luar_is_opaque_and_dark(const luar_material *material) {
    luar_material_record entry = luar_material_record_of(material);
    return entry.transmittance == 0 && !(entry.flags & LUAR_EMITS);
}

bool luar_world_has_mirrors(const luar_world *world) {
    for (size_t i = 0; i < world->tables.materials.count; i++)
        if (luar_material_is_reflective(&world->tables.materials.items[i])) return true;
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
    for (int channel = 0; channel < luar_channel_count(material); channel++)
        if (!luar_use_program(builder, material->programs[channel])) return false;
    for (int field = 0; material->volume && field < LUAR_VOLUME_FIELD_COUNT; field++)
        if (!luar_use_program(builder, material->volume->programs[field])) return false;
    return luar_use_program(builder, material->normal) && luar_use_program(builder, material->bump) &&
           luar_use_program(builder, material->shade);
}

/* This may move the table. */
static bool use_parts(luar_builder *builder, const luar_mixed_material *mix, int32_t number) {
    int32_t parts[2];
    if (!luar_use_material(builder, mix->parts[0], &parts[0]) ||
        !luar_use_material(builder, mix->parts[1], &parts[1]))
        return false;
    memcpy(builder->tables->materials.items[number].parts, parts, sizeof parts);
    return true;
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
    tables->has_subsurface |= entry->flags >> LUAR_LOBE_SUBSURFACE & 1;
    tables->has_dielectric |= entry->flags >> LUAR_LOBE_DIELECTRIC & 1;
    if (!material || !(entry->flags & LUAR_PROCEDURAL) || entry->last_owner == builder->owner) return true;
    entry->last_owner = builder->owner;
    return use_programs(builder, material) &&
           (material->kind != LUAR_MIXED_MATERIAL ||
            use_parts(builder, (const luar_mixed_material *)material, *number));
}
