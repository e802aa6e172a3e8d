/* Looks up each hit's primitive and material. */
#include "shading/bsdf/principled.h"
#include "shading/programs.h"

#include <string.h>

_Static_assert(offsetof(surface, subsurface_radius) - offsetof(surface, values) ==
                   LUAR_SUBSURFACE_RADIUS * sizeof(vfloat),
               "channels are in order");

/* The flags of the materials that need each group of channels. */
enum { GLASS = 1 << LUAR_LOBE_DIELECTRIC };
static const struct {
    luar_channel first;
    int needed_by;
} GROUPS[] = {
    {LUAR_EMISSION, LUAR_EMITS | LUAR_GLOWS | LUAR_PARTLY_OPAQUE | GLASS},
    {LUAR_SPECULAR, 1 << LUAR_LOBE_REFLECTION | 1 << LUAR_LOBE_PHONG | GLASS | LUAR_PRINCIPLED},
    {LUAR_ABSORPTION, LUAR_PARTLY_OPAQUE | GLASS | LUAR_PRINCIPLED},
    {LUAR_TRANSMISSION, GLASS},
};

INLINE void fetch_group(const chunk *c, surface *s, luar_channel first) {
    if (!vany(s->active)) return;
    fetch_rows(&s->values[first], 1, &c->world->tables.materials.items->values[first],
               sizeof(luar_material_record), s->material, s->active);
}

/* Layers are read from the materials themselves, so that the records of the rest stay small. */
static void fetch_layers(const chunk *c, surface *s) {
    vmask lanes = has_flag(s, LUAR_LAYERED);
    if (!vany(lanes)) return;
    float rows[LANES][LUAR_LAYER_CHANNELS];
    vint numbers = vlane_numbers();
    if (vall(vint_equal(s->material, s->material[first_lane(lanes)]) | ~lanes))
        lanes = vmask_of(1U << first_lane(lanes));
    FOR_EACH_BIT (lane, vbits(lanes)) {
        const luar_material *source = c->world->tables.materials.items[s->material[lane]].source;
        memcpy(rows[lane], ((const luar_layered_material *)source)->layers, sizeof *rows);
    }
    fetch_rows(&s->values[LUAR_FIRST_LAYER_CHANNEL], LUAR_LAYER_CHANNELS / 4, rows, sizeof *rows, numbers,
               lanes);
}

INLINE void collect_flags(chunk *c) {
    vint flags = {0};
    for (int i = 0; i < c->vectors; i++) flags |= c->surfaces[i].flags;
    for (int step = LANES / 2; step > 0; step /= 2)
        flags |= (vint)vpermute((vfloat)flags, vlane_numbers() ^ step);
    c->flags = flags[0] | (c->has_hidden ? LUAR_PARTLY_OPAQUE : 0);
}

static void describe(chunk *c, surface *s) {
    vfloat row[4];
    fetch_rows(row, 1, &c->world->tables.primitives.items->material, sizeof(luar_primitive), s->at.primitive,
               s->active);
    s->material = (vint)row[0];
    s->primitive_flags = (vint)row[1];
    s->solid = (vint)row[2];
    s->object = (vint)row[3];
    c->has_hidden |= vany(s->active & vflagged(s->primitive_flags, LUAR_HIDDEN));
    s->shading_normal = s->at.normal;
    s->lift = wide(0);
    s->tinted = no_lanes();
    if (vany(s->active & vflagged(s->primitive_flags, LUAR_VARIED))) describe_elements(c, s);
    fetch_group(c, s, LUAR_COLOR);
}

/* They still stop light, so a room whose walls face inwards stays shut. */
static void hide_backs(chunk *c) {
    for (surface *s = c->surfaces; s < c->surfaces + c->vectors; s++) {
        vmask backs = has_flag(s, LUAR_SINGLE_SIDED) & vless(s->at.side, 0);
        s->primitive_flags |= vint_select(backs, LUAR_HIDDEN_FROM_CAMERA | LUAR_HIDDEN_FROM_REFLECTIONS, 0);
        c->has_hidden |= vany(backs);
    }
    collect_flags(c);
}

void find_materials(chunk *c) {
    c->has_hidden = false;
    for (int i = 0; i < c->vectors; i++) describe(c, &c->surfaces[i]);
    collect_flags(c);
    if (c->flags & LUAR_SINGLE_SIDED) hide_backs(c);
}

/* Goes down one level of mixes, and narrows the range from *start to *end to that of the chosen part. */
static void choose_mix_part(const chunk *c, surface *s, const vfloat *u, vfloat *start, vfloat *end) {
    vmask lanes = has_flag(s, LUAR_MIXED);
    vfloat amount = s->values[LUAR_MIX_AMOUNT];
    vfloat border = vselect(vless(amount, 1), *end - amount * (*end - *start), *start);
    vmask first = lanes & vless(*u, border), second = lanes & ~first;
    *end = vselect(first, border, *end);
    *start = vselect(second, border, *start);
    s->material =
        vint_select(first, (vint)s->values[0], vint_select(second, (vint)s->values[1], s->material));
    vint kept = (s->flags & (LUAR_UNSEALED | LUAR_BLENDED)) |
                vint_select(lanes & vgreater(amount, 0) & vless(amount, 1), LUAR_BLENDED, 0);
    fetch_group(c, s, LUAR_COLOR);
    s->flags |= kept;
}

void choose_mix_parts(chunk *c, const vfloat u[], vfloat ends[]) {
    vfloat starts[CHUNK_VECTORS];
    for (int i = 0; i < c->vectors; i++) {
        starts[i] = wide(0);
        ends[i] = wide(1);
        c->surfaces[i].flags = wide_int(0);
        fetch_group(c, &c->surfaces[i], LUAR_COLOR);
    }
    collect_flags(c);
    while (c->flags & LUAR_MIXED) {
        run_mix_amounts(c);
        for (int i = 0; i < c->vectors; i++) choose_mix_part(c, &c->surfaces[i], &u[i], &starts[i], &ends[i]);
        collect_flags(c);
    }
}

void evaluate_materials(chunk *c) {
    surface *end = c->surfaces + c->vectors;
    for (surface *s = c->surfaces; s < end; s++) {
        if (!vany(s->tinted)) continue;
        s->color = v3_select(s->tinted & vflagged(s->flags, LUAR_TAKES_COLORS), s->tint, s->color);
    }
    for (size_t i = 0; i < sizeof GROUPS / sizeof *GROUPS; i++)
        for (surface *s = c->surfaces; c->flags & GROUPS[i].needed_by && s < end; s++)
            fetch_group(c, s, GROUPS[i].first);
    for (surface *s = c->surfaces; c->flags & LUAR_LAYERED && s < end; s++) fetch_layers(c, s);
    if (c->flags & LUAR_PROCEDURAL) run_materials(c);
    for (surface *s = c->surfaces; c->flags & LUAR_PRINCIPLED && s < end; s++) prepare_principled(s);
    for (surface *s = c->surfaces; c->flags & LUAR_USES_SHININESS && s < end; s++)
        s->roughness = vselect(has_flag(s, LUAR_USES_SHININESS),
                               LUAR_ROUGHNESS_OF_SHININESS(s->shininess, vsqrt), s->roughness);
    for (surface *s = c->surfaces; chunk_emits(c) && s < end; s++)
        s->emission =
            v3_keep(~(vflagged(s->primitive_flags, LUAR_ONE_SIDED) & vless(s->at.side, 0)), s->emission);
}

void describe_surfaces(chunk *c) {
    find_materials(c);
    if (c->flags & LUAR_MIXED) {
        vfloat halves[CHUNK_VECTORS], ends[CHUNK_VECTORS];
        for (int i = 0; i < c->vectors; i++) halves[i] = wide(0.5F);
        choose_mix_parts(c, halves, ends);
    }
    evaluate_materials(c);
}
