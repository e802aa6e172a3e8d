#include "formats/vox/chunk.h"

enum { FILE_HEADER = 8 };

typedef struct reader {
    luar_vox *vox;
    vox_graph graph;
    int size[3]; /* for the next model; zeros once it has been used */
} reader;

/* Gives a chunk's own content, and sets its children. */
static vox_chunk take_chunk(vox_chunk *parent, vox_chunk *children) {
    vox_chunk id = luar_vox_take(parent, 4, 1);
    uint32_t size = luar_vox_integer(parent), children_size = luar_vox_integer(parent);
    if ((size_t)size + children_size > parent->size) luar_text_fail(parent->text, "the file ends too soon");
    vox_chunk content = luar_vox_take(parent, size, 1);
    *children = luar_vox_take(parent, children_size, 1);
    for (size_t i = 0; i < id.size; i++)
        content.id[i] = children->id[i] = (char)(id.at[i] >= ' ' && id.at[i] <= '~' ? id.at[i] : '?');
    return content;
}

static void read_size(reader *in, vox_chunk chunk) {
    for (int axis = 0; axis < 3; axis++) {
        uint32_t side = luar_vox_integer(&chunk);
        if (side == 0 || side > LUAR_VOX_MAX_SIDE)
            luar_text_fail(chunk.text, "a model's side is %u, but must be from 1 to %d", side,
                           LUAR_VOX_MAX_SIDE);
        in->size[axis] = (int)side;
    }
}

static bool read_voxels(reader *in, vox_chunk chunk) {
    if (in->size[0] == 0) return luar_text_fail(chunk.text, "a chunk XYZI has no SIZE before it");
    vox_chunk voxels = luar_vox_take(&chunk, luar_vox_integer(&chunk), 4);
    luar_vox_model model = {
        {in->size[0], in->size[1], in->size[2]}, voxels.size / 4, .voxels = (const uint8_t(*)[4])voxels.at};
    in->size[0] = 0;
    for (size_t i = 0; i < model.count; i++) {
        const uint8_t *at = model.voxels[i];
        if (at[0] >= model.size[0] || at[1] >= model.size[1] || at[2] >= model.size[2])
            return luar_text_fail(chunk.text,
                                  "the voxel at (%d, %d, %d) lies outside its model of %d x %d x %d", at[0],
                                  at[1], at[2], model.size[0], model.size[1], model.size[2]);
    }
    return LUAR_PUSH(in->vox->models, model) || luar_text_out_of_memory(chunk.text);
}

static void read_chunk(reader *in, vox_chunk chunk) {
    enum { SIZE, VOXELS, PALETTE, MATERIAL, OLD_MATERIAL, LAYER, PACK, TRANSFORM, GROUP, SHAPE };
    /* The last six hold the state of the editor and its renderer. */
    static const char *const ids[] = {"size", "xyzi", "rgba", "matl", "matt", "layr", "pack", "ntrn", "ngrp",
                                      "nshp", "robj", "rcam", "rlit", "note", "imap", "meta", NULL};
    int kind = word_index((luar_word){chunk.id, 4}, ids);
    switch (kind) {
    case SIZE: read_size(in, chunk); break;
    case VOXELS: read_voxels(in, chunk); break;
    case PALETTE: luar_vox_read_palette(in->vox->palette, chunk); break;
    case MATERIAL: luar_vox_read_material(in->vox->palette, chunk); break;
    case OLD_MATERIAL: luar_vox_read_old_material(in->vox->palette, chunk); break;
    case LAYER: luar_vox_add_layer(&in->graph, chunk); break;
    case PACK: in->graph.has_frames = true; break;
    case TRANSFORM:
    case GROUP:
    case SHAPE: luar_vox_add_node(&in->graph, chunk); break;
    default:
        if (!ids[kind]) luar_text_leave_out(chunk.text, "the chunk %s", chunk.id);
    }
}

static bool load_file(luar_vox *vox, luar_text *text, vox_chunk *whole) {
    char start[FILE_HEADER] = "";
    size_t size = luar_text_peek(text, start, sizeof start);
    if (size < FILE_HEADER || memcmp(start, "VOX ", 4) != 0)
        return luar_text_fail(text, "this is not a MagicaVoxel file, which begins with 'VOX '");
    if (size > LUAR_VOX_MAX_BYTES)
        return luar_text_fail(text, "the file is over %d MB", LUAR_VOX_MAX_BYTES >> 20);
    vox->file = luar_allocate(size, 1);
    if (!vox->file) return luar_text_out_of_memory(text);
    *whole = (vox_chunk){text, "MAIN", vox->file + FILE_HEADER, size - FILE_HEADER};
    return fread(vox->file, size, 1, text->file) == 1 || luar_text_fail(text, "the file ends too soon");
}

bool luar_vox_read(luar_vox *vox, luar_text *text) {
    text->is_binary = true;
    vox_chunk whole = {0}, chunks, ignored;
    if (!load_file(vox, text, &whole)) return false;
    if (strcmp(take_chunk(&whole, &chunks).id, "MAIN") != 0)
        luar_text_fail(text, "its first chunk is not MAIN");
    if (whole.size > 0) luar_text_leave_out(text, "%zu bytes after the chunk MAIN", whole.size);
    reader in = {.vox = vox};
    luar_vox_default_palette(vox->palette);
    while (chunks.size > 0 && !text->failed) read_chunk(&in, take_chunk(&chunks, &ignored));
    return luar_vox_place_models(vox, &in.graph, text);
}

void luar_vox_free(luar_vox *vox) {
    for (size_t i = 0; i < vox->solids.count; i++) luar_mesh_free(&vox->solids.items[i].mesh);
    luar_free(vox->solids.items);
    luar_free(vox->boxes.items);
    luar_free(vox->placements.items);
    luar_free(vox->models.items);
    luar_free(vox->file);
    *vox = (luar_vox){0};
}
