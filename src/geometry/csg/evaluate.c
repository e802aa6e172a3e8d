/* Clips each face of each leaf. On several threads, faces are clipped a batch at a time, and their pieces are
 * then visited in the faces' order. */
#include "geometry/csg/evaluate.h"

#include "base/workers.h"
#include "geometry/csg/clip_face.h"
#include "geometry/csg/face_list.h"
#include "geometry/primitive.h"

enum {
    FACES_PER_THREAD = 16, /* fewer take less time to clip than a thread does to start */
    BATCH_FACES = 1024,
};

typedef struct worker {
    _Alignas(LUAR_ALIGNMENT) luar_clip_buffers buffers;
    luar_face_list pieces;
    luar_error error;
    bool failed;
} worker;

/* For one face of the batch. */
typedef struct task {
    luar_face_origin origin;
    const luar_face_list *pieces; /* of the worker that clipped it */
    size_t first, end;            /* its own among those */
} task;

typedef struct evaluation {
    luar_face_visitor *visit;
    void *context;
    int threads;
    luar_face_origin origin; /* of the faces that are being listed */
    luar_clip_buffers buffers;
    luar_face_list batch;
    LUAR_ARRAY(task) tasks;
    worker *workers;
} evaluation;

static bool run_task(void *context, size_t index, int number) {
    const evaluation *e = context;
    worker *w = &e->workers[number];
    task *t = &e->tasks.items[index];
    t->pieces = &w->pieces;
    t->first = w->pieces.faces.count;
    w->failed = !luar_clip_face(&w->buffers, &e->batch.faces.items[index], t->origin, luar_face_list_add,
                                &w->pieces, &w->error);
    t->end = w->pieces.faces.count;
    return !w->failed;
}

static bool clip_batch(evaluation *e, luar_error *error) {
    int most = 1 + (int)(e->tasks.count / FACES_PER_THREAD), threads = e->threads < most ? e->threads : most;
    e->workers = luar_allocate_zeroed((size_t)threads, sizeof *e->workers);
    if (!e->workers) return luar_out_of_memory(error);
    bool ok = luar_run_jobs(run_task, e, e->tasks.count, threads);
    for (const task *t = e->tasks.items; ok && t < e->tasks.items + e->tasks.count; t++)
        for (size_t i = t->first; ok && i < t->end; i++)
            ok = e->visit(e->context, &t->pieces->faces.items[i], error);
    for (worker *w = e->workers; w < e->workers + threads; w++) {
        if (w->failed) *error = w->error;
        luar_clip_buffers_free(&w->buffers);
        luar_face_list_free(&w->pieces);
    }
    luar_free(e->workers);
    luar_face_list_free(&e->batch);
    e->tasks.count = 0;
    return ok;
}

static bool evaluate_face(void *context, const luar_face *face, luar_error *error) {
    evaluation *e = context;
    if (e->threads <= 1) return luar_clip_face(&e->buffers, face, e->origin, e->visit, e->context, error);
    if (!LUAR_PUSH(e->tasks, (task){.origin = e->origin})) return luar_out_of_memory(error);
    return luar_face_list_add(&e->batch, face, error) &&
           (e->tasks.count < BATCH_FACES || clip_batch(e, error));
}

static bool evaluate_node(evaluation *e, const luar_csg_node *node, luar_box window, luar_error *error) {
    window = box_overlap(window, box_overlap(node->inside, node->outside));
    if (box_is_empty(window)) return true;
    if (node->kind == LUAR_CSG_LEAF) {
        e->origin.leaf = node;
        e->origin.window = window;
        return luar_primitive_faces(node->shape, &node->placement, evaluate_face, e, error);
    }
    size_t count = node->kind == LUAR_CSG_CLIPPED ? 1 : node->count;
    for (size_t i = 0; i < count; i++)
        if (!evaluate_node(e, node->operands + i, window, error)) return false;
    return true;
}

bool luar_csg_evaluate(const luar_shape *shape, const luar_placement *outer, int threads,
                       luar_face_visitor *visit, void *context, luar_error *error) {
    evaluation e = {visit, context, shape->face_count < FACES_PER_THREAD ? 1 : threads,
                    .origin.encloses = shape->solidity != LUAR_OPEN};
    luar_csg_node root;
    bool ok = luar_csg_build(&root, shape, outer, error);
    if (ok) {
        luar_box window = box_overlap(root.inside, root.outside);
        ok = luar_csg_build_index(&root, box_grown(window, 2 * LUAR_CLIP_MARGIN * luar_box_size(window)),
                                  error) &&
             evaluate_node(&e, &root, window, error) && (e.tasks.count == 0 || clip_batch(&e, error));
    }
    luar_csg_free(&root);
    luar_clip_buffers_free(&e.buffers);
    luar_face_list_free(&e.batch);
    luar_free(e.tasks.items);
    return ok;
}
