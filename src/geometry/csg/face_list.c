#include "geometry/csg/face_list.h"

#include "base/stop.h"

bool luar_face_list_add(void *context, const luar_face *face, luar_error *error) {
    luar_face_list *list = context;
    luar_face kept = *face;
    if (face->clip)
        kept.clip = luar_arena_copy(&list->clips, face->clip, face->clip->size * sizeof *face->clip);
    if ((face->clip && !kept.clip) || !LUAR_PUSH(list->faces, kept)) return luar_out_of_memory(error);
    return luar_check_stop(error);
}

void luar_face_list_free(luar_face_list *list) {
    luar_free(list->faces.items);
    luar_arena_free(&list->clips);
    *list = (luar_face_list){0};
}
