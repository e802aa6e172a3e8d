/* Measures every lobe through bsdf.h, for lobes_spec.lua to judge. It is built once for each instruction set.
 */
#include "chi_square.h"
#include "shading/bsdf/bsdf.h"

#include <string.h>

enum {
    DIFFUSE = 1 << LUAR_LOBE_DIFFUSE,
    REFLECTION = 1 << LUAR_LOBE_REFLECTION,
    DIELECTRIC = 1 << LUAR_LOBE_DIELECTRIC,
    TRANSLUCENT = 1 << LUAR_LOBE_TRANSLUCENT,
    COAT = 1 << LUAR_LOBE_COAT,
    SHEEN = 1 << LUAR_LOBE_SHEEN,
    FILM = LUAR_PRINCIPLED | LUAR_HAS_FILM,
};

/* All are white. */
typedef struct subject {
    const char *name;
    int lobes; /* and other flags */
    float roughness, metallic, specular, eta;
    bool thin;
    float anisotropy;
} subject;

static const subject SUBJECTS[] = {
    {"diffuse", .lobes = DIFFUSE},
    {"satin conductor", REFLECTION, 0.4F, .metallic = 1},
    {"rough conductor", REFLECTION, 1, .metallic = 1},
    {"satin dielectric reflection", REFLECTION, 0.4F, .specular = 0.04F},
    {"rough dielectric reflection", REFLECTION, 0.8F, .specular = 0.2F},
    {"satin glass from outside", DIELECTRIC, 0.55F, .eta = 1.5F},
    {"satin glass from inside", DIELECTRIC, 0.55F, .eta = 1 / 1.5F},
    {"rough water from outside", DIELECTRIC, 0.9F, .eta = 1.33F},
    {"rough water from inside", DIELECTRIC, 0.9F, .eta = 1 / 1.33F},
    {"rough diamond from inside", DIELECTRIC, 0.8F, .eta = 1 / 2.42F},
    {"rough pane", DIELECTRIC, 0.6F, .eta = 1.5F, .thin = true},
    {"layered plastic", REFLECTION | DIFFUSE, 0.45F, .specular = 0.2F},
    {"layered half metal", REFLECTION | DIFFUSE, 0.7F, 0.5F, 0.04F, .eta = 1},
    {"translucent", .lobes = TRANSLUCENT | DIFFUSE},
    {"satin coat", COAT, .roughness = 0.4F},
    {"lone sheen", SHEEN, .roughness = 0.5F},
    {"brushed conductor", REFLECTION | LUAR_ANISOTROPIC, 0.5F, 1, .anisotropy = 0.6F},
    {"rough brushed conductor", REFLECTION | LUAR_ANISOTROPIC, 0.85F, 1, .anisotropy = 0.9F},
    {"film on a conductor", REFLECTION | FILM, 0.5F, .metallic = 1},
    {"film on a pane", DIELECTRIC | FILM, 0.6F, .eta = 1.5F, .thin = true},
    {"film on glass from outside", DIELECTRIC | FILM, 0.55F, .eta = 1.5F},
    {"layered film", REFLECTION | DIFFUSE | FILM, 0.45F, .specular = 0.04F},
    {"layered brushed plastic", REFLECTION | DIFFUSE | LUAR_ANISOTROPIC, 0.6F, .specular = 0.1F,
     .anisotropy = 0.7F},
    {"layered sheen", SHEEN | DIFFUSE, .roughness = 0.3F},
    {"layered stack", SHEEN | COAT | DIELECTRIC | REFLECTION | TRANSLUCENT | DIFFUSE, 0.6F, 0.3F, 0.04F, 1.5F,
     .thin = true},
};

static chunk shaded;

/* The normal is along x, on the equator of chi_square.h, where its bins are square. */
static v3 direction_at(float degrees, float turn) {
    float angle = degrees * PI / 180;
    return v3_of(cosf(angle), sinf(angle) * cosf(turn), sinf(angle) * sinf(turn));
}

static void look_at(const subject *m, v3 wo) {
    surface *s = shaded.surfaces;
    bool is_behind = wo.x[0] < 0;
    memset(s, 0, sizeof *s);
    shaded.vectors = 1;
    shaded.flags = m->lobes;
    s->active = ~no_lanes();
    s->flags = wide_int(m->lobes);
    s->shading_normal = s->at.normal = v3_of(is_behind ? -1.0F : 1.0F, 0, 0);
    s->at.wo = wo;
    s->color = v3_all(1);
    s->transmission = wide(m->lobes & DIFFUSE ? 0.4F : 1);
    s->roughness = s->coat_roughness = s->sheen_roughness = wide(m->roughness);
    s->coat = s->glass_specular = wide(1);
    s->coat_color = s->sheen = v3_all(1);
    s->coat_ior = wide(1.5F);
    s->translucency = wide(0.4F);
    s->film = wide(350);
    s->film_ior = wide(1.33F);
    s->anisotropy = wide(m->anisotropy);
    s->anisotropy_angle = wide(25);
    s->tangent = v3_of(0, 1, 0);
    s->at.side = wide(is_behind ? -1.0F : 1.0F);
    s->metallic = wide(m->metallic);
    s->specular = wide(m->specular);
    s->eta = wide(is_behind && !m->thin ? 1 / m->eta : m->eta);
    s->thin = m->thin ? s->active : no_lanes();
    bsdf_init(&shaded, s, &(bsdf_options){.specular_roughness = LUAR_CAUSTIC_ROUGHNESS});
}

/* Gives the BSDF times the cosine. */
static vfloat evaluate(v3 wi, vfloat *pdf) {
    light_sample light = {wi, v3_all(1), .lanes = ~no_lanes()};
    bsdf_eval(&shaded, &(lobe_classes){light.lanes, light.lanes}, &light, pdf);
    *pdf = vselect(light.lanes, *pdf, 0);
    return vselect(light.lanes, light.light.x, 0);
}

static bsdf_direction draw_direction(sample2 u) {
    bsdf_direction out;
    bsdf_sample(&shaded, &(bsdf_draw){u, .uc = to_unit_float(hash_bits((vuint)u.a + hash_bits((vuint)u.b)))},
                &out);
    return out;
}

static drawn draw_from_bsdf(void *unused, sample2 u) {
    (void)unused;
    bsdf_direction out = draw_direction(u);
    return (drawn){out.wi, out.pdf, out.lanes};
}

static vfloat bsdf_density(void *unused, v3 wi) {
    (void)unused;
    vfloat pdf;
    evaluate(wi, &pdf);
    return pdf;
}

static double sampled_albedo(void) {
    double sum = 0;
    for (int first = 0; first < 4 * DRAWS; first += LANES) {
        bsdf_direction out = draw_direction(white_noise(first));
        sum += vsum(vselect(out.lanes, out.weight.x, 0));
    }
    return sum / (4 * DRAWS);
}

static float bsdf_between(const subject *m, v3 wo, v3 wi) {
    vfloat pdf;
    look_at(m, wo);
    return evaluate(wi, &pdf)[0] / fabsf(wi.x[0]);
}

/* Each line starts with its kind, and the rest is separated by tabs. */
static void measure(const subject *m, float degrees) {
    char name[80];
    (void)snprintf(name, sizeof name, "%s at %g degrees", m->name, degrees);
    look_at(m, direction_at(degrees, 0));
    printf("chi-square\t");
    test(name, (distribution){NULL, draw_from_bsdf, bsdf_density});
    printf("albedo\t%s\t%g\t%g\n", m->name, degrees, sampled_albedo());
    for (int other = 5; other < 180; other += 20) {
        for (int turn = 60; turn <= 180; turn += 60) {
            v3 wo = direction_at(degrees, 0), wi = direction_at((float)other, (float)turn * PI / 180);
            printf("value\t%s\t%g\t%d\t%d\t%g\t%g\n", m->name, degrees, other, turn, bsdf_between(m, wo, wi),
                   bsdf_between(m, wi, wo));
        }
    }
}

int main(void) {
    for (size_t i = 0; i < sizeof SUBJECTS / sizeof *SUBJECTS; i++) {
        measure(&SUBJECTS[i], 10);
        measure(&SUBJECTS[i], 45);
        measure(&SUBJECTS[i], 75);
    }
    return 0;
}
