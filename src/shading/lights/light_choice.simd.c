#include "shading/lights/light_choice.h"

#define LEAST_SHARE 1e-4F /* for a child that may give any light at all */

/* One child of a luar_light_node in each lane. */
typedef struct light_bounds {
    v3 center;
    vfloat intensity;
    v3 axis;
    vfloat cosine;
} light_bounds;

typedef union light_node {
    struct {
        light_bounds children[2];
        vfloat radii[2];
        vint links[2];
    };
    vfloat fields[20];
} light_node;

/* It is 0 only where no light can arrive. Within the bounding sphere, a cosine can grow by less than twice
 * the radius over the distance. */
INLINE vfloat importance(const light_bounds *b, vfloat radius, const receiver *to, vfloat receiver_slack) {
    v3 away = v3_sub(to->position, b->center);
    vfloat square = vmax(v3_dot(away, away), 1e-30F), inverse = 1 / vsqrt(square),
           spread = 2 * radius * inverse;
    vfloat leaving = v3_dot(b->axis, away) * inverse + spread;
    vfloat arriving = vclamp(spread + receiver_slack - v3_dot(to->normal, away) * inverse, 0, 1);
    vfloat emitted =
        vselect(vgreater(leaving, b->cosine), vclamp(leaving - 2 * vmin(b->cosine, 0), 0.05F, 1), 0);
    return b->intensity * emitted * arriving / (square + radius * radius * (1.0F / 3));
}

/* The state of a walk down a tree. */
typedef struct descent {
    vint first, end, link;
    vint wanted; /* the leaf to go to, or a cluster to go to and choose within, or else LUAR_NONE */
    vint cluster;
    vfloat cluster_chance, inner_chance;
} descent;

/* Without *u, every lane wants a leaf. */
INLINE void descend(const luar_light_bvh *bvh, const receiver *to, vmask lanes, vfloat *u, descent *d) {
    vfloat slack = vselect(vequal(v3_magnitude(to->normal), 0), 1, NORMAL_SLACK);
    while (vany(lanes &= vint_less(d->first + 1, d->end))) {
        vint middle = d->link & ~LUAR_IN_CLUSTER;
        vmask inner = vflagged(d->link, LUAR_IN_CLUSTER);
        light_node node;
        fetch_rows(node.fields, 5, bvh->nodes.items, sizeof(luar_light_node), middle, lanes);
        vfloat low = importance(&node.children[0], node.radii[0], to, slack),
               high = importance(&node.children[1], node.radii[1], to, slack);
        vfloat share = vclamp(low / (low + high), vselect(vgreater(low, 0), LEAST_SHARE, 0),
                              vselect(vgreater(high, 0), 1 - LEAST_SHARE, 1));
        vmask goes_low = vint_less(d->wanted, middle),
              free = lanes & (inner | vint_equal(d->wanted, LUAR_NONE));
        if (u && vany(free)) {
            vfloat remapped = *u;
            goes_low = (goes_low & ~free) | (choose_and_remap(&remapped, share) & free);
            *u = vselect(free, remapped, *u);
        }
        vfloat chance = vselect(vgreater(low + high, 0), vselect(goes_low, share, 1 - share), 0);
        d->cluster_chance *= vselect(lanes & ~inner, chance, 1);
        d->inner_chance *= vselect(lanes & inner, chance, 1);
        d->first = vint_select(lanes & ~goes_low, middle, d->first);
        d->end = vint_select(lanes & goes_low, middle, d->end);
        d->link = vint_select(goes_low, node.links[0], node.links[1]);
        d->cluster = vint_select(lanes & ~inner, d->first, d->cluster);
    }
}

INLINE descent begin_descent(const luar_light_tree *tree, vint wanted) {
    vint first = wide_int(tree->first);
    return (descent){first, wide_int(tree->end), wide_int(tree->root), wanted, first, wide(1), wide(1)};
}

/* Goes on down the prototypes of the instances, as seen from there, and gives their leaves. Without *u, it
 * goes to those of choice->emitter. */
static vint descend_instances(const luar_emitters *all, const receiver *to, vmask lanes, vfloat *u,
                              light_choice *choice) {
    vfloat row[16];
    fetch_rows(row, 4, all->instances.items, sizeof(luar_emitter_instance), choice->instance, lanes);
    receiver local = {apply_rows(&row[4], to->position, 1), v3_all(0)};
    vint wanted = u ? wide_int(LUAR_NONE)
                    : vint_gather(all->leaf_of_emitter.items, vint_select(lanes, choice->emitter, 0));
    descent d = {(vint)row[0], (vint)row[1], (vint)row[2], wanted, wanted, wide(1), wide(1)};
    descend(&all->bvh, &local, lanes, u, &d);
    choice->inner_chance *= d.cluster_chance * d.inner_chance;
    return vint_select(lanes, d.first, 0);
}

void choose_emitter(const luar_emitters *all, const receiver *to, unsigned lanes, vfloat *u,
                    light_choice *choice) {
    descent d = begin_descent(&all->tree, choice->cluster);
    descend(&all->bvh, to, vmask_of(lanes), u, &d);
    vint item =
        all->tree.end == 1 ? wide_int(all->bvh.items.items[0]) : vint_gather(all->bvh.items.items, d.first);
    vmask instanced = vint_less(item, 0);
    *choice = (light_choice){item, vint_select(instanced, ~item, LUAR_NONE), d.cluster, d.cluster_chance,
                             d.inner_chance};
    if (!vany(instanced &= vmask_of(lanes))) return;
    vint inner = vint_gather(all->bvh.items.items, descend_instances(all, to, instanced, u, choice));
    choice->emitter = vint_select(instanced, inner, item);
}

void find_emitters(const luar_emitters *all, const chunk *c, const surface *s, unsigned lanes,
                   light_choice *choice) {
    choice->emitter = choice->instance = wide_int(LUAR_NONE);
    FOR_EACH_BIT (lane, lanes) {
        int32_t primitive = s->at.primitive[lane];
        bool has_elements = has_emissive_elements(&c->world->tables.primitives.items[primitive]);
        luar_emitter_place place = all->places[primitive];
        choice->emitter[lane] = all->numbers.items[place.first + (has_elements ? s->at.element[lane] : 0)];
        choice->instance[lane] = place.instance;
    }
}

void find_chances(const luar_emitters *all, const receiver *to, unsigned lanes, light_choice *choice) {
    vmask found = vmask_of(lanes), instanced = found & ~vint_equal(choice->instance, LUAR_NONE);
    vint leaf = vint_gather(all->leaf_of_emitter.items, vint_select(found, choice->emitter, 0));
    if (vany(instanced))
        leaf = vint_select(
            instanced, vint_gather(all->leaf_of_instance.items, vint_select(instanced, choice->instance, 0)),
            leaf);
    descent d = begin_descent(&all->tree, leaf);
    descend(&all->bvh, to, found, NULL, &d);
    choice->cluster = d.cluster;
    choice->cluster_chance = d.cluster_chance;
    choice->inner_chance = d.inner_chance;
    if (vany(instanced)) descend_instances(all, to, instanced, NULL, choice);
}
