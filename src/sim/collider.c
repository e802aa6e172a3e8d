/* The gap between two convex solids is a convex function of where one of them is. So along a move, Newton's
 * steps towards a gap of zero never overshoot, and a gap that has stopped closing never closes again. */
#include "sim/collider.h"

#include "base/memory.h"

#define TOUCHING (LUAR_SKIN / 2)
#define CLOSE_ENOUGH (LUAR_SKIN / 100)
#define PARALLEL 1e-9 /* the share of a move's length that may be towards a solid, from rounding */

enum { MOST_STEPS = 64, LEAF_SIZE = 4 };

/* Each gives the gap, which is negative within the solid, and the direction in which it widens fastest. */

static luar_contact gap_to_box(const luar_barrier *box, luar_vec3 off, const luar_character *body) {
    double x = off.x * box->cosine - off.z * box->sine, z = off.x * box->sine + off.z * box->cosine;
    double past_x = fabs(x) - box->half.x, past_z = fabs(z) - box->half.z;
    bool at_corner = past_x > 0 && past_z > 0;
    double aside = at_corner ? hypot(past_x, past_z) : fmax(past_x, past_z);
    double above = fabs(off.y) - box->half.y - body->height / 2;
    if (above >= aside - body->radius) return (luar_contact){above, vec3(0, copysign(1, off.y), 0)};
    x = copysign(at_corner ? past_x / aside : past_x > past_z, x);
    z = copysign(at_corner ? past_z / aside : past_x <= past_z, z);
    return (luar_contact){aside - body->radius,
                          vec3(x * box->cosine + z * box->sine, 0, z * box->cosine - x * box->sine)};
}

static luar_contact gap_to_sphere(const luar_barrier *sphere, luar_vec3 off, const luar_character *body) {
    double across = hypot(off.x, off.z), radius = sphere->half.x;
    luar_vec3 out = across > 0 ? vec3(off.x / across, 0, off.z / across) : vec3(1, 0, 0),
              up = vec3(0, copysign(1, off.y), 0);
    double aside = across - body->radius, above = fabs(off.y) - body->height / 2;
    if (aside <= 0 || above <= 0)
        return (luar_contact){fmax(aside, above) - radius, aside > above ? out : up};
    double distance = hypot(aside, above);
    return (luar_contact){distance - radius,
                          vec3_along(vec3_scale(out, aside / distance), up, above / distance)};
}

static luar_contact gap_to(const luar_barrier *barrier, const luar_character *body, luar_vec3 feet) {
    luar_vec3 off = vec3_sub(vec3(feet.x, feet.y + body->height / 2, feet.z), barrier->center);
    if (barrier->kind == LUAR_BARRIER_BOX) return gap_to_box(barrier, off, body);
    if (barrier->kind == LUAR_BARRIER_SPHERE) return gap_to_sphere(barrier, off, body);
    luar_vec3 normal = barrier->normal;
    double reach = body->radius * hypot(normal.x, normal.z) + body->height / 2 * fabs(normal.y);
    return (luar_contact){vec3_dot(off, normal) - reach, normal};
}

static luar_box bounds_of(const luar_barrier *barrier) {
    double cosine = fabs(barrier->cosine), sine = fabs(barrier->sine);
    luar_vec3 half = barrier->half;
    half = barrier->kind == LUAR_BARRIER_SPHERE
               ? vec3_all(half.x)
               : vec3(half.x * cosine + half.z * sine, half.y, half.x * sine + half.z * cosine);
    return (luar_box){vec3_sub(barrier->center, half), vec3_add(barrier->center, half)};
}

bool luar_collider_open(luar_collider *collider, luar_barrier *barriers, size_t count, luar_effort effort,
                        luar_error *error) {
    size_t planes = 0;
    for (size_t i = 0; i < count; i++) {
        if (barriers[i].kind != LUAR_BARRIER_PLANE) continue;
        luar_barrier plane = barriers[i];
        barriers[i] = barriers[planes];
        barriers[planes++] = plane;
    }
    *collider = (luar_collider){barriers, count, .plane_count = planes};
    luar_bvh_item *items = luar_allocate(count - planes, sizeof *items);
    if (!items) return luar_out_of_memory(error);
    for (size_t i = planes; i < count; i++)
        items[i - planes] = luar_bvh_item_of(bounds_of(&barriers[i]), (uint32_t)i);
    bool ok = luar_bvh_build(&collider->bvh, items, count - planes, LEAF_SIZE, effort, error);
    luar_free(items);
    return ok;
}

void luar_collider_close(luar_collider *collider) {
    luar_bvh_free(&collider->bvh);
    *collider = (luar_collider){0};
}

typedef struct query {
    const luar_collider *collider;
    luar_character body;
    luar_vec3 move;
    luar_contact found;
} query;

static luar_contact query_nearby(query *q, luar_bvh_visitor *visit) {
    const luar_collider *collider = q->collider;
    for (size_t i = 0; i < collider->plane_count; i++) visit(q, (uint32_t)i);
    double side = q->body.radius + LUAR_SKIN;
    luar_vec3 from = q->body.feet, to = vec3_add(from, q->move);
    luar_box reach = {vec3_sub(vec3_min(from, to), vec3(side, LUAR_SKIN, side)),
                      vec3_add(vec3_max(from, to), vec3(side, q->body.height + LUAR_SKIN, side))};
    if (collider->count > collider->plane_count) luar_bvh_query(&collider->bvh, reach, visit, q);
    return q->found;
}

/* Touching is at half the skin, and stopping at all of it. So a body that slides along one solid is not
 * caught by the edge of another that is flush with it. */
static bool sweep_past(void *context, uint32_t number) {
    query *q = context;
    double share = 0, least_closing = PARALLEL * vec3_length(q->move);
    for (int step = 0; share <= 1; step++) {
        luar_contact gap =
            gap_to(&q->collider->barriers[number], &q->body, vec3_along(q->body.feet, q->move, share));
        double closing = -vec3_dot(gap.normal, q->move);
        if (closing <= least_closing) break;
        if (gap.amount <= TOUCHING + CLOSE_ENOUGH || step == MOST_STEPS) {
            share = fmax(share - (LUAR_SKIN - gap.amount) / closing, 0);
            if (share < q->found.amount) q->found = (luar_contact){share, gap.normal};
            break;
        }
        share += (gap.amount - TOUCHING) / closing;
    }
    return true;
}

luar_contact luar_collider_sweep(const luar_collider *collider, luar_character body, luar_vec3 move) {
    return query_nearby(&(query){collider, body, move, .found.amount = 1}, sweep_past);
}

static bool keep_deepest(void *context, uint32_t number) {
    query *q = context;
    luar_contact gap = gap_to(&q->collider->barriers[number], &q->body, q->body.feet);
    if (gap.amount < TOUCHING && LUAR_SKIN - gap.amount > q->found.amount)
        q->found = (luar_contact){LUAR_SKIN - gap.amount, gap.normal};
    return true;
}

luar_contact luar_collider_overlap(const luar_collider *collider, luar_character body) {
    return query_nearby(&(query){collider, .body = body}, keep_deepest);
}
