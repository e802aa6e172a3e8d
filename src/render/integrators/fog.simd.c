#include "render/integrators/fog.h"

#include "shading/lights/sky.h"

enum { CELL_SAMPLES = 32 };
#define ROW_UNIT (1.0F / (LUAR_FOG_STEPS * LUAR_FOG_STEPS)) /* the y of the first row above the horizon */
#define COLUMN_ANGLE (2 * PI / LUAR_FOG_COLUMNS)

INLINE bool has_fog(const luar_worker *w) {
    return w->job->fog.range > 0 && w->shared->mode != LUAR_MODE_FLAT;
}

/* A lattice that reaches to the neighbouring cells. It is symmetric, so a linear gradient is kept exactly. */
INLINE v3 cell_direction(int step, vint columns, int sample) {
    float across = (float)(2 * sample + 1) / CELL_SAMPLES - 1,
          up = (float)(2 * ((13 * sample + 6) % CELL_SAMPLES) + 1) / CELL_SAMPLES - 1;
    float k = fabsf((float)step), height = (k * k + up * fmaxf(2 * k - 1, 0)) * ROW_UNIT;
    height = fminf(height, 2 - height); /* folded back at the pole */
    vfloat sine, cosine;
    vsincos((vto_float(columns) + across) * COLUMN_ANGLE - PI, &sine, &cosine);
    float radius = sqrtf(1 - height * height);
    return v3_of(sine * radius, wide(copysignf(height, (float)step)), cosine * radius);
}

/* The mean of the middle half by brightness, which leaves out small, bright things. */
static v3 interquartile_mean(const v3 samples[CELL_SAMPLES]) {
    vfloat brightness[CELL_SAMPLES];
    for (int i = 0; i < CELL_SAMPLES; i++) brightness[i] = v3_mean(samples[i]);
    v3 sum = v3_all(0);
    for (int i = 0; i < CELL_SAMPLES; i++) {
        vint rank = {0};
        for (int k = 0; k < i; k++) rank += vint_select(vless_equal(brightness[k], brightness[i]), 1, 0);
        for (int k = i + 1; k < CELL_SAMPLES; k++)
            rank += vint_select(vless(brightness[k], brightness[i]), 1, 0);
        vmask middle = vint_less(rank, 3 * CELL_SAMPLES / 4) & ~vint_less(rank, CELL_SAMPLES / 4);
        sum = v3_add(sum, v3_keep(middle, samples[i]));
    }
    return v3_scale(sum, 2.0F / CELL_SAMPLES);
}

/* For a vector of the table's cells, from `first` on. */
static void blur_sky(luar_worker *w, int first) {
    enum { AT_ONCE = CELL_SAMPLES / 2 };
    _Static_assert(AT_ONCE * LANES <= CHUNK, "the sky takes a chunk at most");
    v3 directions[CELL_SAMPLES], samples[CELL_SAMPLES];
    vmask lanes[CELL_SAMPLES];
    for (int i = 0; i < CELL_SAMPLES; i++) {
        directions[i] = cell_direction(first / LUAR_FOG_COLUMNS - LUAR_FOG_STEPS,
                                       vlane_numbers() + first % LUAR_FOG_COLUMNS, i);
        lanes[i] = ~no_lanes();
    }
    for (int i = 0; i < CELL_SAMPLES; i += AT_ONCE)
        sky_radiance(&w->chunk, &w->shared->sky, &directions[i], lanes, AT_ONCE, &samples[i]);
    v3 color = interquartile_mean(samples);
    vstore_records(w->shared->fog.colors[first], sizeof *w->shared->fog.colors,
                   (vrecord){color.x, color.y, color.z, wide(0)});
}

void prepare_fog(luar_worker *w) {
    if (!has_fog(w) || !w->shared->sky.program) return;
    for (int first = 0; first < LUAR_FOG_ROWS * LUAR_FOG_COLUMNS; first += LANES) blur_sky(w, first);
}

INLINE v3 row_color(const luar_fog_table *table, vint row, vint column, vfloat across) {
    vint left = row * LUAR_FOG_COLUMNS + (column & (LUAR_FOG_COLUMNS - 1)),
         right = row * LUAR_FOG_COLUMNS + ((column + 1) & (LUAR_FOG_COLUMNS - 1));
    return v3_mix(v3_from_record(vfetch(table->colors, sizeof *table->colors, left)),
                  v3_from_record(vfetch(table->colors, sizeof *table->colors, right)), across);
}

INLINE v3 blurred_sky(const luar_render_shared *shared, v3 direction) {
    if (!shared->sky.program) return v3_from(shared->sky.color);
    vfloat height = vclamp(vabs(direction.y), 0, 0.9999F) * (1 / ROW_UNIT), step = vfloor(vsqrt(height));
    vfloat azimuth = (vatan2(direction.x, direction.z) + PI) * (1 / COLUMN_ANGLE), column = vfloor(azimuth);
    vint outwards = vint_select(vless(direction.y, 0), -1, 1),
         row = LUAR_FOG_STEPS + outwards * vtruncate(step);
    return v3_mix(row_color(&shared->fog, row, vtruncate(column), azimuth - column),
                  row_color(&shared->fog, row + outwards, vtruncate(column), azimuth - column),
                  (height - step * step) / (2 * step + 1));
}

INLINE vfloat fog_transmittance(const luar_fog *fog, vfloat distance) {
    vfloat along = vclamp((distance - (float)fog->start) * (float)(1 / fog->range), 0, 1);
    return 1 - along * along * (3 - 2 * along);
}

static void fog_hits(luar_worker *w, ray *r, path_state *path, const hit_record *hit) {
    const luar_fog *fog = &w->job->fog;
    vfloat distance = path->length + hit->distance;
    vmask fogged = ray_hit(r) & ~is_diffused(path) & vgreater(distance, (float)fog->start);
    if (!vany(fogged)) return;
    /* A ray that has come through a cut-out or a pane has been fogged that far already. */
    vfloat before = vselect(vgreater(path->length, 0), fog_transmittance(fog, path->length), 1);
    vfloat total = fog_transmittance(fog, distance), kept = vselect(fogged, total / vmax(before, 1e-12F), 1);
    v3 lost = v3_scale(path->throughput, 1 - kept), color = blurred_sky(w->shared, r->direction);
    if (fog->has_color) color = v3_mix(color, v3_of_vec3(fog->color), total);
    vmask transparent = w->job->transparent ? fogged & is_camera_ray(path) : no_lanes();
    add_transparency(w, path->slot, v3_mean(lost), transparent);
    add_radiance(w, path->slot, attenuate(v3_mul(lost, color), &path->medium, hit->distance),
                 fogged & ~transparent);
    path->throughput = v3_scale(path->throughput, kept);
    r->t_max = vselect(vgreater(kept, 0), r->t_max, INACTIVE);
}

void apply_fog(luar_worker *w, int vectors) {
    for (int i = 0; i < vectors; i++) fog_hits(w, &w->wave.rays[i], &w->wave.paths[i], &w->hits[i]);
}
