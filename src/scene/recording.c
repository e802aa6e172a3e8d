#include "scene/recording.h"

#include "scene/rounding.h"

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
        luar_term *clip = luar_arena_take(&recording->clips, face->clip->size * sizeof *clip);
        if (!clip || !LUAR_RESERVE(recording->moved_clip, face->clip->size)) return luar_out_of_memory(error);
        kept.clip = memcpy(clip, face->clip, face->clip->size * sizeof *clip);
    }
    return LUAR_PUSH(recording->faces, kept) || luar_out_of_memory(error);
}

static luar_term moved_term(luar_term term, luar_vec3 by) {
    if (term.kind == LUAR_TERM_QUADRIC) term.quadric.center = vec3_add(term.quadric.center, by);
    if (term.kind == LUAR_TERM_BODY)
        term.body.to_local = luar_affine_from(&term.body.to_local, vec3_scale(by, -1));
    return term;
}

static luar_face placed_face(luar_recording *recording, luar_face face, const luar_placement *outer) {
    luar_vec3 by = affine_column(&outer->to_world, 3);
    luar_affine shift = luar_affine_translation(by);
    face.surface = moved_term(face.surface, by);
    if (face.clip) {
        for (uint32_t i = 0; i < face.clip->size; i++)
            recording->moved_clip.items[i] = moved_term(face.clip[i], by);
        face.clip = recording->moved_clip.items;
    }
    face.bounds = luar_affine_box(&shift, face.bounds);
    face.to_chart = luar_affine_from(&face.to_chart, vec3_scale(by, -1));
    luar_affine to_world = luar_affine_multiply(&shift, &face.placement.to_world);
    face.placement.pattern_to_world = luar_affine_multiply(&shift, &face.placement.pattern_to_world);
    if (outer->painted || !face.placement.material) face.placement = *outer;
    face.placement.to_world = to_world;
    return face;
}

static bool turns_alike(const luar_affine *a, const luar_affine *b) {
    for (int i = 0; i < 3; i++)
        if (vec3_magnitude(vec3_sub(affine_row(a, i), affine_row(b, i))) != 0) return false;
    return true;
}

bool luar_recorded_faces(luar_recording *recording, const luar_shape *shape, const luar_placement *outer,
                         luar_face_visitor *visit, void *context, luar_error *error) {
    if (!recording->made || !turns_alike(&recording->turn, &outer->to_world)) {
        luar_recording_free(recording);
        recording->turn = outer->to_world;
        for (int i = 0; i < 3; i++) recording->turn.m[i][3] = 0;
        luar_placement bare = luar_placement_at(&recording->turn);
        recording->made = luar_shape_faces(shape, &bare, record, recording, error);
        if (!recording->made) return false;
    }
    for (size_t i = 0; i < recording->faces.count; i++) {
        luar_face face = placed_face(recording, recording->faces.items[i], outer);
        if (!visit(context, &face, error)) return false;
    }
    return true;
}
