#include "scene/carvings.h"

enum {
    MOST_CARVINGS = 256,
    MOST_FACES = 20000,
    TURN_GRID = 8, /* leaves at most 7 degrees about each axis */
};

typedef struct carving {
    const luar_shape *shape;
    int32_t object; /* which keeps the shape alive */
    uint32_t faces;
    luar_recording recording;
} carving;

struct luar_carvings {
    carving items[MOST_CARVINGS];
    size_t count, faces;
};

static void drop(luar_carvings *carvings, carving *one) {
    carvings->faces -= one->faces;
    luar_recording_free(&one->recording);
    *one = carvings->items[--carvings->count];
}

static void drop_all(luar_carvings *carvings) {
    while (carvings->count > 0) drop(carvings, carvings->items);
}

/* Rounds the quaternion, which is any row of this table over that row's own entry. */
static luar_affine nearest_turn(const luar_affine *a) {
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
    for (int i = 0; i < 4; i++) q[i] = round(TURN_GRID * products[best][i] / products[best][best]);
    luar_vec3 axis = vec3(q[1], q[2], q[3]);
    if (vec3_length(axis) == 0) return affine_identity();
    return luar_affine_rotation(360 / LUAR_PI * atan2(vec3_length(axis), q[0]), axis);
}

static bool is_at(const carving *one, const luar_affine *turn) {
    for (int i = 0; i < 3; i++)
        if (vec3_magnitude(vec3_sub(affine_row(&one->recording.turn, i), affine_row(turn, i))) > 0)
            return false;
    return one->recording.made;
}

static luar_recording *find(luar_carvings *carvings, const luar_shape *shape, const luar_affine *turn) {
    for (carving *one = carvings->items; one < carvings->items + carvings->count; one++)
        if (one->shape == shape && is_at(one, turn)) return &one->recording;
    return NULL;
}

bool luar_carved_faces(luar_carvings **carvings, int32_t object, const luar_shape *shape,
                       const luar_placement *outer, luar_face_visitor *visit, void *context,
                       luar_error *error) {
    if (!*carvings) *carvings = luar_allocate_zeroed(1, sizeof **carvings);
    luar_carvings *all = *carvings;
    if (!all) return luar_out_of_memory(error);
    luar_affine turn = nearest_turn(&outer->to_world);
    luar_recording *recording = find(all, shape, &turn);
    if (!recording) {
        if (all->count == MOST_CARVINGS || all->faces > MOST_FACES) drop_all(all);
        all->faces += shape->face_count;
        all->items[all->count] = (carving){.shape = shape, .object = object, .faces = shape->face_count};
        recording = &all->items[all->count++].recording;
        if (!luar_record_faces(recording, shape, &turn, error)) return false;
    }
    return luar_replay_faces(recording, outer, visit, context, error);
}

static const luar_shape *unwrapped(const luar_shape *shape) {
    while (shape && (shape->kind == LUAR_SHAPE_MOVED || shape->kind == LUAR_SHAPE_PAINTED))
        shape = ((const luar_wrapper *)shape)->inner;
    return shape;
}

void luar_carvings_replace(luar_carvings *carvings, int32_t object, const luar_shape *before,
                           const luar_shape *after) {
    if (!carvings || !before || unwrapped(before) == unwrapped(after)) return;
    for (size_t i = carvings->count; i-- > 0;)
        if (carvings->items[i].object == object) drop(carvings, &carvings->items[i]);
}

void luar_carvings_destroy(luar_carvings *carvings) {
    if (carvings) drop_all(carvings);
    luar_free(carvings);
}
