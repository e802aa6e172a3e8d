/* Looks up each hit's primitive and material. */
#include "shading/surface.h"

_Static_assert(offsetof(surface, ior) - offsetof(surface, values) == LUAR_IOR * sizeof(vfloat),
               "channels are in order");

static void describe(chunk *c, surface *s) {
    const luar_tables *tables = &c->world->tables;
    vfloat row[20];
    fetch_rows(row, 1, &tables->primitives.items->material, sizeof(luar_primitive), s->at.primitive,
               s->active);
    s->material = (vint)row[0];
    s->primitive_flags = (vint)row[1];
    s->solid = (vint)row[2];
    s->object = (vint)row[3];
    s->shading = s->at.normal;
    s->lift = wide(0);
    s->tinted = no_lanes();
    if (vany(s->active & vflagged(s->primitive_flags, LUAR_VARIED))) describe_elements(c, s);

    fetch_rows(row, 5, tables->materials.items, sizeof(luar_material_record), s->material, s->active);
#pragma GCC unroll 20
    for (int i = 0; i < LUAR_CHANNEL_COUNT; i++) s->values[i] = row[i];
    s->kind = (vint)row[LUAR_CHANNEL_COUNT];
    s->flags = (vint)row[LUAR_CHANNEL_COUNT + 1];
    if (vany(s->tinted)) {
        s->tinted &= vflagged(s->flags, LUAR_TAKES_COLORS);
        s->color = v3_select(s->tinted, s->tint, s->color);
    }
}

void describe_surfaces(chunk *c) {
    vint summary = {0}; /* kinds above flags */
    for (surface *s = c->surfaces; s < c->surfaces + c->vectors; s++) {
        describe(c, s);
        summary |= s->flags | wide_int(0x100) << s->kind;
    }
    for (int step = LANES / 2; step > 0; step /= 2)
        summary |= (vint)vpermute((vfloat)summary, vlane_numbers() ^ step);
    c->kinds = (unsigned)summary[0] >> 8;
    c->flags = summary[0] & 0xFF;
    if (c->flags & LUAR_PROCEDURAL) run_materials(c);
    if (!(c->flags & (LUAR_EMITS | LUAR_GLOWS))) return;
    for (surface *s = c->surfaces; s < c->surfaces + c->vectors; s++)
        s->emission =
            v3_keep(~(vflagged(s->primitive_flags, LUAR_ONE_SIDED) & vless(s->at.side, 0)), s->emission);
}
