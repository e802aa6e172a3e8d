#include "scene/build/face_cache.h"

void luar_face_cache_free(luar_face_cache *cache) {
    luar_face_list_free(&cache->list);
    luar_free(cache->moved_clip.items);
    *cache = (luar_face_cache){0};
}

static bool record(void *context, const luar_face *face, luar_error *error) {
    luar_face_cache *cache = context;
    if (face->clip && !LUAR_RESERVE(cache->moved_clip, face->clip->size)) return luar_out_of_memory(error);
    return luar_face_list_add(&cache->list, face, error);
}

/* From where the faces were cached to where they are wanted. */
typedef struct move {
    luar_affine forth, back;
} move;

static luar_term moved_term(luar_term term, const move *by) {
    if (term.kind == LUAR_TERM_QUADRIC)
        term.quadric =
            luar_quadric_through(&term.quadric, &by->back, affine_point(&by->forth, term.quadric.center));
    if (term.kind == LUAR_TERM_BODY)
        term.body.to_local = luar_affine_multiply(&term.body.to_local, &by->back);
    return term;
}

static luar_face placed_face(luar_face_cache *cache, luar_face face, const move *by,
                             const luar_placement *outer) {
    face.surface = moved_term(face.surface, by);
    if (face.clip) {
        for (uint32_t i = 0; i < face.clip->size; i++)
            cache->moved_clip.items[i] = moved_term(face.clip[i], by);
        face.clip = cache->moved_clip.items;
    }
    face.bounds = luar_affine_box(&by->forth, face.bounds);
    face.to_chart = luar_affine_multiply(&face.to_chart, &by->back);
    luar_affine to_world = luar_affine_multiply(&by->forth, &face.placement.to_world);
    face.placement.pattern_to_world = luar_affine_multiply(&by->forth, &face.placement.pattern_to_world);
    luar_ray_visibility own = face.placement.visibility;
    own.decided |= own.hidden; /* by a cut */
    if (outer->painted || !face.placement.material) face.placement = *outer;
    face.placement.to_world = to_world;
    face.placement.visibility = luar_visibility_within(outer->visibility, own);
    return face;
}

/* Only quarter turns and reflections keep the faces' boxes tight. Returns false for any other move. */
static bool find_move(const luar_affine *rotation, const luar_affine *to_world, move *by) {
    luar_affine unrotate = luar_affine_inverse(rotation);
    by->forth = luar_affine_multiply(to_world, &unrotate);
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            double whole = round(by->forth.m[i][j]);
            if (!(fabs(by->forth.m[i][j] - whole) < 1e-13)) return false;
            by->forth.m[i][j] = whole;
        }
    }
    by->back = luar_affine_inverse(&by->forth);
    return luar_affine_uniform_scale(&by->forth) == 1;
}

bool luar_face_cache_fill(luar_face_cache *cache, const luar_shape *shape, const luar_affine *rotation,
                          int threads, luar_error *error) {
    luar_face_cache_free(cache);
    cache->rotation = *rotation;
    for (int i = 0; i < 3; i++) cache->rotation.m[i][3] = 0;
    luar_placement bare = luar_placement_at(&cache->rotation);
    cache->made = luar_shape_faces_on_threads(shape, &bare, threads, record, cache, error);
    return cache->made;
}

static bool replay(luar_face_cache *cache, const move *by, const luar_placement *outer,
                   luar_face_visitor *visit, void *context, luar_error *error) {
    for (size_t i = 0; i < cache->list.faces.count; i++) {
        luar_face face = placed_face(cache, cache->list.faces.items[i], by, outer);
        if (!visit(context, &face, error)) return false;
    }
    return true;
}

bool luar_face_cache_replay(luar_face_cache *cache, const luar_placement *outer, luar_face_visitor *visit,
                            void *context, luar_error *error) {
    luar_affine unrotate = luar_affine_inverse(&cache->rotation);
    move by = {.forth = luar_affine_multiply(&outer->to_world, &unrotate)};
    by.back = luar_affine_inverse(&by.forth);
    return replay(cache, &by, outer, visit, context, error);
}

bool luar_face_cache_faces(luar_face_cache *cache, const luar_shape *shape, const luar_placement *outer,
                           int threads, luar_face_visitor *visit, void *context, luar_error *error) {
    luar_vec3 place = affine_column(&outer->to_world, 3);
    move by;
    if (!cache->made || !find_move(&cache->rotation, &outer->to_world, &by)) {
        by = (move){luar_affine_translation(place), luar_affine_translation(vec3_scale(place, -1))};
        if (!luar_face_cache_fill(cache, shape, &outer->to_world, threads, error)) return false;
    }
    return replay(cache, &by, outer, visit, context, error);
}
