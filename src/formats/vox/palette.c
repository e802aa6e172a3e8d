/* The colour and material of each entry of the palette. */
#include "formats/vox/chunk.h"

/* The web-safe cube from white down, without black. Then the levels that it lacks, in red, green, blue and
 * grey. */
void luar_vox_default_palette(luar_vox_material palette[LUAR_VOX_COLORS]) {
    enum { CUBE_STEP = 0x33, CUBE_COLORS = 6 * 6 * 6 - 1, RAMP_STEP = 0x11, GREY = 3 };
    for (int i = 0; i < LUAR_VOX_COLORS; i++)
        palette[i] = (luar_vox_material){.roughness = 0.1, .ior = 1.3, .density = 0.05};
    luar_vox_material *next = palette + 1;
    for (int i = 0; i < CUBE_COLORS; i++, next++)
        for (int channel = 2, digits = i; channel >= 0; channel--, digits /= 6)
            next->color[channel] = (uint8_t)(255 - digits % 6 * CUBE_STEP);
    for (int ramp = 0; ramp <= GREY; ramp++)
        for (int level = 255; level > 0; level -= RAMP_STEP) {
            if (level % CUBE_STEP == 0) continue;
            for (int channel = 0; channel < 3; channel++)
                next->color[channel] = (uint8_t)(ramp == channel || ramp == GREY ? level : 0);
            next++;
        }
}

void luar_vox_read_palette(luar_vox_material palette[LUAR_VOX_COLORS], vox_chunk chunk) {
    vox_chunk colors = luar_vox_take(&chunk, LUAR_VOX_COLORS - 1, 4);
    for (size_t i = 0; i < colors.size / 4; i++) memcpy(palette[i + 1].color, colors.at + 4 * i, 4);
}

/* The first four are numbered as the older chunk has them. */
typedef enum type { DIFFUSE, METAL, GLASS, EMIT, BLEND, MEDIA } type;

static void set_weight(luar_vox_material *material, type chosen, double weight) {
    material->metallic = chosen == METAL ? weight : 0;
    material->transmission = chosen == GLASS ? weight : 0;
    material->emission = chosen == EMIT ? weight : 0;
}

static void set_kind(luar_vox_material *material, type chosen) {
    material->kind = chosen == MEDIA              ? LUAR_VOX_CLOUD
                     : material->transmission > 0 ? LUAR_VOX_GLASS
                                                  : LUAR_VOX_SURFACE;
}

/* An entry keeps the settings of types that it no longer has, so only those of its type count. */
void luar_vox_read_material(luar_vox_material palette[LUAR_VOX_COLORS], vox_chunk chunk) {
    static const char *const types[] = {"_diffuse", "_metal", "_glass", "_emit", "_blend", "_media", NULL};
    uint32_t number = luar_vox_integer(&chunk);
    vox_chunk entries = luar_vox_dictionary(&chunk);
    if (number >= LUAR_VOX_COLORS) return; /* MagicaVoxel writes one for 256, which no voxel can have */
    luar_vox_material *material = &palette[number];
    type chosen = (type)word_index(luar_vox_lookup(entries, "_type"), types);
    double weight = 0, excess = material->ior - 1;
    luar_vox_numbers(entries, "_weight", &weight, 1);
    set_weight(material, chosen, weight);
    if (chosen == METAL || chosen == BLEND) luar_vox_numbers(entries, "_metal", &material->metallic, 1);
    if (chosen == GLASS || chosen == BLEND) {
        luar_vox_numbers(entries, "_alpha", &material->transmission, 1);
        luar_vox_numbers(entries, "_trans", &material->transmission, 1);
    }
    if (chosen == EMIT) luar_vox_numbers(entries, "_emit", &material->emission, 1);
    luar_vox_numbers(entries, "_flux", &material->power, 1);
    luar_vox_numbers(entries, "_rough", &material->roughness, 1);
    luar_vox_numbers(entries, "_d", &material->density, 1);
    luar_vox_numbers(entries, "_ior", &excess, 1);
    material->ior = 1 + excess;
    luar_vox_numbers(entries, "_ri", &material->ior, 1);
    set_kind(material, chosen);
}

static double take_fraction(vox_chunk *chunk) {
    uint32_t bits = luar_vox_integer(chunk);
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value > 0 ? fmin(value, 1) : 0;
}

void luar_vox_read_old_material(luar_vox_material palette[LUAR_VOX_COLORS], vox_chunk chunk) {
    enum { HAS_PLASTIC = 1, HAS_ROUGHNESS = 2 };
    uint32_t number = luar_vox_integer(&chunk), code = luar_vox_integer(&chunk);
    if (number >= LUAR_VOX_COLORS || code > EMIT) return;
    set_weight(&palette[number], (type)code, take_fraction(&chunk));
    set_kind(&palette[number], (type)code);
    uint32_t properties = luar_vox_integer(&chunk);
    if (properties & HAS_PLASTIC) take_fraction(&chunk);
    if (properties & HAS_ROUGHNESS) palette[number].roughness = take_fraction(&chunk);
}
