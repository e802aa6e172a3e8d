#include "shading/programs.h"

#include "shading/mapping.h"
#include "shading/tangent.h"
#include "trace/shape_kernels.h"

/* The lanes of a chunk that have one material. */
typedef struct selection {
    surface *surfaces;
    int vectors;
    const luar_material *material;
    vmask lanes[CHUNK_VECTORS], rest[CHUNK_VECTORS];
    int count;
    int first;                     /* no vector before this has any left */
    surface_footprint *footprints; /* NULL where textures are read unfiltered */
} selection;

#define EACH_SELECTED(i, chosen)                                                                             \
    for (int i = (chosen)->first; i < (chosen)->vectors; i++)                                                \
        if (vany((chosen)->lanes[i]))

static void begin_selecting(chunk *c, selection *chosen) {
    chosen->surfaces = c->surfaces;
    chosen->vectors = c->vectors;
    chosen->first = 0;
    chosen->footprints = c->has_footprints ? c->footprints : NULL;
}

static bool select_next(const chunk *c, selection *chosen) {
    while (chosen->first < c->vectors && !vany(chosen->rest[chosen->first])) chosen->first++;
    if (chosen->first == c->vectors) return false;
    int32_t number = c->surfaces[chosen->first].material[first_lane(chosen->rest[chosen->first])];
    chosen->material = c->world->tables.materials.items[number].source;
    chosen->count = 0;
    for (int i = chosen->first; i < c->vectors; i++) {
        chosen->lanes[i] = chosen->rest[i] & vint_equal(c->surfaces[i].material, number);
        chosen->rest[i] &= ~chosen->lanes[i];
        chosen->count += vcount(chosen->lanes[i]);
    }
    return true;
}

static void run(chunk *c, const luar_program *program, int count) {
    const float *inputs[LUAR_INPUT_COUNT];
    float *outputs[LUAR_SLOPE_COUNT];
    for (int i = 0; i < LUAR_INPUT_COUNT; i++) inputs[i] = c->rows.inputs[i];
    for (int i = 0; i < LUAR_SLOPE_COUNT; i++) outputs[i] = c->rows.outputs[i];
    tape_run(c->machine, program->tape, inputs, outputs, count);
}

void run_on_rows(chunk *c, const luar_program *program, int count) {
    if (luar_tape_inputs(program->tape) >> LUAR_INPUT_TIME & 1)
        for (int i = 0; i < count; i += LANES) vstore(&c->rows.inputs[LUAR_INPUT_TIME][i], wide(c->time));
    if (count > 0) run(c, program, count);
}

/* What a mesh's vertices may hold, with a stand-in where they do not. */
static vfloat vertex_input_of(const surface *s, unsigned input) {
    vmask has_uv2 = has_primitive_flag(s, LUAR_HAS_UV2);
    if (input == LUAR_INPUT_UV2) return vselect(has_uv2, s->second_u, s->at.u);
    if (input < LUAR_INPUT_COLOR) return vselect(has_uv2, s->second_v, s->at.v);
    if (input < LUAR_INPUT_ALPHA) return vselect(s->tinted, s->tint.axis[input - LUAR_INPUT_COLOR], 1);
    return vselect(has_primitive_flag(s, LUAR_HAS_ALPHA), s->vertex_alpha, 1);
}

INLINE vfloat input_of(const chunk *c, const surface *s, const light_sample *light, unsigned input) {
    if (input < LUAR_INPUT_POSITION) return s->pattern.axis[input];
    if (input < LUAR_INPUT_NORMAL)
        return s->at.position.axis[input - LUAR_INPUT_POSITION] +
               (float)c->world->origin.axis[input - LUAR_INPUT_POSITION];
    if (input < LUAR_INPUT_VIEW) return s->shading_normal.axis[input - LUAR_INPUT_NORMAL];
    if (input < LUAR_INPUT_UV) return s->at.wo.axis[input - LUAR_INPUT_VIEW];
    if (input < LUAR_INPUT_TIME) return input == LUAR_INPUT_UV ? s->at.u : s->at.v;
    if (input == LUAR_INPUT_TIME) return wide(c->time);
    if (input >= LUAR_INPUT_UV2) return vertex_input_of(s, input);
    if (input >= LUAR_INPUT_TANGENT) return s->tangent.axis[input - LUAR_INPUT_TANGENT];
    if (input < LUAR_INPUT_LIGHT_COLOR)
        return light ? light->wi.axis[input - LUAR_INPUT_LIGHT_DIRECTION]
                     : s->shading_normal.axis[input - LUAR_INPUT_LIGHT_DIRECTION];
    return light ? light->light.axis[input - LUAR_INPUT_LIGHT_COLOR] : wide(PI);
}

static void put_footprint_input(chunk *c, const selection *chosen, unsigned input, bool is_emission) {
    unsigned place = input - LUAR_INPUT_FOOTPRINT;
    int at = 0;
    EACH_SELECTED (i, chosen) {
        vfloat value = wide(0);
        if (chosen->footprints) {
            const surface_footprint *f = &chosen->footprints[i];
            value = input == LUAR_INPUT_MAX_TAPS
                        ? f->max_taps
                        : f->axes[place / LUAR_SLOPE_COUNT][place % LUAR_SLOPE_COUNT];
            if (is_emission) value = vselect(f->needs_exact_emission, 0, value);
        }
        put_row(c->rows.inputs[input], at, value, chosen->lanes[i]);
        at += vcount(chosen->lanes[i]);
    }
}

/* With no lights, a shader sees one face on that makes a white matte surface show 1. */
static void run_selected(chunk *c, const selection *chosen, const luar_program *program,
                         const light_sample *lights) {
    uint64_t needed = luar_tape_inputs(program->tape);
    FOR_EACH_BIT (input, (unsigned)(needed & LUAR_INPUT_BITS(0, LUAR_INPUT_MAX_TAPS))) {
        int at = 0;
        EACH_SELECTED (i, chosen) {
            put_row(c->rows.inputs[input], at,
                    input_of(c, &chosen->surfaces[i], lights ? &lights[i] : NULL, input), chosen->lanes[i]);
            at += vcount(chosen->lanes[i]);
        }
    }
    FOR_EACH_BIT (offset, (unsigned)(needed >> LUAR_INPUT_MAX_TAPS))
        put_footprint_input(c, chosen, LUAR_INPUT_MAX_TAPS + offset,
                            program == chosen->material->programs[LUAR_EMISSION] ||
                                chosen->material->kind == LUAR_MIXED_MATERIAL);
    run(c, program, chosen->count);
}

static void take_normal(chunk *c, const selection *chosen) {
    int at = 0;
    EACH_SELECTED (i, chosen) {
        v3 local;
        for (int k = 0; k < 3; k++) local.axis[k] = take_row(c->rows.outputs[k], at, chosen->lanes[i]);
        apply_normal_map(&c->surfaces[i], local, chosen->lanes[i]);
        at += vcount(chosen->lanes[i]);
    }
}

static void take_bump(chunk *c, const selection *chosen) {
    int at = 0;
    EACH_SELECTED (i, chosen) {
        vfloat slopes[LUAR_SLOPE_COUNT];
        for (int k = 0; k < LUAR_SLOPE_COUNT; k++)
            slopes[k] = take_row(c->rows.outputs[k], at, chosen->lanes[i]);
        apply_bump(c, &c->surfaces[i], vbits(chosen->lanes[i]), slopes);
        at += vcount(chosen->lanes[i]);
    }
}

static void take_channel(chunk *c, const selection *chosen, luar_channel channel) {
    luar_channel_range range = luar_range_of_channel(channel);
    int at = 0;
    EACH_SELECTED (i, chosen) {
        surface *s = &chosen->surfaces[i];
        vmask lanes = chosen->lanes[i];
        for (unsigned k = 0; k < (unsigned)range.count; k++)
            s->values[channel + k] =
                vselect(lanes, vclamp(take_row(c->rows.outputs[k], at, lanes), range.least, range.most),
                        s->values[channel + k]);
        if (channel == LUAR_COLOR && vany(s->tinted))
            s->color = v3_select(lanes & s->tinted & has_flag(s, LUAR_TAKES_COLORS),
                                 v3_mul(s->color, s->tint), s->color);
        at += vcount(lanes);
    }
}

#define UV_INPUTS LUAR_INPUT_BITS(LUAR_INPUT_UV, 2)
#define TANGENT_INPUTS LUAR_INPUT_BITS(LUAR_INPUT_TANGENT, 3)
/* Either axis will do, since a tape that reads one reads the other. */
#define FOOTPRINT_INPUTS(slope, count) LUAR_INPUT_BITS(LUAR_INPUT_FOOTPRINT + (slope), count)

static uint64_t inputs_of(const luar_program *program) {
    return program ? luar_tape_inputs(program->tape) : 0;
}

/* Sets the coordinates that the material's programs read, and applies its normal map and then its bump. */
static void prepare_inputs(chunk *c, const selection *chosen, uint64_t inputs) {
    const luar_program *normal = chosen->material->normal, *bump = chosen->material->bump;
    uint64_t axes = chosen->footprints ? inputs & FOOTPRINT_INPUTS(0, LUAR_SLOPE_COUNT) : 0;
    bool with_tangent = normal || inputs & TANGENT_INPUTS;
    bool with_uv = inputs & (UV_INPUTS | LUAR_INPUT_BITS(LUAR_INPUT_UV2, 2));
    bool with_slopes =
        with_tangent || inputs_of(bump) & UV_INPUTS || axes & FOOTPRINT_INPUTS(LUAR_SLOPE_UV, 2);
    EACH_SELECTED (i, chosen) {
        surface *s = &c->surfaces[i];
        unsigned lanes = vbits(chosen->lanes[i]);
        map_surface(c, s, lanes, with_slopes || with_uv, with_slopes);
        if (with_tangent) set_tangent(s, chosen->lanes[i]);
        if (axes)
            map_footprint(c, s, lanes, axes & FOOTPRINT_INPUTS(LUAR_SLOPE_P, 3), &chosen->footprints[i]);
    }
    if (normal) {
        run_selected(c, chosen, normal, NULL);
        take_normal(c, chosen);
    }
    if (!bump) return;
    run_selected(c, chosen, bump, NULL);
    take_bump(c, chosen);
    if (!with_tangent) return;
    EACH_SELECTED (i, chosen) tilt_tangent(&c->surfaces[i], chosen->lanes[i]);
}

static void run_material(chunk *c, const selection *chosen) {
    const luar_material *material = chosen->material;
    uint64_t inputs = inputs_of(material->normal) | inputs_of(material->bump) | inputs_of(material->shade);
    if (material->kind == LUAR_LAYERED_MATERIAL && luar_may_be_positive(material, LUAR_ANISOTROPY))
        inputs |= TANGENT_INPUTS;
    int channels = luar_channel_count(material);
    for (int channel = 0; channel < channels; channel++) inputs |= inputs_of(material->programs[channel]);
    prepare_inputs(c, chosen, inputs);
    for (int channel = 0; channel < channels; channel++) {
        if (!material->programs[channel] || (channel == LUAR_AMBIENT && !c->has_ambient)) continue;
        run_selected(c, chosen, material->programs[channel], NULL);
        take_channel(c, chosen, (luar_channel)channel);
    }
    /* Its colour stands for a custom material where light has no one direction, as ambient light has not. */
    if (material->shade) {
        run_selected(c, chosen, material->shade, NULL);
        take_channel(c, chosen, LUAR_COLOR);
    }
}

void run_materials(chunk *c) {
    selection chosen;
    begin_selecting(c, &chosen);
    for (int i = 0; c->flags & LUAR_BUMPED && i < c->vectors; i++)
        c->surfaces[i].smooth_normal = c->surfaces[i].shading_normal;
    for (int i = 0; i < c->vectors; i++) chosen.rest[i] = has_flag(&c->surfaces[i], LUAR_PROCEDURAL);
    while (select_next(c, &chosen)) run_material(c, &chosen);
}

/* Such a mix belongs to one face. */
static void take_body_amounts(const chunk *c, const selection *chosen, int part) {
    EACH_SELECTED (i, chosen) {
        surface *s = &chosen->surfaces[i];
        const luar_primitive *face =
            &c->world->tables.primitives.items[s->at.primitive[first_lane(chosen->lanes[i])]];
        vfloat amount;
        kernels_of(face->patch->exact.body.shape)
            ->mix_amount(face, part, &s->at.position, vbits(chosen->lanes[i]), &amount);
        s->values[LUAR_MIX_AMOUNT] = vselect(chosen->lanes[i], amount, s->values[LUAR_MIX_AMOUNT]);
    }
}

void run_mix_amounts(chunk *c) {
    selection chosen;
    begin_selecting(c, &chosen);
    for (int i = 0; i < c->vectors; i++) chosen.rest[i] = has_flag(&c->surfaces[i], LUAR_MIXED);
    while (select_next(c, &chosen)) {
        int part = ((const luar_mixed_material *)chosen.material)->body_part;
        if (part > 0) take_body_amounts(c, &chosen, part);
        const luar_program *amount = chosen.material->programs[LUAR_MIX_AMOUNT];
        if (!amount) continue;
        prepare_inputs(c, &chosen, inputs_of(amount));
        run_selected(c, &chosen, amount, NULL);
        take_channel(c, &chosen, LUAR_MIX_AMOUNT);
    }
}

void run_medium_programs(chunk *c, surface *s, const luar_material *material) {
    static const luar_channel channels[] = {LUAR_ABSORPTION, LUAR_IOR, LUAR_DISPERSION};
    selection chosen = {s, 1, material, {s->active}, .count = vcount(s->active)};
    map_surface(c, s, vbits(s->active), true, false);
    for (size_t i = 0; i < sizeof channels / sizeof *channels; i++) {
        if (!material->programs[channels[i]]) continue;
        run_selected(c, &chosen, material->programs[channels[i]], NULL);
        take_channel(c, &chosen, channels[i]);
    }
}

void run_shaders(chunk *c, light_sample lights[CHUNK_VECTORS]) {
    selection chosen;
    begin_selecting(c, &chosen);
    for (int i = 0; i < c->vectors; i++)
        chosen.rest[i] = lights[i].lanes & has_lobe(&c->surfaces[i], LUAR_LOBE_CUSTOM);
    while (select_next(c, &chosen)) {
        run_selected(c, &chosen, chosen.material->shade, lights);
        int at = 0;
        EACH_SELECTED (i, &chosen) {
            lights[i].light =
                v3_select(chosen.lanes[i], take_color(&c->rows, at, chosen.lanes[i]), lights[i].light);
            at += vcount(chosen.lanes[i]);
        }
    }
}
