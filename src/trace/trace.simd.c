/* Chooses a traversal, and takes rays through each layer of the world. */
#include "trace/walk.h"

enum { FEW_PRIMITIVES = 5 };

tracer *tracer_create(const luar_world *world, luar_machine *machine) {
    tracer *t = luar_allocate_sparse(sizeof *t);
    if (!t) return NULL;
    t->world = world;
    t->machine = machine;
    for (int i = 0; i < CONVOYS; i++) t->convoys[i].count = 0;
    return t;
}

static void hit_unbounded(const walk *w, int32_t primitive, ray *rays, hit_record *hits, int vectors) {
    enum { FEW = 8 }; /* vectors at a time, whose copies stay in the nearest cache */
    bool is_in_cloud = w->tree->kind == LUAR_TREE_BALLS;
    if (!is_in_cloud && w->shadows && !w->solids_block && primitive == w->tracer->world->open_water) return;
    for (int i = 0; i < vectors; i += FEW)
        (is_in_cloud ? hit_anchored_ball : hit_leaf)(w, link_to(primitive), rays + i, hits + i,
                                                     (1U << (vectors - i < FEW ? vectors - i : FEW)) - 1);
}

/* So few primitives cost less to try in turn than any traversal does to begin. */
static void try_each(const walk *w, ray *rays, hit_record *hits, int vectors) {
    const luar_bvh_node *root = w->tree->nodes;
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
        if (next < end && is_instance(w, root->child[child])) {
            hit_instance(w, (int32_t)root->child[child], rays, hits, next, counts[child]);
            continue;
        }
        while (next < end) {
            unsigned first = *next, some = 0;
            for (; next < end && *next < first + MOST_IN_A_VISIT; next++) some |= 1U << (*next - first);
            hit_leaf(w, link_of(root, child), rays + first, hits + first, some);
        }
    }
}

void walk_tree(const walk *w, ray *rays, hit_record *hits, int vectors) {
    const luar_tree *tree = w->tree;
    for (size_t i = 0; i < tree->unbounded_count; i++)
        hit_unbounded(w, tree->unbounded[i], rays, hits, vectors);
    if (tree->kind == LUAR_TREE_FIELD)
        march_field(w, rays, hits, vectors);
    else if (tree->kind == LUAR_TREE_WATER)
        cross_water(w, rays, hits, vectors);
    else if (tree->kind == LUAR_TREE_FLUID)
        cross_fluid(w, rays, hits, vectors);
    else if (tree->item_count == 0)
        return;
    else if (tree->item_count <= FEW_PRIMITIVES && tree->nodes->count == tree->item_count)
        try_each(w, rays, hits, vectors);
    else if (w->kind == COHERENT)
        walk_beams(w, rays, hits, vectors);
    else
        walk_stream(w, rays, hits, vectors);
}

static void walk_layers(walk w, ray *rays, hit_record *hits, int vectors) {
    const luar_world *world = w.tracer->world;
    w.primitives = world->tables.primitives.items;
    for (int layer = 0; layer < world->layer_count; layer++) {
        w.tree = &world->layers[layer].tree;
        walk_tree(&w, rays, hits, vectors);
    }
}

void trace_nearest(tracer *t, ray *rays, hit_record *hits, int vectors, coherence kind) {
    walk_layers((walk){.tracer = t, .kind = kind}, rays, hits, vectors);
}

void trace_shadows(tracer *t, ray *rays, int vectors, coherence kind, bool solids_block) {
    /* No contact is ever written for a shadow ray. */
    walk_layers((walk){.tracer = t, .kind = kind, .shadows = true, .solids_block = solids_block}, rays,
                t->gathered_hits, vectors);
}

unsigned might_hit(tracer *t, const ray *r, int32_t primitive) {
    walk w = {t, &t->world->layers[LUAR_STILL].tree, t->world->tables.primitives.items, .kind = INCOHERENT};
    if (is_instance(&w, (uint32_t)primitive)) return vbits(ray_is_active(r));
    ray trial = *r;
    hit_leaf(&w, link_to(primitive), &trial, t->leaf_hits, 1);
    return vbits(ray_hit(&trial));
}
