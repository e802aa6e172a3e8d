#include "shading/volumes/tracking.h"

#include "shading/programs.h"

enum {
    MOST_STEPS_IN_A_ROUND = 16,
    MOST_MEMBERS = 64, /* that vary and overlap; any more are left out */
    FEWEST_MARCH_STEPS = 12,
};
#define MARCH_STEP 0.7F       /* of optical depth, by the majorant */
#define ROULETTE_WEIGHT 0.25F /* tracks with less may be ended */
#define OPAQUE_WEIGHT 0.004F  /* a march ends here */

/* A segment on its way. Those that go on are packed together after each round. */
typedef struct track {
    v3 origin, direction, color;
    vfloat length;
    vfloat depth; /* the optical depth by the majorant that is left before the next collision */
    vuint random;
    vint home; /* its place among the lanes of the segments */
    track_result result;
    vfloat choices[MARCH_POINTS]; /* the random numbers of a march's points */
} track;

struct tracker {
    track tracks[2][WAVE_VECTORS + 1]; /* each round reads one and fills the other */
};

typedef struct member {
    const luar_volume *volume;
    const luar_mapping *mapping;
    const luar_majorant_grid *grid;
} member;

/* The tracking of one mixture. */
typedef struct tracking {
    chunk *chunk;
    int flags;
    size_t track_size, result_size; /* of what these flags use */
    mixture constant;
    float constant_majorant;
    member members[MOST_MEMBERS];
    int member_count;
} tracking;

typedef struct collision {
    vmask lanes, moving;
    v3 inverse; /* of the direction */
    vfloat majorant;
    v3 position, extinction, scattering, emission;
    vfloat anisotropy; /* times the mean of `scattering` */
} collision;

tracker *tracker_create(void) { return luar_allocate_sparse(sizeof(tracker)); }

INLINE vfloat next_random(track *t) { return to_unit_float(t->random = hash_bits(t->random + 0x9E3779B9U)); }

/* Adds the majorant of the cell that the rays are in, and lowers *reach to where that may change. */
INLINE void look_up(const luar_majorant_grid *grid, const float *values, v3 position, v3 inverse,
                    vfloat *majorant, vfloat *reach) {
    v3 at, cell;
    vfloat place = wide(0);
#pragma GCC unroll 3
    for (int i = 2; i >= 0; i--) {
        at.axis[i] = (position.axis[i] - grid->corner[i]) * (1 / grid->side[i]);
        cell.axis[i] = vclamp(vfloor(at.axis[i] + vcopysign(wide(LUAR_CELL_OVERLAP), inverse.axis[i])), 0,
                              (float)grid->size[i] - 1);
        place = place * (float)grid->size[i] + cell.axis[i];
    }
    vfloat value = (vfloat)vint_gather(values + grid->first, vtruncate(place)), gap = vmax(-value, 0);
    *majorant += vmax(value, 0);
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++) {
        vfloat wall = cell.axis[i] + vselect(vgreater(inverse.axis[i], 0), 1 + gap, -gap);
        vmask is_inner = vgreater(wall, 0) & vless(wall, (float)grid->size[i]);
        *reach =
            vselect(is_inner, vmin((wall - at.axis[i]) * grid->side[i] * inverse.axis[i], *reach), *reach);
    }
}

/* Moves to the next tentative collision, or out of the cell. */
INLINE void step_on(const tracking *job, const float *values, track *t, collision *hit) {
    vmask lanes = hit->moving;
    vfloat distance = t->result.distance;
    v3 position = v3_along(t->origin, t->direction, distance);
    vfloat majorant = wide(job->constant_majorant), left = t->length - distance, reach = left;
    for (const member *m = job->members; m < job->members + job->member_count; m++)
        look_up(m->grid, values, position, hit->inverse, &majorant, &reach);
    if (job->flags & TRACK_MARCHES)
        majorant = vselect(vgreater(majorant, 0),
                           vmax(majorant * (1 / MARCH_STEP), FEWEST_MARCH_STEPS / t->length), 0);
    vfloat depth = majorant * reach;
    vmask collides = lanes & vgreater(depth, t->depth), ends = lanes & ~collides & ~vless(reach, left);
    vfloat moved = vmax(vselect(collides, t->depth / majorant, reach), LUAR_ROUNDING * distance);
    t->result.distance = vselect(ends, t->length, vselect(lanes, distance + moved, distance));
    t->depth -= vselect(lanes, depth, 0);
    hit->majorant = vselect(collides, majorant, hit->majorant);
    hit->lanes |= collides;
    hit->moving &= ~collides & vless(t->result.distance, t->length);
}

/* Each step waits for a lookup, so the vectors take turns. */
static void find_collisions(const tracking *job, track *tracks, int count, collision *hits) {
    const float *values = job->chunk->mixtures->majorants->values.items;
    int vectors = vectors_for(count);
    for (int i = 0; i < vectors; i++) {
        const v3 *direction = &tracks[i].direction;
        hits[i].inverse = v3_of(1 / direction->x, 1 / direction->y, 1 / direction->z);
        hits[i].moving = vfirst(count - i * LANES);
        hits[i].lanes = no_lanes();
        hits[i].majorant = wide(1);
    }
    for (int step = 0, moving = count; step < MOST_STEPS_IN_A_ROUND && 2 * moving > count; step++) {
        for (int i = 0; i < vectors; i++) step_on(job, values, &tracks[i], &hits[i]);
        moving = 0;
        for (int i = 0; i < vectors; i++) moving += vcount(hits[i].moving);
    }
    for (int i = 0; i < vectors; i++)
        hits[i].position = v3_along(tracks[i].origin, tracks[i].direction, tracks[i].result.distance);
}

static void load_points(chunk *c, const member *m, const collision *hits, int vectors) {
    for (int i = 0, at = 0; i < vectors; at += vcount(hits[i++].lanes)) {
        if (!vany(hits[i].lanes)) continue;
        v3 pattern = v3_transform_point(m->mapping->to_pattern, hits[i].position);
        for (int k = 0; k < 3; k++) {
            put_row(c->rows.inputs[LUAR_INPUT_P + k], at, pattern.axis[k], hits[i].lanes);
            put_row(c->rows.inputs[LUAR_INPUT_POSITION + k], at,
                    hits[i].position.axis[k] + (float)c->world->origin.axis[k], hits[i].lanes);
        }
    }
}

static void evaluate_field(chunk *c, const member *m, luar_volume_field field, const collision *hits,
                           int vectors, v3 *values) {
    const luar_program *program = m->volume->programs[field];
    int count = 0;
    for (int i = 0; program && i < vectors; i++) count += vcount(hits[i].lanes);
    if (program) run_on_rows(c, program, count);
    for (int i = 0, at = 0; i < vectors; at += vcount(hits[i++].lanes))
        values[i] = program ? take_color(&c->rows, at, hits[i].lanes) : v3_from(m->volume->values[field]);
}

static void add_member(const tracking *job, const member *m, collision *hits, int vectors) {
    v3 densities[CHUNK_VECTORS], values[CHUNK_VECTORS];
    load_points(job->chunk, m, hits, vectors);
    evaluate_field(job->chunk, m, LUAR_VOLUME_DENSITY, hits, vectors, densities);
    for (int i = 0; i < vectors; i++) hits[i].extinction = v3_add(hits[i].extinction, densities[i]);
    if (!(job->flags & TRACK_GATHERS)) return;
    evaluate_field(job->chunk, m, LUAR_VOLUME_COLOR, hits, vectors, values);
    for (int i = 0; i < vectors; i++) {
        v3 scattering = v3_mul(densities[i], v3_min(values[i], v3_all(1)));
        hits[i].scattering = v3_add(hits[i].scattering, scattering);
        hits[i].anisotropy += m->volume->anisotropy * v3_mean(scattering);
    }
    evaluate_field(job->chunk, m, LUAR_VOLUME_EMISSION, hits, vectors, values);
    for (int i = 0; i < vectors; i++) hits[i].emission = v3_add(hits[i].emission, values[i]);
}

static void evaluate_collisions(const tracking *job, collision *hits, int vectors) {
    for (collision *hit = hits; hit < hits + vectors; hit++) {
        hit->extinction = v3_from(job->constant.extinction);
        hit->scattering = v3_from(job->constant.scattering);
        hit->emission = v3_from(job->constant.emission);
        hit->anisotropy = job->constant.anisotropy * v3_mean(hit->scattering);
    }
    for (const member *m = job->members; m < job->members + job->member_count; m++)
        add_member(job, m, hits, vectors);
}

/* Spectral tracking (Kutz and others, 2017) where it gathers, and otherwise ratio tracking. Gives the lanes
 * that end. */
INLINE vmask collide(track *t, const collision *hit, bool gathers) {
    track_result *result = &t->result;
    vfloat step = 1 / hit->majorant;
    v3 weight = v3_max(v3_sub(v3_all(1), v3_scale(hit->extinction, step)), v3_all(0));
    vmask scatters = no_lanes();
    if (gathers) {
        result->emitted = v3_add(result->emitted,
                                 v3_keep(hit->lanes, v3_mul(result->weight, v3_scale(hit->emission, step))));
        /* A density past the majorant, which only an unbounded function reaches, counts as the majorant. */
        v3 scattering = v3_scale(hit->scattering, 1 / vmax(hit->majorant, v3_largest(hit->extinction)));
        v3 carried = v3_mul(t->color, result->weight);
        vfloat real = v3_dot(carried, scattering), null = v3_dot(carried, weight);
        scatters = hit->lanes & vless(next_random(t) * (real + null), real);
        weight = v3_scale(v3_select(scatters, scattering, weight),
                          (real + null) / vmax(vselect(scatters, real, null), 1e-30F));
        result->scatters = vint_select(scatters, 1, 0);
        result->anisotropy = hit->anisotropy / vmax(v3_mean(hit->scattering), 1e-30F);
    }
    weight = v3_mul(result->weight, weight);
    vfloat chance = vmin(v3_largest(v3_mul(weight, t->color)) * (1 / ROULETTE_WEIGHT), 1);
    vmask survives = vless(next_random(t), chance);
    result->weight = v3_select(hit->lanes, v3_keep(survives, v3_scale(weight, 1 / chance)), result->weight);
    t->depth = vselect(hit->lanes, free_depth(next_random(t)), t->depth);
    return scatters | (hit->lanes & ~survives);
}

/* Takes the mixture as constant over the step. Gives the lanes that end. */
INLINE vmask march(track *t, const collision *hit, bool gathers) {
    track_result *result = &t->result;
    vfloat step = vselect(hit->lanes, 1 / hit->majorant, 0);
    v3 extinction = v3_keep(hit->lanes, hit->extinction);
    if (gathers) {
        v3 seen = v3_mul(result->weight, transmittance_integral(extinction, step));
        v3 scattered = v3_keep(hit->lanes, v3_mul(seen, hit->scattering));
        result->emitted = v3_add(result->emitted, v3_keep(hit->lanes, v3_mul(seen, hit->emission)));
        result->scattered = v3_add(result->scattered, scattered);
        vfloat share = v3_mean(scattered) / vmax(v3_mean(result->scattered), 1e-30F);
        result->anisotropy += vselect(
            vgreater(share, 0), share * (hit->anisotropy / v3_mean(hit->scattering) - result->anisotropy), 0);
        for (int i = 0; i < MARCH_POINTS; i++)
            result->points[i] =
                vselect(choose_and_remap(&t->choices[i], 1 - share), result->points[i], result->distance);
    }
    result->weight = v3_mul(result->weight, transmittance(extinction, step));
    vmask is_opaque = vless(v3_largest(result->weight), OPAQUE_WEIGHT);
    result->weight = v3_keep(~is_opaque, result->weight);
    t->depth = vselect(hit->lanes, 1, t->depth);
    return is_opaque;
}

/* Takes each track to its next collision at most, and gives how many go on. */
static int run_round(const tracking *job, track *tracks, int count, track *kept_tracks, segment *segments) {
    int kept = 0;
    bool gathers = job->flags & TRACK_GATHERS;
    for (int first = 0; first < count; first += CHUNK) {
        int vectors = count - first < CHUNK ? vectors_for(count - first) : CHUNK_VECTORS;
        track *some = &tracks[first / LANES];
        collision hits[CHUNK_VECTORS];
        find_collisions(job, some, count - first < CHUNK ? count - first : CHUNK, hits);
        evaluate_collisions(job, hits, vectors);
        for (int i = 0; i < vectors; i++) {
            track *t = &some[i];
            vmask lanes = vfirst(count - first - i * LANES);
            vmask ends =
                job->flags & TRACK_MARCHES ? march(t, &hits[i], gathers) : collide(t, &hits[i], gathers);
            ends = lanes & (ends | ~vless(t->result.distance, t->length));
            FOR_EACH_BIT (lane, vbits(ends))
                copy_lane(&segments[t->home[lane] / LANES].result, (unsigned)t->home[lane] % LANES,
                          &t->result, lane, job->result_size);
            lane_move move = plan_append(&kept, lanes & ~ends);
            append_lanes(&move, kept_tracks, sizeof *t, t, job->track_size);
        }
    }
    return kept;
}

static void choose_mixture(tracking *job, int32_t number) {
    const mixture_table *table = job->chunk->mixtures;
    job->constant = table->all.items[number];
    job->constant_majorant = v3_largest(v3_from(job->constant.extinction))[0];
    if (v3_largest(v3_from(job->constant.emission))[0] > 0)
        job->constant_majorant = fmaxf(job->constant_majorant, FEWEST_MARCH_STEPS / job->constant.extent);
    job->member_count = 0;
    for (; number && job->member_count < MOST_MEMBERS; number = table->all.items[number].rest) {
        int32_t place = table->all.items[number].solid;
        const luar_solid *solid = &table->world->tables.solids.items[place];
        if (luar_volume_varies(solid->volume))
            job->members[job->member_count++] = (member){solid->volume, mapping_of_solid(table->world, solid),
                                                         &table->majorants->grids.items[place]};
    }
}

INLINE void begin_track(const tracking *job, const segment *s, int vector, track *t) {
    *t = (track){s->origin,
                 s->direction,
                 v3_scale(s->throughput, 1 / vmax(v3_largest(s->throughput), 1e-30F)),
                 vmin(s->length, job->constant.extent),
                 job->flags & TRACK_MARCHES ? s->u : free_depth(s->u),
                 hash_bits((vuint)s->u + hash_bits((vuint)s->origin.x + hash_bits((vuint)s->direction.y))),
                 vlane_numbers() + vector * LANES,
                 .result.weight = v3_all(1)};
    for (int i = 0; i < MARCH_POINTS; i++) t->choices[i] = (s->u + (float)i) * (1.0F / MARCH_POINTS);
}

void track_segments(tracker *t, chunk *c, segment *segments, int vectors, int flags) {
    tracking job = {c, flags, .result_size = offsetof(track_result, emitted)};
    if (flags & TRACK_GATHERS)
        job.result_size = flags & TRACK_MARCHES ? sizeof(track_result) : offsetof(track_result, scattered);
    job.track_size =
        job.result_size == sizeof(track_result) ? sizeof(track) : offsetof(track, result) + job.result_size;
    vmask rest[WAVE_VECTORS];
    for (int i = 0; i < vectors; i++) rest[i] = ~vint_equal(segments[i].mixture, 0);
    for (int first = 0; first < vectors; first++) {
        while (vany(rest[first])) {
            int32_t number = segments[first].mixture[first_lane(rest[first])];
            choose_mixture(&job, number);
            int count = 0;
            for (int i = first; i < vectors; i++) {
                vmask lanes = rest[i] & vint_equal(segments[i].mixture, number);
                if (!vany(lanes)) continue;
                rest[i] &= ~lanes;
                track begun;
                begin_track(&job, &segments[i], i, &begun);
                lane_move move = plan_append(&count, lanes);
                append_lanes(&move, t->tracks[0], sizeof begun, &begun, job.track_size);
            }
            for (int from = 0; count > 0 && luar_machine_keeps_running(c->machine); from = !from)
                count = run_round(&job, t->tracks[from], count, t->tracks[!from], segments);
        }
    }
}
