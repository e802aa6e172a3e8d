#include "scene/build/motion_cache.h"

#include "geometry/operands.h"

enum {
    MAX_ENTRIES = 256,
    MOST_FACES = 20000,
    ROTATION_GRID = 8, /* leaves at most 7 degrees about each axis */
};

typedef struct entry {
    const luar_shape *shape;
    int32_t object; /* which keeps the shape alive */
    uint32_t faces;
    luar_face_cache face_cache;
} entry;

struct luar_motion_cache {
    entry items[MAX_ENTRIES];
    size_t count, faces;
};

static void drop(luar_motion_cache *cache, entry *one) {
    cache->faces -= one->faces;
    luar_face_cache_free(&one->face_cache);
    *one = cache->items[--cache->count];
}

static void drop_all(luar_motion_cache *cache) {
    while (cache->count > 0) drop(cache, cache->items);
}

/* Rounds the quaternion, which is any row of this table over that row's own entry. */
static luar_affine nearest_rotation(const luar_affine *a) {
    const double(*m)[4] = a->m;
    double s = cbrt(fabs(luar_affine_determinant(a)));
    double products[4][4] = {
        {s + m[0][0] + m[1][1] + m[2][2], m[2][1] - m[1][2], m[0][2] - m[2][0], m[1][0] - m[0][1]},
        {m[2][1] - m[1][2], s + m[0][0] - m[1][1] - m[2][2], m[0][1] + m[1][0], m[0][2] + m[2][0]},
        {m[0][2] - m[2][0], m[0][1] + m[1][0], s - m[0][0] + m[1][1] - m[2][2], m[1][2] + m[2][1]},
        {m[1][0] - m[0][1], m[0][2] + m[2][0], m[1][2] + m[2][1], s - m[0][0] - m[1][1] + m[2][2]}};
    int best = 0;
    for (int i = 1; i < 4; i++)
        if (products[i][i] > products[best][best]) best = i;
    double q[4];
    for (int i = 0; i < 4; i++) q[i] = round(ROTATION_GRID * products[best][i] / products[best][best]);
    luar_vec3 axis = vec3(q[1], q[2], q[3]);
    if (vec3_length(axis) == 0) return affine_identity();
    return luar_affine_rotation(360 / LUAR_PI * atan2(vec3_length(axis), q[0]), axis);
}

static bool is_at(const entry *one, const luar_affine *rotation) {
    for (int i = 0; i < 3; i++)
        if (vec3_magnitude(vec3_sub(affine_row(&one->face_cache.rotation, i), affine_row(rotation, i))) > 0)
            return false;
    return one->face_cache.made;
}

static luar_face_cache *find(luar_motion_cache *cache, const luar_shape *shape, const luar_affine *rotation) {
    for (entry *one = cache->items; one < cache->items + cache->count; one++)
        if (one->shape == shape && is_at(one, rotation)) return &one->face_cache;
    return NULL;
}

bool luar_motion_cache_faces(luar_motion_cache **cache, int32_t object, const luar_shape *shape,
                             const luar_placement *outer, int threads, luar_face_visitor *visit,
                             void *context, luar_error *error) {
    if (!*cache) *cache = luar_allocate_zeroed(1, sizeof **cache);
    luar_motion_cache *all = *cache;
    if (!all) return luar_out_of_memory(error);
    luar_affine rotation = nearest_rotation(&outer->to_world);
    luar_face_cache *face_cache = find(all, shape, &rotation);
    if (!face_cache) {
        if (all->count == MAX_ENTRIES || all->faces > MOST_FACES) drop_all(all);
        all->faces += shape->face_count;
        all->items[all->count] = (entry){.shape = shape, .object = object, .faces = shape->face_count};
        face_cache = &all->items[all->count++].face_cache;
        if (!luar_face_cache_fill(face_cache, shape, &rotation, threads, error)) return false;
    }
    return luar_face_cache_replay(face_cache, outer, visit, context, error);
}

void luar_motion_cache_replace(luar_motion_cache *cache, int32_t object, const luar_shape *before,
                               const luar_shape *after) {
    if (!cache || !before || shape_unwrapped(before) == shape_unwrapped(after)) return;
    for (size_t i = cache->count; i-- > 0;)
        if (cache->items[i].object == object) drop(cache, &cache->items[i]);
}

void luar_motion_cache_destroy(luar_motion_cache *cache) {
    if (cache) drop_all(cache);
    luar_free(cache);
}
