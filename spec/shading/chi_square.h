/* Pearson's test of whether directions are drawn with the density that is claimed for them. */
#ifndef CHI_SQUARE_H
#define CHI_SQUARE_H
#include "math/sampler.h"

#include <stdio.h>

enum { RINGS = 16, SECTORS = 32, BINS = RINGS * SECTORS, LOOKS_ACROSS = 24, DRAWS = 1 << 16 };

typedef struct drawn {
    v3 direction;
    vfloat pdf;
    vmask lanes; /* the others were lost, as the density must show by adding up to less than 1 */
} drawn;

typedef struct distribution {
    void *subject;
    drawn (*draw)(void *subject, sample2 r);
    vfloat (*density)(void *subject, v3 direction);
} distribution;

/* The test needs independent draws, which the renderer's own well-spread ones are not. */
static sample2 white_noise(int first) {
    vuint number = (vuint)(vlane_numbers() + first);
    return (sample2){to_unit_float(hash_bits(hash_bits(2 * number + 1))),
                     to_unit_float(hash_bits(hash_bits(2 * number + 2)))};
}

static int bin_of(double x, double y, double z) {
    int ring = (int)((z + 1) / 2 * RINGS), sector = (int)floor(atan2(y, x) / (2 * M_PI) * SECTORS + SECTORS);
    return (ring < RINGS ? ring : RINGS - 1) * SECTORS + sector % SECTORS;
}

static double chance_of(const distribution *s, int ring, int sector) {
    enum { LOOKS = LOOKS_ACROSS * LOOKS_ACROSS };
    double sum = 0;
    for (int first = 0; first < LOOKS; first += LANES) {
        vint cell = vlane_numbers() + first;
        sample2 jitter = white_noise(first + (ring * SECTORS + sector) * LOOKS);
        vfloat height = (vto_float(cell / LOOKS_ACROSS + ring * LOOKS_ACROSS) + jitter.a) / LOOKS_ACROSS;
        vfloat turn = (vto_float(cell % LOOKS_ACROSS + sector * LOOKS_ACROSS) + jitter.b) / LOOKS_ACROSS;
        vfloat z = height * (2.0F / RINGS) - 1;
        sum += vsum(s->density(s->subject, from_cylindrical(turn / SECTORS, vsqrt(vmax(1 - z * z, 0)), z)));
    }
    return sum / LOOKS * (4 * M_PI / BINS);
}

/* Counts draws by bin, and the lost ones after those. Gives how many claimed another density than
 * they have. */
static int tally(const distribution *s, double counts[BINS + 1]) {
    int misclaimed = 0;
    for (int first = 0; first < DRAWS; first += LANES) {
        drawn d = s->draw(s->subject, white_noise(-1 - LANES - first));
        vfloat density = s->density(s->subject, d.direction);
        misclaimed += vcount(d.lanes & ~vless(vabs(d.pdf - density), 0.01F * density));
        counts[BINS] += vcount(~d.lanes);
        FOR_EACH_BIT (i, vbits(d.lanes))
            counts[bin_of(d.direction.x[i], d.direction.y[i], d.direction.z[i])]++;
    }
    return misclaimed;
}

/* Prints the name, chi-square, its degrees of freedom, and the share of draws that were misclaimed. */
static void test(const char *name, distribution s) {
    double counts[BINS + 1] = {0}, chi_square = 0, rest_counted = DRAWS, rest_expected = DRAWS;
    int misclaimed = tally(&s, counts), freedom = 0;
    for (int bin = 0; bin < BINS; bin++) {
        double expected = DRAWS * chance_of(&s, bin / SECTORS, bin % SECTORS);
        if (expected < 10) continue;
        chi_square += pow(counts[bin] - expected, 2) / expected;
        freedom++;
        rest_counted -= counts[bin];
        rest_expected -= expected;
    }
    /* Thin bins are pooled with the lost draws. Their expected count holds the error of all the
     * other bins. */
    chi_square += pow(rest_counted - rest_expected, 2) / (fabs(rest_expected) + DRAWS / 100.0);
    printf("%s\t%g\t%d\t%g\n", name, chi_square, freedom, (double)misclaimed / DRAWS);
}
#endif
