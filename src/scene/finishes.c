/* The world's table of materials, and its list of the programs that they run. */
#include "scene/builder.h"

#include <string.h>

luar_finish luar_finish_of(const luar_material *source) {
    luar_material material = source ? *source : luar_material_defaults(LUAR_MATTE);
    luar_finish finish = {.kind = (int32_t)material.kind, .source = source};
    memcpy(finish.values, material.values, sizeof finish.values);
    if (luar_material_has_programs(source)) finish.flags |= LUAR_PROCEDURAL;
    const float *emission = &material.values[LUAR_EMISSION];
    if (material.programs[LUAR_EMISSION] || emission[0] > 0 || emission[1] > 0 || emission[2] > 0)
        finish.flags |= material.only_glows ? LUAR_GLOWS : LUAR_EMITS;
    if (material.programs[LUAR_OPACITY] || material.values[LUAR_OPACITY] < 1) finish.flags |= LUAR_SHEER;
    bool may_be_smooth =
        material.programs[LUAR_ROUGHNESS] || material.values[LUAR_ROUGHNESS] <= LUAR_SHINY_ROUGHNESS;
    if (material.kind == LUAR_GLASS || material.kind == LUAR_MIRROR ||
        (material.kind == LUAR_METAL && may_be_smooth))
        finish.flags |= LUAR_MAY_SHINE;
    if (material.catches_shadows) finish.flags |= LUAR_CATCHES;
    if (material.takes_shape_colors) finish.flags |= LUAR_TAKES_COLORS;

    if (material.kind == LUAR_GLASS || finish.flags & LUAR_SHEER || material.programs[LUAR_TRANSMISSION])
        finish.passes = LUAR_SHADE_TO_SEE;
    else if (material.kind == LUAR_PHONG)
        finish.passes = fmaxf(material.values[LUAR_TRANSMISSION], 0);
    return finish;
}

bool luar_is_plain(const luar_material *material) {
    luar_finish finish = luar_finish_of(material);
    return finish.passes == 0 && !(finish.flags & LUAR_EMITS);
}

bool luar_world_has_mirrors(const luar_world *world) {
    for (size_t i = 0; i < world->tables.finishes.count; i++) {
        const luar_finish *finish = &world->tables.finishes.items[i];
        if (finish->kind == LUAR_METAL || finish->kind == LUAR_MIRROR || finish->kind == LUAR_GLASS)
            return true;
        if (finish->values[LUAR_METALLIC] > 0) return true;
    }
    return false;
}

bool luar_use_program(luar_builder *builder, luar_program *program) {
    luar_program_use use = {program, builder->object};
    return !program || LUAR_PUSH(builder->tables->uses, use) || luar_out_of_memory(builder->error);
}

bool luar_use_field(luar_builder *builder, luar_program *program) {
    luar_program_use use = {program, builder->object};
    builder->planting->refused |= builder->planting->is_group;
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
        luar_pointer_map_at(&builder->finish_numbers, material ? (const void *)material : builder);
    if (!known) return luar_out_of_memory(builder->error);
    if (!*known) {
        if (!LUAR_PUSH(tables->finishes, luar_finish_of(material))) return luar_out_of_memory(builder->error);
        *known = (uint32_t)tables->finishes.count;
    }
    *number = (int32_t)*known - 1;
    luar_finish *finish = &tables->finishes.items[*number];
    if (!material || !(finish->flags & LUAR_PROCEDURAL) || finish->last_owner == builder->owner) return true;
    finish->last_owner = builder->owner;
    return use_programs(builder, material);
}
