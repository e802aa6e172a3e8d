/* Interference in a thin film, by Airy's summation for each polarisation. Each of red, green and blue is a
 * band of wavelengths, so the colours fade in a thick film. Averaging over a band damps the Fourier terms of
 * Airy's function: Belcour and Barla, "A Practical Extension to Microfacet Theory for the Modeling of Varying
 * Iridescence" (2017). The first is damped as by a Gaussian band, and the rest by its powers, so that the
 * series has a closed form. */
#include "shading/bsdf/film.h"

#include "shading/bsdf/fresnel.h"

/* The centres and standard deviations of the bands, in nanometres. */
static const float WAVELENGTHS[3] = {612, 545, 455}, BAND_WIDTHS[3] = {22, 26, 20};

/* Fresnel's amplitudes for both polarisations, with signs that agree face on. */
typedef struct amplitudes {
    vfloat across, along;
} amplitudes;

INLINE amplitudes amplitudes_of(vfloat cosine, vfloat beyond, vfloat eta) {
    return (amplitudes){(cosine - eta * beyond) / (cosine + eta * beyond),
                        (beyond - eta * cosine) / (beyond + eta * cosine)};
}

typedef struct interference {
    amplitudes top;
    v3 phase_cosine, contrast;
} interference;

INLINE interference interference_in(const surface *s, vfloat cosine) {
    vfloat ior = vclamp(s->film_ior, 1, 100), within = refracted_cosine(cosine, ior);
    vfloat path = 2 * ior * within * vmin(s->film, 1e5F); /* the optical path difference */
    interference in = {.top = amplitudes_of(cosine, within, ior)};
    for (int i = 0; i < 3; i++) {
        vfloat phase = path * (2 * PI / WAVELENGTHS[i]), spread = phase * (BAND_WIDTHS[i] / WAVELENGTHS[i]);
        in.phase_cosine.axis[i] = vcos(phase);
        in.contrast.axis[i] = vexp(-0.5F * spread * spread);
    }
    return in;
}

/* `bare` is the amplitude without the film, from which that of the film's lower face follows. */
INLINE vfloat airy_transmittance(vfloat top, vfloat bare, vfloat phase_cosine, vfloat contrast) {
    vfloat bottom = (bare - top) / (1 - bare * top), round_trip = top * bottom,
           damped = round_trip * contrast;
    return (1 - top * top) * (1 - bottom * bottom) * (1 - damped * damped) /
           ((1 - round_trip * round_trip) * (1 + damped * (damped + 2 * phase_cosine)));
}

INLINE vfloat airy_reflectance(const interference *in, amplitudes bare, int channel) {
    vfloat phase_cosine = in->phase_cosine.axis[channel], contrast = in->contrast.axis[channel];
    return vclamp(1 - 0.5F * (airy_transmittance(in->top.across, bare.across, phase_cosine, contrast) +
                              airy_transmittance(in->top.along, bare.along, phase_cosine, contrast)),
                  0, 1);
}

#define LEAST_COSINE 2e-3F /* at a graze all the amplitudes tend to 1, and the sum to 0 / 0 */

void film_on_dielectric(const surface *s, const vfloat *cosine, const vfloat *eta, v3 *reflectance) {
    vfloat facing = vmax(*cosine, LEAST_COSINE);
    interference in = interference_in(s, facing);
    amplitudes bare = amplitudes_of(facing, refracted_cosine(facing, *eta), *eta);
    for (int i = 0; i < 3; i++) reflectance->axis[i] = airy_reflectance(&in, bare, i);
}

/* A metal is taken to turn the phase by half a cycle, as a perfect conductor does. */
void film_on_conductor(const surface *s, const vfloat *cosine, v3 *reflectance) {
    interference in = interference_in(s, vmax(*cosine, LEAST_COSINE));
    for (int i = 0; i < 3; i++) {
        vfloat bare = -vsqrt(vmin(reflectance->axis[i], 1));
        reflectance->axis[i] = airy_reflectance(&in, (amplitudes){bare, bare}, i);
    }
}
