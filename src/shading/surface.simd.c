/* Looks up each hit's primitive and material. */
#include "shading/programs.h"

_Static_assert(offsetof(surface, dispersion) - offsetof(surface, values) == LUAR_DISPERSION * sizeof(vfloat),
               "channels are in order");

/* The flags of the materials that need each group of channels. */
enum { GLASS = 1 << LUAR_LOBE_DIELECTRIC };
static const struct {
    luar_channel first;
    int needed_by;
} GROUPS[] = {
    {LUAR_EMISSION, LUAR_EMITS | LUAR_GLOWS | LUAR_PARTLY_OPAQUE | GLASS},
    {LUAR_SPECULAR, 1 << LUAR_LOBE_REFLECTION | 1 << LUAR_LOBE_PHONG | GLASS},
    {LUAR_ABSORPTION, LUAR_PARTLY_OPAQUE | GLASS},
    {LUAR_TRANSMISSION, GLASS},
};

INLINE void fetch_group(const chunk *c, surface *s, luar_channel first) {
    fetch_rows(&s->values[first], 1, &c->world->tables.materials.items->values[first],
               sizeof(luar_material_record), s->material, s->active);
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
    if (vany(s->tinted)) {
        s->tinted &= vflagged(s->flags, LUAR_TAKES_COLORS);
        s->color = v3_select(s->tinted, s->tint, s->color);
    }
}

void describe_surfaces(chunk *c) {
    surface *end = c->surfaces + c->vectors;
    vint flags = {0};
    c->has_hidden = false;
    for (surface *s = c->surfaces; s < end; s++) {
        describe(c, s);
        flags |= s->flags;
    }
    for (int step = LANES / 2; step > 0; step /= 2)
        flags |= (vint)vpermute((vfloat)flags, vlane_numbers() ^ step);
    c->flags = flags[0] | (c->has_hidden ? LUAR_PARTLY_OPAQUE : 0);
    for (size_t i = 0; i < sizeof GROUPS / sizeof *GROUPS; i++)
        for (surface *s = c->surfaces; c->flags & GROUPS[i].needed_by && s < end; s++)
            fetch_group(c, s, GROUPS[i].first);
    if (c->flags & LUAR_PROCEDURAL) run_materials(c);
    for (surface *s = c->surfaces; c->flags & LUAR_USES_SHININESS && s < end; s++)
        s->roughness = vselect(has_flag(s, LUAR_USES_SHININESS),
                               LUAR_ROUGHNESS_OF_SHININESS(s->shininess, vsqrt), s->roughness);
    for (surface *s = c->surfaces; chunk_emits(c) && s < end; s++)
        s->emission =
            v3_keep(~(vflagged(s->primitive_flags, LUAR_ONE_SIDED) & vless(s->at.side, 0)), s->emission);
}
