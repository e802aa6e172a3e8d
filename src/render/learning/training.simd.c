#include "render/learning/training.h"

#include "math/morton.h"
#include "render/camera.h"
#include "render/learning/cache_probes.h"
#include "render/learning/region_lookup.h"
#include "render/wavefront.h"

enum { SUMS_PER_VERTEX = 3, BATCH_SIDE = 64, DEEP = 4 };
_Static_assert(BATCH_SIDE *BATCH_SIDE == LUAR_TRAINING_BATCH && (int)LUAR_TRAINING_BATCH == WAVE,
               "a batch is a wave");
/* These bound the memory. A batch keeps samples from so many vertices of each path, and is traced in pieces
 * that have at most about so many vertices. */
enum { CACHE_DEPTH = LUAR_EXTRA_TRAINING_DEPTH + 2, REGION_DEPTH = 12, MOST_VERTICES = 12 * WAVE };

typedef struct training_vertex {
    vmask lanes, bounced, cached;
    vint parent; /* the slot that its path had on arrival */
    vint depth;
    vfloat length; /* of the ray that came here from its parent; 0 if a volume scattered it on the way */
    v3 albedo;     /* times the path's throughput */
    cache_cells cell;
    cell_keys region;
    vint cluster, bin;
    vfloat cluster_chance, pdf, bsdf_pdf, guide_pdf;
    vfloat cached_radiance; /* what the cache would have given the path, where `cached` */

    /* From the vertices that follow. */
    vint overhung;     /* LUAR_OVERHUNG, where its bounce met a surface within a cell that faces it */
    vfloat correction; /* to the bounce's sum, for what the cache would have given instead, with less noise */
    v3 excess;         /* the part of its sum that comes by more bounces than the cache is to hold */
} training_vertex;

struct training {
    LUAR_ARRAY(sums) sums;
    LUAR_ARRAY(training_vertex) vertices;
    LUAR_ARRAY(probe_request) probes;
    int probe_count;
    training_vertex *chunk; /* the vertices of the worker's chunk */
};

/* A cell is probed once it has been reached in a second round, which spares those that hardly any path
 * reaches. */
static void consult_cache(luar_worker *w, const surface *s, const path_state *path, training_vertex *v) {
    training *t = w->training;
    cache_answer answer;
    locate_in_cache(w, s, path, &v->cell);
    read_cache(w, &v->cell, &answer);
    if (vany(v->cached = answer.lanes)) v->cached_radiance = v3_mean(v3_mul(answer.radiance, v->albedo));
    if (!vany(answer.unprobed)) return;
    lane_move move = plan_append(&t->probe_count, answer.unprobed);
    probe_request request = {s->at.position, s->at.normal, v->cell.side, v->cell.axis, v->cell.keys};
    APPEND_LANES(&move, t->probes.items, &request);
    t->probes.count = (size_t)vectors_for(t->probe_count);
}

void begin_training_vertices(luar_worker *w) {
    training *t = w->training;
    const luar_learning *learning = w->shared->learning;
    size_t vectors = (size_t)w->chunk.vectors;
    if (!LUAR_RESERVE(t->vertices, vectors) || !LUAR_RESERVE(t->sums, SUMS_PER_VERTEX * vectors) ||
        !LUAR_RESERVE(t->probes, vectors + 1)) {
        w->out_of_memory = true;
        w->chunk.vectors = 0;
        return;
    }
    w->sums = t->sums.items;
    t->chunk = &t->vertices.items[t->vertices.count];
    memset(&w->sums[t->sums.count], 0, SUMS_PER_VERTEX * vectors * sizeof(sums));
    for (size_t i = 0; i < vectors; i++, t->vertices.count++, t->sums.count += SUMS_PER_VERTEX) {
        const surface *s = &w->chunk.surfaces[i];
        path_state *path = &w->shaded.paths[i];
        training_vertex *v = &t->chunk[i];
        *v = (training_vertex){s->active,
                               .parent = path->slot,
                               .depth = depth_of(path->flags),
                               .length = vselect(vflagged(path->flags, PATH_FROM_VOLUME), 0, path->length),
                               .albedo = v3_mul(path->throughput, bsdf_albedo(s)),
                               .region = region_keys(learning, &s->at)};
        path->slot = vlane_numbers() + (int32_t)t->sums.count * LANES;
        if (learning->uses_cache) consult_cache(w, s, path, v);
    }
}

void record_light_choice(luar_worker *w, int vector, const light_choice *choice) {
    training_vertex *v = &w->training->chunk[vector];
    v->cluster = choice->cluster;
    v->cluster_chance = choice->cluster_chance;
}

void record_bounce(luar_worker *w, int vector, const bsdf_direction *bounce, const vfloat *bsdf_pdf,
                   const vfloat *guided) {
    training_vertex *v = &w->training->chunk[vector];
    v->bounced = bounce->lanes & ~bounce->specular & vgreater(*bsdf_pdf, 0);
    guide_bin(&bounce->unfolded, &v->bin);
    v->pdf = bounce->pdf;
    v->bsdf_pdf = *bsdf_pdf;
    v->guide_pdf = vselect(vgreater(w->vertices[vector].guide_chance, 0), *guided, -1);
}

/* NULL for a slot of the camera's. */
INLINE training_vertex *vertex_of_slot(const training *t, int32_t slot) {
    return slot < WAVE ? NULL : &t->vertices.items[(slot - WAVE) / (SUMS_PER_VERTEX * LANES)];
}

/* Takes what a vertex gained from those before it for which it is the first too deep. */
static void report_excess(const training *t, const training_vertex *v, unsigned lane, const v3 *total,
                          int window) {
    int32_t slot = v->parent[lane], parent_depth = vertex_of_slot(t, slot)->depth[slot % LANES];
    for (training_vertex *above; (above = vertex_of_slot(t, slot)); slot = above->parent[slot % LANES]) {
        int32_t end = above->depth[slot % LANES] + window;
        if (end <= parent_depth) return;
        for (int i = 0; end <= v->depth[lane] && i < 3; i++)
            above->excess.axis[i][slot % LANES] += total->axis[i][lane];
    }
}

static void report_to_parents(const luar_worker *w, const training_vertex *v, const v3 *total) {
    const training *t = w->training;
    vfloat correction = vselect(v->cached, v->cached_radiance - v3_mean(*total), v->correction);
    int window = w->job->depth - 1;
    FOR_EACH_BIT (lane, vbits(v->lanes & vint_less(WAVE - 1, v->parent))) {
        training_vertex *parent = vertex_of_slot(t, v->parent[lane]);
        int place = v->parent[lane] % LANES;
        parent->correction[place] += correction[lane];
        if (v->length[lane] > 0 && v->length[lane] < parent->cell.side[place] &&
            (v->cell.axis[lane] ^ 1) == parent->cell.axis[place])
            parent->overhung[place] = LUAR_OVERHUNG;
        if (v->depth[lane] > window) report_excess(t, v, lane, total, window);
    }
}

/* Only paths that split at partly opaque surfaces can fill a batch's arrays. */
static void add_cache_samples(luar_cache_samples *samples, const training_vertex *v, v3 total, float weight) {
    if (samples->count + LANES > samples->capacity) return;
    v3 kept = v3_scale(v3_max(v3_sub(total, v->excess), v3_all(0)), weight),
       albedo = v3_scale(v->albedo, weight);
    vint mask = v->cell.slices | v->overhung;
    v3 place = v3_scale(v->cell.place, LUAR_PLANE_STEPS);
    FOR_EACH_BIT (i, vbits(v->cell.lanes & vint_less(v->depth, CACHE_DEPTH)))
        samples->items[samples->count++] =
            (luar_cache_sample){key_in_lane(&v->cell.keys, i),
                                {kept.x[i], kept.y[i], kept.z[i]},
                                {albedo.x[i], albedo.y[i], albedo.z[i]},
                                (uint32_t)mask[i],
                                {(int8_t)place.x[i], (int8_t)place.y[i], (int8_t)place.z[i]}};
}

static void add_region_samples(luar_region_samples *samples, const training_vertex *v, const sums *own) {
    vmask lanes = v->lanes & vint_less(v->depth, REGION_DEPTH);
    if (!vany(lanes) || samples->count + LANES > samples->capacity) return;
    vfloat scale = 1 / v3_mean(v->albedo), light = v3_mean(own[1].radiance) * scale;
    vfloat bounce = vmax(v3_mean(own[2].radiance) + v->correction, 0) * scale;
    vint bin = vint_select(v->bounced, v->bin, LUAR_NONE);
    FOR_EACH_BIT (i, vbits(lanes & (v->bounced | vgreater(light, 0)) & vless(light + bounce, 1e15F)))
        samples->items[samples->count++] =
            (luar_region_sample){key_in_lane(&v->region, i),
                                 {bin[i], bounce[i], v->pdf[i], v->bsdf_pdf[i], v->guide_pdf[i]},
                                 {v->cluster[i], light[i], v->cluster_chance[i]}};
}

INLINE float sum_at_depth(const training_vertex *v, int depth, v3 radiance) {
    return vsum(vselect(v->lanes & vint_equal(v->depth, depth) & vless(v3_mean(radiance), INFINITY),
                        v3_mean(radiance), 0));
}

static void collect_samples(luar_worker *w, luar_training_batch *batch) {
    const training *t = w->training;
    float weight = (float)batch->number; /* later batches are better guided, and so less noisy */
    for (size_t i = t->vertices.count; i-- > 0;) {
        const training_vertex *v = &t->vertices.items[i];
        const sums *own = &w->sums[WAVE_VECTORS + SUMS_PER_VERTEX * i];
        v3 total = v3_add(v3_add(own[0].radiance, own[1].radiance), own[2].radiance);
        total =
            v3_keep(vless(v3_mean(total), INFINITY), total); /* one degenerate ray must not spoil a cell */
        add_radiance(w, v->parent, total, v->lanes);
        report_to_parents(w, v, &total);
        add_cache_samples(&batch->cache, v, total, weight);
        add_region_samples(&batch->regions, v, own);
        batch->indirect += vsum(vselect(v->cell.lanes, v3_mean(total), 0));
        batch->deep += sum_at_depth(v, DEEP, total);
        batch->deeper += sum_at_depth(v, DEEP + 1, total);
        if (batch->number > 0) continue;
        vmask first = v->lanes & vint_less(v->parent, WAVE) & vgreater(v->length, 0);
        batch->log_distances += vsum(vselect(first, vlog2(v->length), 0));
        batch->first_hits += vcount(first);
    }
}

/* One path from each square of a grid over the picture. */
static void begin_paths(luar_worker *w, uint32_t batch, int start, int vectors) {
    const luar_render_job *job = w->job;
    vuint seed = hash_bits(hash_bits((vuint)wide_int(2) + job->seed) + (uint32_t)job->first_sample);
    for (int first = 0; first < vectors; first += CHUNK_VECTORS) {
        vfloat x[CHUNK_VECTORS], y[CHUNK_VECTORS];
        vmask lanes[CHUNK_VECTORS];
        for (int i = 0; i < CHUNK_VECTORS; i++) {
            vint slots = vlane_numbers() + (start + first + i) * LANES;
            sampler samples = sampler_of(hash_bits((vuint)slots + seed) ^ seed, (vuint)wide_int(0) + batch);
            sample2 u = sample_2d(&samples, wide_int(DIM_PIXEL));
            x[i] = (vto_float(even_bits(slots)) + u.a) * ((float)job->width / BATCH_SIDE);
            y[i] = (vto_float(even_bits(slots >> 1)) + u.b) * ((float)job->height / BATCH_SIDE);
            lanes[i] = ~no_lanes();
            w->wave.paths[first + i] =
                (path_state){.throughput = v3_all(1), .slot = slots, .sampler = samples};
        }
        generate_camera_rays(w, first, CHUNK_VECTORS, x, y, lanes);
    }
}

/* False if the render has been stopped. */
static bool run_piece(luar_worker *w, luar_training_batch *batch, int start, int vectors) {
    training *t = w->training;
    t->vertices.count = t->probes.count = t->probe_count = 0;
    t->sums.count = WAVE_VECTORS;
    w->sums = memset(t->sums.items, 0, WAVE_VECTORS * sizeof(sums));
    begin_paths(w, batch->number, start, vectors);
    if (!follow_wave(w, vectors)) return false;
    collect_samples(w, batch);
    if (batch->walls.count < MOST_VERTICES && !probe_cells(w, t->probes.items, t->probe_count, &batch->walls))
        w->out_of_memory = true;
    return true;
}

/* False when memory runs out. */
static bool empty_batch(luar_training_batch *batch) {
    batch->cache.count = batch->walls.count = batch->regions.count = 0;
    batch->indirect = batch->deep = batch->deeper = batch->log_distances = batch->first_hits = 0;
    return LUAR_RESERVE(batch->cache, (size_t)CACHE_DEPTH * WAVE) &&
           LUAR_RESERVE(batch->regions, (size_t)REGION_DEPTH * WAVE);
}

static void run_batch(luar_worker *w, luar_training_batch *batch) {
    w->depth = w->shared->learning->uses_cache ? w->job->depth + LUAR_EXTRA_TRAINING_DEPTH : w->job->depth;
    w->catches = false;
    int vectors = WAVE_VECTORS;
    while (vectors > CHUNK_VECTORS && vectors * LANES * w->depth > MOST_VERTICES) vectors /= 2;
    for (int start = 0; start < WAVE_VECTORS; start += vectors)
        if (!run_piece(w, batch, start, vectors)) return;
}

/* Makes room for the usual number at once, since growing by steps touches twice the memory. */
static bool reserve_vertices(training *t) {
    enum { USUAL = 4 * WAVE_VECTORS };
    t->vertices.count = t->sums.count = 0;
    return LUAR_RESERVE(t->vertices, USUAL) && LUAR_RESERVE(t->sums, WAVE_VECTORS + SUMS_PER_VERTEX * USUAL);
}

void train(luar_worker *w, luar_training_batch *batch) {
    if (!w->training_memory) w->training_memory = luar_allocate_zeroed(1, sizeof(training));
    luar_render_stats counts = w->counts;
    training *t = w->training = w->training_memory;
    if (empty_batch(batch) && t && reserve_vertices(t))
        run_batch(w, batch);
    else
        w->out_of_memory = true;
    should_continue(w);
    w->counts.eye = counts.eye; /* these two tell the samples of the picture */
    w->counts.eye_hits = counts.eye_hits;
    use_film(w);
}

void free_training(luar_worker *w) {
    if (!w->training_memory) return;
    luar_free(w->training_memory->sums.items);
    luar_free(w->training_memory->vertices.items);
    luar_free(w->training_memory->probes.items);
    luar_free(w->training_memory);
}
