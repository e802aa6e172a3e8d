/* Chooses a traversal, and takes rays through each layer of the world. */
#include "trace/context.h"

enum { FEW_PRIMITIVES = 5 };

void tracer_init(tracer *t, const luar_world *world, luar_machine *machine) {
    t->world = world;
    t->machine = machine;
    t->min_feature = INFINITY;
    for (int i = 0; i < QUEUE_COUNT; i++) t->queues[i].count = 0;
}

tracer *tracer_create(const luar_world *world, luar_machine *machine) {
    tracer *t = luar_allocate_sparse(sizeof *t);
    if (t) tracer_init(t, world, machine);
    return t;
}

static void intersect_unbounded(const trace_context *ctx, int32_t primitive, ray *rays, hit_record *hits,
                                int vectors) {
    enum { FEW = 8 }; /* vectors at a time, whose copies stay in the nearest cache */
    if (!ctx->kernels && is_skipped(ctx, &ctx->primitives[primitive])) return;
    for (int i = 0; i < vectors; i += FEW)
        (ctx->kernels ? ctx->kernels->intersect_unbounded : intersect_leaf)(
            ctx, link_to(primitive), rays + i, hits + i, (1U << (vectors - i < FEW ? vectors - i : FEW)) - 1);
}

/* So few primitives cost less to try in turn than any traversal does to begin. */
static void try_each(const trace_context *ctx, ray *rays, hit_record *hits, int vectors) {
    const luar_bvh_node *root = ctx->accel->nodes;
    uint16_t listed[FEW_PRIMITIVES][WAVE_VECTORS];
    int counts[FEW_PRIMITIVES] = {0};
    for (int i = 0; i < vectors; i++) {
        slabs ready = slabs_of(rays[i].origin, rays[i].direction);
        for (unsigned child = 0; child < root->count; child++) {
            vfloat entry;
            listed[child][counts[child]] = (uint16_t)i;
            counts[child] += vany(crosses_box(&ready, one_corner(root->min, child),
                                              one_corner(root->max, child), rays[i].t_max, &entry));
        }
    }
    for (unsigned child = 0; child < root->count; child++) {
        const uint16_t *next = listed[child], *end = next + counts[child];
        if (next < end && is_instance(ctx, root->child[child])) {
            intersect_instance(ctx, (int32_t)root->child[child], rays, hits, next, counts[child]);
            continue;
        }
        while (next < end) {
            unsigned first = *next, some = 0;
            for (; next < end && *next < first + MAX_LEAF_VECTORS; next++) some |= 1U << (*next - first);
            intersect_leaf(ctx, link_of(root, child), rays + first, hits + first, some);
        }
    }
}

void traverse(const trace_context *ctx, ray *rays, hit_record *hits, int vectors) {
    const luar_accel *accel = ctx->accel;
    for (size_t i = 0; i < accel->unbounded_count; i++)
        intersect_unbounded(ctx, accel->unbounded[i], rays, hits, vectors);
    if (ctx->kernels && ctx->kernels->intersect)
        ctx->kernels->intersect(ctx, rays, hits, vectors);
    else if (accel->item_count == 0)
        return;
    else if (accel->item_count <= FEW_PRIMITIVES && accel->nodes->count == accel->item_count)
        try_each(ctx, rays, hits, vectors);
    else if (ctx->kind == COHERENT && !accel->is_fine)
        traverse_packets(ctx, rays, hits, vectors);
    else
        traverse_stream(ctx, rays, hits, vectors);
}

static void traverse_layers(trace_context ctx, ray *rays, hit_record *hits, int vectors) {
    const luar_world *world = ctx.tracer->world;
    ctx.primitives = world->tables.primitives.items;
    for (int layer = 0; layer < world->layer_count; layer++) {
        ctx.accel = &world->layers[layer].accel;
        traverse(&ctx, rays, hits, vectors);
    }
}

void trace_nearest(tracer *t, ray *rays, hit_record *hits, int vectors, coherence kind) {
    traverse_layers((trace_context){.tracer = t, .kind = kind}, rays, hits, vectors);
}

void trace_shadows(tracer *t, ray *rays, int vectors, coherence kind, bool solids_block) {
    /* No hit record is ever written for a shadow ray. */
    traverse_layers((trace_context){.tracer = t, .kind = kind, .shadows = true, .solids_block = solids_block},
                    rays, t->gathered_hits, vectors);
}

unsigned might_hit(tracer *t, const ray *r, int32_t primitive) {
    trace_context ctx = {t, &t->world->layers[LUAR_STATIC].accel, t->world->tables.primitives.items,
                         .kind = INCOHERENT};
    if (is_instance(&ctx, (uint32_t)primitive)) return vbits(ray_is_active(r));
    ray trial = *r;
    intersect_leaf(&ctx, link_to(primitive), &trial, t->leaf_hits, 1);
    return vbits(ray_hit(&trial));
}
