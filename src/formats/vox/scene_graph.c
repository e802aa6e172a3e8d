/* Walks the graph of transforms, groups and shapes, to find where each model stands. */
#include "formats/vox/chunk.h"

enum { MOST_REPEATED_BYTES = 1 << 26 }; /* of nodes that are reached by several ways */

typedef struct walk {
    luar_vox *vox;
    vox_graph *graph;
    luar_text *text;
    size_t hidden_layer_count, bytes;
} walk;

static bool is_hidden(vox_chunk attributes) { return word_is(luar_vox_lookup(attributes, "_hidden"), "1"); }

/* An id that the set lacked gets a number past those that it had. */
static uint32_t number_of(luar_key_set *ids, uint32_t id, luar_text *text) {
    uint32_t number = UINT32_MAX;
    if (!luar_key_set_add(ids, &id, sizeof id, &number)) luar_text_out_of_memory(text);
    return number;
}

void luar_vox_add_node(vox_graph *graph, vox_chunk chunk) {
    uint32_t id = luar_vox_integer(&chunk);
    graph->bytes += chunk.size;
    if (number_of(&graph->node_ids, id, chunk.text) < graph->nodes.count)
        luar_text_fail(chunk.text, "two nodes have the id %u", id);
    else if (!LUAR_PUSH(graph->nodes, chunk))
        luar_text_out_of_memory(chunk.text);
}

void luar_vox_add_layer(vox_graph *graph, vox_chunk chunk) {
    uint32_t id = luar_vox_integer(&chunk);
    if (is_hidden(luar_vox_dictionary(&chunk))) number_of(&graph->hidden_layers, id, chunk.text);
}

static bool place(luar_vox *vox, luar_text *text, uint32_t model, luar_affine transform) {
    if (vox->models.items[model].count == 0) return true;
    if (vox->placements.count == LUAR_VOX_MAX_PLACEMENTS)
        return luar_text_fail(text, "it places more than %d models", LUAR_VOX_MAX_PLACEMENTS);
    vox->models.items[model].is_placed = true;
    return LUAR_PUSH(vox->placements, ((luar_vox_placement){model, transform})) ||
           luar_text_out_of_memory(text);
}

/* Of the keys of an animation, only the first is read. */
static bool has_first_key(vox_chunk *node) {
    uint32_t count = luar_vox_integer(node);
    if (count > 1) luar_text_leave_out(node->text, "frames after the first");
    return count > 0;
}

/* A rotation is packed as the columns of the first two rows' entries, and then the signs of all three. */
static bool read_frame(vox_chunk frame, luar_affine *transform) {
    enum { IDENTITY = 1 << 2, FIRST_SIGN = 4 };
    double rotation = IDENTITY, offset[3] = {0};
    luar_vox_numbers(frame, "_r", &rotation, 1);
    luar_vox_numbers(frame, "_t", offset, 3);
    unsigned bits = (unsigned)(int)rotation, columns[3] = {bits & 3, bits >> 2 & 3};
    if (columns[0] == columns[1] || columns[0] > 2 || columns[1] > 2)
        return luar_text_fail(frame.text, "%g is not a rotation", rotation);
    columns[2] = 3 - columns[0] - columns[1];
    *transform = (luar_affine){0};
    for (int row = 0; row < 3; row++) {
        transform->m[row][columns[row]] = bits >> (FIRST_SIGN + row) & 1 ? -1 : 1;
        transform->m[row][3] = offset[row];
    }
    return true;
}

static bool visit(walk *w, uint32_t id, const luar_affine *parent, int depth);

static bool visit_transform(walk *w, vox_chunk node, const luar_affine *parent, int depth) {
    uint32_t child = luar_vox_integer(&node);
    luar_vox_integer(&node); /* reserved */
    if (number_of(&w->graph->hidden_layers, luar_vox_integer(&node), w->text) < w->hidden_layer_count)
        return true;
    luar_affine own = affine_identity();
    if (has_first_key(&node) && !read_frame(luar_vox_dictionary(&node), &own)) return false;
    luar_affine transform = luar_affine_multiply(parent, &own);
    return visit(w, child, &transform, depth + 1);
}

static bool visit_group(walk *w, vox_chunk node, const luar_affine *parent, int depth) {
    for (vox_chunk children = luar_vox_take(&node, luar_vox_integer(&node), sizeof(uint32_t));
         children.size > 0;)
        if (!visit(w, luar_vox_integer(&children), parent, depth + 1)) return false;
    return true;
}

/* A model turns about the corner of a voxel that is nearest its middle. */
static bool visit_shape(walk *w, vox_chunk node, const luar_affine *parent) {
    if (!has_first_key(&node)) return true;
    uint32_t model = luar_vox_integer(&node);
    if (model >= w->vox->models.count)
        return luar_text_fail(w->text, "there is no model %u: they count from 0, and there are %zu", model,
                              w->vox->models.count);
    luar_affine centering = affine_identity();
    for (int axis = 0; axis < 3; axis++)
        centering.m[axis][3] = -floor(w->vox->models.items[model].size[axis] / 2.0);
    return place(w->vox, w->text, model, luar_affine_multiply(parent, &centering));
}

static bool visit(walk *w, uint32_t id, const luar_affine *parent, int depth) {
    uint32_t number = number_of(&w->graph->node_ids, id, w->text);
    if (number >= w->graph->nodes.count) return luar_text_fail(w->text, "there is no node %u", id);
    vox_chunk node = w->graph->nodes.items[number];
    w->bytes += node.size;
    if (depth > LUAR_VOX_MAX_DEPTH)
        return luar_text_fail(w->text, "its nodes form a loop, or are more than %d deep", LUAR_VOX_MAX_DEPTH);
    if (w->bytes > w->graph->bytes + MOST_REPEATED_BYTES)
        return luar_text_fail(w->text, "its groups are repeated too often");
    if (is_hidden(luar_vox_dictionary(&node))) return true;
    if (w->text->failed) return false;
    if (strcmp(node.id, "nTRN") == 0) return visit_transform(w, node, parent, depth);
    return strcmp(node.id, "nGRP") == 0 ? visit_group(w, node, parent, depth) : visit_shape(w, node, parent);
}

/* With no graph, the models stand in a row, a voxel apart. */
static void place_in_a_row(luar_vox *vox, bool has_frames, luar_text *text) {
    size_t count = has_frames && vox->models.count > 1 ? 1 : vox->models.count;
    if (count < vox->models.count) luar_text_leave_out(text, "frames after the first");
    luar_affine transform = affine_identity();
    for (uint32_t i = 0; i < count && place(vox, text, i, transform); i++)
        transform.m[0][3] += vox->models.items[i].size[0] + 1;
}

bool luar_vox_place_models(luar_vox *vox, vox_graph *graph, luar_text *text) {
    walk w = {vox, graph, text, .hidden_layer_count = graph->hidden_layers.ends.count};
    luar_affine root = affine_identity();
    if (graph->nodes.count > 0)
        visit(&w, 0, &root, 0);
    else
        place_in_a_row(vox, graph->has_frames, text);
    luar_key_set_free(&graph->node_ids);
    luar_key_set_free(&graph->hidden_layers);
    luar_free(graph->nodes.items);
    if (vox->placements.count == 0) luar_text_fail(text, "it has no voxels, or they are all hidden");
    return !text->failed;
}
