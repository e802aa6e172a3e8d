#include "scene/recording.h"

#include <string.h>

void luar_recording_free(luar_recording *recording) {
    luar_free(recording->faces.items);
    luar_free(recording->moved_clip.items);
    luar_arena_free(&recording->clips);
    *recording = (luar_recording){0};
}

static bool record(void *context, const luar_face *face, luar_error *error) {
    luar_recording *recording = context;
    luar_face kept = *face;
    if (face->clip) {
        luar_term *clip = luar_arena_allocate(&recording->clips, face->clip->size * sizeof *clip);
        if (!clip || !LUAR_RESERVE(recording->moved_clip, face->clip->size)) return luar_out_of_memory(error);
        kept.clip = memcpy(clip, face->clip, face->clip->size * sizeof *clip);
    }
    return LUAR_PUSH(recording->faces, kept) || luar_out_of_memory(error);
}

/* From where a recording was made to where it is wanted. */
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

static luar_face placed_face(luar_recording *recording, luar_face face, const move *by,
                             const luar_placement *outer) {
    face.surface = moved_term(face.surface, by);
    if (face.clip) {
        for (uint32_t i = 0; i < face.clip->size; i++)
            recording->moved_clip.items[i] = moved_term(face.clip[i], by);
        face.clip = recording->moved_clip.items;
    }
    face.bounds = luar_affine_box(&by->forth, face.bounds);
    face.to_chart = luar_affine_multiply(&face.to_chart, &by->back);
    luar_affine to_world = luar_affine_multiply(&by->forth, &face.placement.to_world);
    face.placement.pattern_to_world = luar_affine_multiply(&by->forth, &face.placement.pattern_to_world);
    if (outer->painted || !face.placement.material) face.placement = *outer;
    face.placement.to_world = to_world;
    return face;
}

/* Only quarter turns and reflections keep the faces' boxes tight. Gives false for any other move. */
static bool find_move(const luar_affine *turn, const luar_affine *to_world, move *by) {
    luar_affine unturn = luar_affine_inverse(turn);
    by->forth = luar_affine_multiply(to_world, &unturn);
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

bool luar_record_faces(luar_recording *recording, const luar_shape *shape, const luar_affine *turn,
                       luar_error *error) {
    luar_recording_free(recording);
    recording->turn = *turn;
    for (int i = 0; i < 3; i++) recording->turn.m[i][3] = 0;
    luar_placement bare = luar_placement_at(&recording->turn);
    recording->made = luar_shape_faces(shape, &bare, record, recording, error);
    return recording->made;
}

static bool replay(luar_recording *recording, const move *by, const luar_placement *outer,
                   luar_face_visitor *visit, void *context, luar_error *error) {
    for (size_t i = 0; i < recording->faces.count; i++) {
        luar_face face = placed_face(recording, recording->faces.items[i], by, outer);
        if (!visit(context, &face, error)) return false;
    }
    return true;
}

bool luar_replay_faces(luar_recording *recording, const luar_placement *outer, luar_face_visitor *visit,
                       void *context, luar_error *error) {
    luar_affine unturn = luar_affine_inverse(&recording->turn);
    move by = {.forth = luar_affine_multiply(&outer->to_world, &unturn)};
    by.back = luar_affine_inverse(&by.forth);
    return replay(recording, &by, outer, visit, context, error);
}

bool luar_recorded_faces(luar_recording *recording, const luar_shape *shape, const luar_placement *outer,
                         luar_face_visitor *visit, void *context, luar_error *error) {
    luar_vec3 place = affine_column(&outer->to_world, 3);
    move by;
    if (!recording->made || !find_move(&recording->turn, &outer->to_world, &by)) {
        by = (move){luar_affine_translation(place), luar_affine_translation(vec3_scale(place, -1))};
        if (!luar_record_faces(recording, shape, &outer->to_world, error)) return false;
    }
    return replay(recording, &by, outer, visit, context, error);
}
