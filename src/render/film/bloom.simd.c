/* Glare is a sum of blurs, each twice as wide as the last, from a pyramid of half-size pictures. Going down
 * is the transpose of going up, which is what conserves energy at borders and odd sizes. */
#include "render/film/bloom.h"

#include "base/memory.h"
#include "base/workers.h"
#include "math/simd.h"

#include <math.h>

luar_bloomer apply_bloom KERNEL(apply_bloom);

enum { MOST_LEVELS = 17, ROWS_IN_JOB = 16, PIXELS_FOR_A_THREAD = 1 << 16 };
/* The range of the blurs' standard deviations, as shares of the picture's height. */
static const float NARROWEST = 1.0F / 400, WIDEST = 1.0F / 4;
/* The light in each blur goes as its width to this power, so glare fades as distance to the power of -2.3.
 * An eye's fades with a power from -3 to -2 (Vos and van den Berg, CIE 135/1, 1999). */
static const float FALLOFF = -0.3F;

typedef float pixel __attribute__((vector_size(16), may_alias));

typedef struct level {
    int width, height;
    /* On the way down, the sum of the light that each pixel covers. On the way up, the glare. */
    pixel *pixels;
    float *column_areas, *row_areas; /* how many of the picture's columns and rows each covers */
    float share;                     /* of the glare, that is this level's blur */
} level;

typedef struct pyramid {
    const luar_image *from;
    luar_image *to;
    const luar_bloom_def *def;
    level levels[MOST_LEVELS];
    int count, current;
} pyramid;

/* A fine pixel has three coarse parents: the farther neighbour of the one that it lies in, that one, and the
 * nearer neighbour. The weights are a quartic B-spline's, as bilinear ones give a small lamp a square halo.
 */
enum { PARENTS = 3, TAPS = 2 * PARENTS };
static const float PARENT_WEIGHTS[PARENTS] = {1.0F / 16, 10.0F / 16, 5.0F / 16};

INLINE int parent_of(int fine, int which, int fine_size) {
    int parent = fine / 2 + (fine & 1 ? which - 1 : 1 - which);
    return parent < 0 || 2 * parent >= fine_size ? fine / 2 : parent;
}

/* The fine pixels that add to a coarse one. Those outside the picture get no weight. */
typedef struct taps {
    int places[TAPS];
    float weights[TAPS];
} taps;

static taps taps_of(int coarse, int fine_size) {
    taps found = {{0}, {0}};
    for (int i = 0, fine = 2 * coarse - 2; i < TAPS; i++, fine++) {
        if (fine < 0 || fine >= fine_size) continue;
        found.places[i] = fine;
        for (int which = 0; which < PARENTS; which++)
            if (parent_of(fine, which, fine_size) == coarse) found.weights[i] += PARENT_WEIGHTS[which];
    }
    return found;
}

INLINE pixel *row_of(const level *l, int y) { return l->pixels + (size_t)y * (size_t)l->width; }

/* Writes whole vectors, so `sum` needs room to spare. */
INLINE void sum_rows(pixel *sum, const level *l, const int *rows, const float *weights, int count) {
    for (int x = 0; x < l->width; x += LANES / 4) {
        vfloat total = {0};
        for (int i = 0; i < count; i++) total += vload(row_of(l, rows[i]) + x) * weights[i];
        vstore(sum + x, total);
    }
}

static void shrink_row(const pyramid *p, int y, pixel *scratch) {
    const level *coarse = &p->levels[p->current], *fine = coarse - 1;
    taps rows = taps_of(y, fine->height);
    sum_rows(scratch, fine, rows.places, rows.weights, TAPS);
    pixel *row = row_of(coarse, y);
    for (int x = 0; x < coarse->width; x++) {
        const pixel *near = scratch + 2 * (size_t)x;
        if (x > 0 && x < coarse->width - 2) {
            row[x] = (near[-2] + near[3]) * PARENT_WEIGHTS[0] + (near[0] + near[1]) * PARENT_WEIGHTS[1] +
                     (near[-1] + near[2]) * PARENT_WEIGHTS[2];
            continue;
        }
        taps columns = taps_of(x, fine->width);
        row[x] = (pixel){0};
        for (int i = 0; i < TAPS; i++) row[x] += scratch[columns.places[i]] * columns.weights[i];
    }
}

/* Interpolates the next level's glare to the height of row `y`. */
static void glare_above(const pyramid *p, int y, pixel *glare) {
    const level *fine = &p->levels[p->current];
    int rows[PARENTS];
    for (int which = 0; which < PARENTS; which++) rows[which] = parent_of(y, which, fine->height);
    sum_rows(glare, fine + 1, rows, PARENT_WEIGHTS, PARENTS);
}

INLINE pixel glare_at(const pixel *glare, int x, int fine_width) {
    return glare[parent_of(x, 0, fine_width)] * PARENT_WEIGHTS[0] + glare[x / 2] * PARENT_WEIGHTS[1] +
           glare[parent_of(x, 2, fine_width)] * PARENT_WEIGHTS[2];
}

static void gather_row(const pyramid *p, int y, pixel *glare) {
    const level *l = &p->levels[p->current];
    bool is_top = p->current == p->count - 1;
    if (!is_top) glare_above(p, y, glare);
    pixel *row = row_of(l, y);
    for (int x = 0; x < l->width; x++) {
        row[x] *= l->share / (l->column_areas[x] * l->row_areas[y]);
        if (!is_top) row[x] += glare_at(glare, x, l->width);
    }
}

static void premultiply_row(const pyramid *p, int y, pixel *scratch __attribute__((unused))) {
    const pixel *from = (const pixel *)p->from->rgba + (size_t)y * (size_t)p->from->width;
    pixel *row = row_of(p->levels, y);
    for (int x = 0; x < p->from->width; x++)
        row[x] = from[x] * (pixel){from[x][3], from[x][3], from[x][3], 1};
}

/* Glare over a clear pixel gets as much alpha as an 8-bit file needs to hold it. */
static void finish_row(const pyramid *p, int y, pixel *glare) {
    const level *l = p->levels;
    glare_above(p, y, glare);
    float share = p->def->share, kept = 1 - share * (1 - l->share), gain = exp2f(p->from->tone_map.exposure);
    const pixel *from = row_of(l, y);
    pixel *to = (pixel *)p->to->rgba + (size_t)y * (size_t)l->width;
    for (int x = 0; x < l->width; x++) {
        pixel added = glare_at(glare, x, l->width) * share, sum = from[x] * kept + added;
        float alpha = from[x][3];
        if (p->def->transparent) {
            alpha += (1 - alpha) * fminf(gain * fmaxf(added[0], fmaxf(added[1], added[2])), 1);
            sum *= alpha > 1e-30F ? 1 / alpha : 0;
        }
        sum[3] = alpha;
        to[x] = sum;
    }
}

typedef void row_step(const pyramid *p, int y, pixel *scratch);
typedef struct level_job {
    const pyramid *p;
    row_step *step;
} level_job;

static bool run_rows(void *context, size_t index, int thread __attribute__((unused))) {
    const level_job *job = context;
    pixel *scratch = luar_allocate((size_t)job->p->from->width, sizeof *scratch);
    int first = (int)index * ROWS_IN_JOB, height = job->p->levels[job->p->current].height;
    for (int y = first; scratch && y < first + ROWS_IN_JOB && y < height; y++) job->step(job->p, y, scratch);
    luar_free(scratch);
    return scratch != NULL;
}

static bool run_level(pyramid *p, int number, row_step *step) {
    const level *l = &p->levels[p->current = number];
    int worthwhile = 1 + l->width * l->height / PIXELS_FOR_A_THREAD;
    return luar_run_jobs(run_rows, &(level_job){p, step}, (size_t)(l->height + ROWS_IN_JOB - 1) / ROWS_IN_JOB,
                         worthwhile < p->def->threads ? worthwhile : p->def->threads);
}

static float share_wider_than(float width) {
    float widest = powf(WIDEST, FALLOFF);
    return (powf(fminf(fmaxf(width, NARROWEST), WIDEST), FALLOFF) - widest) /
           (powf(NARROWEST, FALLOFF) - widest);
}

/* The share of the glare in the levels from `number` on. Level n blurs by about 2^n pixels. A width that
 * lies between two levels is divided between them, which keeps the sum the same at any resolution. */
static float share_from(int number, int height) {
    enum { STEPS = 8 };
    float sum = 0;
    for (int i = 0; i < STEPS; i++)
        sum += share_wider_than(exp2f((float)number - 1 + ((float)i + 0.5F) / STEPS) / (float)height);
    return sum / STEPS;
}

/* `fine` is NULL for the picture itself. */
static void sum_areas(float *coarse, const float *fine, int fine_size) {
    for (int i = 0; i < (fine_size + 1) / 2; i++) {
        taps t = taps_of(i, fine_size);
        coarse[i] = 0;
        for (int k = 0; k < TAPS; k++) coarse[i] += t.weights[k] * (fine ? fine[t.places[k]] : 1);
    }
}

static bool add_level(pyramid *p) {
    int number = p->count++, picture_height = p->from->height;
    level *l = &p->levels[number];
    const level *fine = l - 1;
    int width = (fine->width + 1) / 2, height = (fine->height + 1) / 2;
    *l = (level){width,
                 height,
                 luar_allocate((size_t)width * (size_t)height, sizeof(pixel)),
                 luar_allocate((size_t)width, sizeof(float)),
                 luar_allocate((size_t)height, sizeof(float)),
                 share_from(number, picture_height) - share_from(number + 1, picture_height)};
    if (!l->pixels || !l->column_areas || !l->row_areas) return false;
    sum_areas(l->column_areas, fine->column_areas, fine->width);
    sum_areas(l->row_areas, fine->row_areas, fine->height);
    return run_level(p, number, shrink_row);
}

bool apply_bloom(const luar_image *from, luar_image *to, const luar_bloom_def *def) {
    pyramid p = {from, to, def, .count = 1};
    p.levels[0] = (level){from->width, from->height, (pixel *)(def->transparent ? to : from)->rgba,
                          .share = 1 - share_from(1, from->height)};
    bool ok = !def->transparent || run_level(&p, 0, premultiply_row);
    while (ok && (p.count == 1 || share_from(p.count, from->height) > 0)) ok = add_level(&p);
    for (int number = p.count - 1; ok && number > 0; number--) ok = run_level(&p, number, gather_row);
    ok = ok && run_level(&p, 0, finish_row);
    for (const level *l = p.levels + 1; l < p.levels + p.count; l++) {
        luar_free(l->pixels);
        luar_free(l->column_areas);
        luar_free(l->row_areas);
    }
    return ok;
}
