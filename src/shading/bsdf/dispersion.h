/* At its first dispersive interface a path settles on one wavelength, and takes on that colour. */
#ifndef LUAR_DISPERSION_H
#define LUAR_DISPERSION_H
#include "shading/surface.h"

INLINE vmask is_dispersive(const chunk *c, const surface *s) {
    if (!chunk_has_lobe(c, LUAR_LOBE_DIELECTRIC)) return no_lanes();
    return has_lobe(s, LUAR_LOBE_DIELECTRIC) & ~s->thin & ~vequal(s->dispersion, 0);
}

/* Sets eta for the wavelength that u chooses, and gives its colour. Each channel has a mean of 1. */
INLINE v3 disperse(surface *s, vmask lanes, vfloat u) {
    vfloat microns = 0.43F + 0.22F * u;
    /* Cauchy's law, through the index at 589 nm and the difference between 486 and 656. */
    vfloat shift =
        (1 / (microns * microns) - 1 / (0.589F * 0.589F)) / (1 / (0.486F * 0.486F) - 1 / (0.656F * 0.656F));
    s->eta = vselect(lanes, s->eta * vmax(1 + s->dispersion * shift, 0.1F), s->eta);
    vfloat blue = vclamp(1.8F - 4 * u, 0, 1), red = vclamp(4 * u - 2.2F, 0, 1);
    return v3_of(red * (1 / 0.325F), (1 - red - blue) * (1 / 0.35F), blue * (1 / 0.325F));
}
#endif
