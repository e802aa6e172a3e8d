/* Judges, from the three by three samples around each, how far the history still holds and what shape of
 * filter suits the place. The constants were fitted to the benchmark's pictures. */
#include "render/temporal/rows.h"

/* The history's error counts against it, the more so where it is all one way, or where the history has detail
 * that the samples lack, as a ghost does. */
#define BIAS_WEIGHT 1.0F
#define GHOST_WEIGHT 4.5F
/* It is forgiven as far as the samples vary, since they would then make a poor picture by themselves, and as
 * far as the history does within a pixel. */
#define VARIANCE_TOLERANCE 1.3F
#define SLOPE_TOLERANCE 2.5F
#define LEAST_TOLERANCE 1.0F   /* squared levels */
#define NOISE_TOLERANCE 0.004F /* of the squared level, in path mode */
/* Flicker shows most where nothing moves, not even a shadow. There, this is added to SLOPE_TOLERANCE. */
#define STILL_TOLERANCE 8.0F
/* Through waves it is trusted less, unless the samples vary so much that only their mean can be had. */
#define DISTORTED_MISTRUST 2.0F
#define CLUTTER_VARIANCE 600.0F

#define SMOOTHING 0.4F /* the share of their mean, in samples that stand in for the history */
#define NEARER 0.05F   /* by this share of its distance, a neighbour is another surface */

/* The filter's radii. Samples are pooled along an edge, as in Wronski and others, "Handheld Multi-Frame
 * Super-Resolution" (2019). */
#define TRUSTED_RADIUS 1.35F  /* pixels */
#define UNTRUSTED_RADIUS 1.3F /* samples */
#define EDGE_RADIUS 7.0F      /* samples, added along a perfect edge */
#define HISTORY_EDGES 18.0F   /* the weight of the history's slopes, against the samples' */
#define FAINT_EDGE 4.0F       /* squared levels for each sample */

/* Optical flow is held back by the slopes, which steadies it along an edge, and by the error. */
#define FLOW_DAMPING 0.2F
#define FLOW_ERROR_DAMPING 0.3F

typedef const sample_row *const neighbours[3];

/* Weighted binomially. */
INLINE vfloat mean_of_nine(const float *above, const float *middle, const float *below) {
    vfloat columns[3];
#pragma GCC unroll 3
    for (int i = -1; i <= 1; i++)
        columns[i + 1] = vfma(vload(middle + i), 2, vload(above + i) + vload(below + i));
    return vfma(columns[1], 2, columns[0] + columns[2]) * (1.0F / 16);
}
#define MEAN_AROUND(plane) mean_of_nine(rows[0]->plane + x, rows[1]->plane + x, rows[2]->plane + x)
#define MEANS_AROUND(planes) v3_of(MEAN_AROUND(planes[0]), MEAN_AROUND(planes[1]), MEAN_AROUND(planes[2]))

typedef struct statistics {
    v3 color, slopes;
    vfloat error, distortion, stillness;
} statistics;

INLINE vfloat find_trust(const luar_upscaling *job, neighbours rows, int x, const statistics *mean) {
    v3 history = MEANS_AROUND(history), bias = v3_sub(mean->color, history);
    vfloat square = v3_dot(mean->color, mean->color), variance = vmax(MEAN_AROUND(color_square) - square, 0),
           ghost = vmax(MEAN_AROUND(history_square) - v3_dot(history, history) - variance, 0);
    vfloat mismatch = mean->error + BIAS_WEIGHT * v3_dot(bias, bias) + GHOST_WEIGHT * ghost;
    vfloat tolerance =
        VARIANCE_TOLERANCE * variance +
        (SLOPE_TOLERANCE + STILL_TOLERANCE * mean->stillness) * (mean->slopes.x + mean->slopes.z) +
        LEAST_TOLERANCE + (job->frame->is_noisy ? NOISE_TOLERANCE : 0) * square;
    mismatch *=
        1 + mean->distortion * (DISTORTED_MISTRUST * CLUTTER_VARIANCE) / (CLUTTER_VARIANCE + variance);
    vfloat ratio = mismatch / tolerance;
    return 1 / (1 + ratio * ratio);
}

/* An outline moves with what is in front. */
INLINE void find_nearest_motion(neighbours rows, int x, vfloat motion[2]) {
    vfloat nearest = vload(rows[1]->distance + x) * (1 - NEARER);
    for (int k = 0; k < 2; k++) motion[k] = vload(rows[1]->motion[k] + x);
#pragma GCC unroll 9
    for (int i = 0; i < 9; i++) {
        const sample_row *row = rows[i / 3];
        int at = x + i % 3 - 1;
        vmask is_nearer = vless(vload(row->distance + at), nearest);
        if (!vany(is_nearer)) continue;
        nearest = vmin(vload(row->distance + at), nearest);
        for (int k = 0; k < 2; k++) motion[k] = vselect(is_nearer, vload(row->motion[k] + at), motion[k]);
    }
}

/* Depth does not tell how what is seen through waves moves. One step of Lucas and Kanade's method does. */
INLINE void add_optical_flow(neighbours rows, int x, const statistics *mean, vfloat motion[2]) {
    vfloat damping = FLOW_DAMPING * (mean->slopes.x + mean->slopes.z) + FLOW_ERROR_DAMPING * mean->error + 1;
    vfloat xx = mean->slopes.x + damping, xy = mean->slopes.y, yy = mean->slopes.z + damping,
           scale = 1 / (xx * yy - xy * xy), across = MEAN_AROUND(drift[0]), down = MEAN_AROUND(drift[1]);
    motion[0] += (yy * across - xy * down) * scale;
    motion[1] += (xx * down - xy * across) * scale;
}

/* The structure tensor of the samples themselves, from the diagonals of their four squares. */
INLINE v3 slopes_of_samples(neighbours rows, int x) {
    vfloat fallings = wide(0), risings = wide(0), products = wide(0);
#pragma GCC unroll 12
    for (int i = 0; i < 12; i++) {
        const float *upper = rows[i / 2 % 2]->color[i / 4] + x + i % 2 - 1,
                    *lower = rows[i / 2 % 2 + 1]->color[i / 4] + x + i % 2 - 1;
        vfloat falling = vload(lower + 1) - vload(upper), rising = vload(upper + 1) - vload(lower);
        fallings += falling * falling;
        risings += rising * rising;
        products += falling * rising;
    }
    vfloat both = fallings + risings;
    return v3_scale(v3_of(both + 2 * products, fallings - risings, both - 2 * products), 1.0F / 16);
}

INLINE v3 find_ellipse(const luar_upscaling *job, v3 slopes, vfloat trust) {
    float scale = job->frame->jitter.scale;
    if (scale == 0) return v3_of(1, 0, 1); /* each sample is a whole pixel */
    /* The direction across the edge, at twice its angle, and as long as the edge is clear. */
    vfloat size = 1 / (slopes.x + slopes.z + FAINT_EDGE), cosine = (slopes.x - slopes.z) * size,
           sine = 2 * slopes.y * size;
    vfloat square = cosine * cosine + sine * sine + 1e-12F, coherence = vsqrt(square);
    vfloat across = UNTRUSTED_RADIUS + trust * (TRUSTED_RADIUS * scale - UNTRUSTED_RADIUS),
           along = across + EDGE_RADIUS * square * coherence;
    vfloat of_across = 0.5F / (across * across), of_along = 0.5F / (along * along),
           middle = of_across + of_along, turn = (of_across - of_along) / coherence;
    return v3_of(middle + turn * cosine, 2 * turn * sine, middle - turn * cosine);
}

void fit_samples(const luar_upscaling *job, neighbours rows, const fitted_row *fitted) {
    for (int x = 0; x < job->frame->image->width; x += LANES) {
        vfloat motion[2], distortion = vload(rows[1]->is_distorted + x);
        find_nearest_motion(rows, x, motion);
        statistics mean = {MEANS_AROUND(color), MEANS_AROUND(slopes), MEAN_AROUND(error), distortion,
                           job->frame->motion_count > 0 ? wide(0) : stillness(motion) * (1 - distortion)};
        vfloat trust = find_trust(job, rows, x, &mean);
        if (vany(vgreater(mean.distortion, 0))) add_optical_flow(rows, x, &mean, motion);
        v3 color = load_v3(rows[1]->color, x),
           smoothed = v3_mix(color, mean.color, SMOOTHING * stagger_of(job));
        store_v3(fitted->color, x, v3_mul(color, color));
        store_v3(fitted->smoothed, x, v3_mul(smoothed, smoothed));
        vstore(fitted->trust + x, trust);
        vstore(fitted->leaves_trail + x, vload(rows[1]->leaves_trail + x));
        for (int i = 0; i < 2; i++) vstore(fitted->motion[i] + x, motion[i]);
        v3 slopes = v3_along(slopes_of_samples(rows, x), mean.slopes, HISTORY_EDGES * trust);
        store_v3(fitted->ellipse, x, find_ellipse(job, slopes, trust));
    }
}
