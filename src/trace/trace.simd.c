/* Chooses a traversal, and takes rays through each layer of the world. */
#include "trace/leaf.h"

enum { FEWEST_FOR_SINGLES = 4000 }; /* triangles; a stream keeps its lanes full in a smaller mesh */

tracer *tracer_create(const luar_world *world, luar_machine *machine) {
    tracer *t = luar_allocate_sparse(sizeof *t);
    if (!t) return NULL;
    t->world = world;
    t->machine = machine;
    return t;
}

static void hit_unbounded(const walk *w, int32_t primitive, ray *rays, contact *contacts, int vectors) {
    enum { FEW = 8 }; /* vectors at a time, whose copies stay in the nearest cache */
    if (!is_instance(w, (uint32_t)primitive)) {
        for (int i = 0; i < vectors; i++)
            hit_leaf(w, &rays[i], &contacts[i], ray_lives(&rays[i]), (uint32_t)primitive, 1);
    } else if (!w->shadows || w->solids_block || primitive != w->tracer->world->open_water) {
        static const uint16_t few[FEW] = {0, 1, 2, 3, 4, 5, 6, 7};
        for (int i = 0; i < vectors; i += FEW)
            hit_instance(w, primitive, rays + i, contacts + i, few, vectors - i < FEW ? vectors - i : FEW);
    }
}

void walk_tree(const walk *w, ray *rays, contact *contacts, int vectors) {
    const luar_tree *tree = w->tree;
    for (size_t i = 0; i < tree->unbounded_count; i++)
        hit_unbounded(w, tree->unbounded[i], rays, contacts, vectors);
    if (tree->kind == LUAR_TREE_FIELD)
        march_field(w, rays, contacts, vectors);
    else if (tree->kind == LUAR_TREE_WATER)
        cross_water(w, rays, contacts, vectors);
    else if (tree->kind == LUAR_TREE_FLUID)
        cross_fluid(w, rays, contacts, vectors);
    else if (tree->item_count == 0)
        return;
    else if (w->kind == BUNDLED)
        walk_beams(w, rays, contacts, vectors);
    else if (w->kind == SCATTERED && tree->kind == LUAR_TREE_TRIANGLES &&
             tree->item_count >= FEWEST_FOR_SINGLES)
        walk_singles(w, rays, contacts, vectors);
    else
        walk_stream(w, rays, contacts, vectors);
}

static void walk_layers(walk w, ray *rays, contact *contacts, int vectors) {
    const luar_world *world = w.tracer->world;
    w.primitives = world->tables.primitives.items;
    for (int layer = 0; layer < world->layer_count; layer++) {
        w.tree = &world->layers[layer].tree;
        walk_tree(&w, rays, contacts, vectors);
    }
}

void trace_nearest(tracer *t, ray *rays, contact *contacts, int vectors, coherence kind) {
    walk_layers((walk){.tracer = t, .kind = kind}, rays, contacts, vectors);
}

void trace_shadows(tracer *t, ray *rays, int vectors, coherence kind, bool solids_block) {
    /* No contact is ever written for a shadow ray. */
    walk_layers((walk){.tracer = t, .kind = kind, .shadows = true, .solids_block = solids_block}, rays,
                t->gathered_contacts, vectors);
}

unsigned might_hit(tracer *t, const ray *r, int32_t primitive) {
    walk w = {t, &t->world->layers[LUAR_STILL].tree, t->world->tables.primitives.items, .kind = SCATTERED};
    if (is_instance(&w, (uint32_t)primitive)) return vbits(ray_lives(r));
    ray trial = *r;
    hit_leaf(&w, &trial, &t->leaf_contact, ray_lives(r), (uint32_t)primitive, 1);
    return vbits(ray_hit(&trial));
}
