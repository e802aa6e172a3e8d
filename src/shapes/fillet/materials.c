/* Gives a cell in which several materials meet a chain of mixes. Each adds one material to those before it.
 */
#include "scene/build/builder.h"
#include "shapes/fillet/fillet.h"

typedef struct fillet_mix {
    luar_mixed_material mix;
    luar_program *programs[LUAR_FIRST_LAYER_CHANNEL];
} fillet_mix;

/* A pattern keeps the coordinates of its own part. The material is copied, so that its number tells which. */
static bool map_apart(luar_builder *builder, luar_face *part, const luar_mapping **mappings) {
    const luar_rounder *rounder = &builder->input->rounder;
    const luar_material *material = part->placement.material;
    luar_mapping *mapping = (luar_mapping *)luar_round_mapping(rounder, part);
    part->placement.material = luar_arena_copy(rounder->arena, material, luar_material_size(material));
    if (!mapping || !part->placement.material) return luar_out_of_memory(builder->error);
    mapping->next = *mappings;
    *mappings = mapping;
    return luar_use_material(builder, part->placement.material, &mapping->material);
}

static const luar_material *mix_in(luar_arena *arena, const luar_material *before, const luar_material *next,
                                   int tag) {
    fillet_mix *made = luar_arena_allocate(arena, sizeof *made);
    if (!made) return NULL;
    made->mix = (luar_mixed_material){luar_material_defaults(), {before, next}, .body_part = (uint8_t)tag};
    made->mix.material.kind = LUAR_MIXED_MATERIAL;
    made->mix.material.programs = made->programs;
    luar_mix_init(&made->mix, made->programs);
    return &made->mix.material;
}

static bool add_mixed(luar_builder *builder, const luar_face *face, const luar_fillet_cell *cell) {
    luar_arena *arena = builder->input->rounder.arena;
    luar_face mixed = *face;
    const luar_material **material = &mixed.placement.material, plain = luar_material_defaults();
    const luar_mapping *mappings = NULL;
    for (int i = 0; i < cell->material_count; i++) {
        luar_face part = *face;
        part.placement = luar_fillet_placement(cell, i, &face->placement);
        if (luar_material_is_volume(part.placement.material)) return luar_add_analytic_face(builder, face);
        if (luar_material_is_mapped(part.placement.material) && !map_apart(builder, &part, &mappings))
            return false;
        const luar_material *next =
            part.placement.material ? part.placement.material : luar_arena_copy(arena, &plain, sizeof plain);
        *material = i == 0 || !next ? next : mix_in(arena, *material, next, i + 1);
        if (!*material) return luar_out_of_memory(builder->error);
    }
    if (!luar_add_analytic_face(builder, &mixed)) return false;
    if (mappings) builder->tables->primitives.items[builder->tables->primitives.count - 1].mapping = mappings;
    return true;
}

bool luar_add_fillet_cell(luar_builder *builder, const luar_face *face) {
    const luar_fillet_cell *cell = (const luar_fillet_cell *)face->surface.body.shape;
    if (!luar_use_region(builder, &face->surface)) return false;
    if (cell->material_count == 1 || face->placement.painted) return luar_add_analytic_face(builder, face);
    /* Each instance of a group could give another material to the parts that have none. */
    return !luar_may_instance(builder) || add_mixed(builder, face, cell);
}
