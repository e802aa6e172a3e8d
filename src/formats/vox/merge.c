/* Greedy meshing: merges voxels of one colour into boxes, or their exposed faces into rectangles. The time
 * follows the number of voxels, and not the size of their model. */
#include "formats/models/mesh_builder.h"
#include "formats/vox/vox.h"

enum { SIDES = 6, WHOLE = SIDES, OPAQUE = LUAR_VOX_COLORS };

typedef struct cell {
    uint8_t color;
    uint8_t unmerged; /* a bit for each exposed side, or for WHOLE, that no box has yet */
} cell;

/* One serves every model. It has a border of empty cells, and is empty between models. */
typedef struct grid {
    luar_vox *vox;
    luar_text *text;
    cell *cells;
    ptrdiff_t strides[3];
    uint16_t solids[LUAR_VOX_COLORS]; /* which each colour belongs to: 0 for none, OPAQUE, or else itself */
    size_t box_count;
} grid;

static bool make_grid(grid *g) {
    ptrdiff_t count = 1;
    for (int axis = 0; axis < 3; axis++) {
        int side = 0;
        for (size_t i = 0; i < g->vox->models.count; i++)
            if (g->vox->models.items[i].size[axis] > side) side = g->vox->models.items[i].size[axis];
        g->strides[axis] = count;
        count *= side + 2;
    }
    for (int color = 1; color < LUAR_VOX_COLORS; color++)
        g->solids[color] = (uint16_t)(g->vox->palette[color].kind == LUAR_VOX_SURFACE ? OPAQUE : color);
    g->cells = luar_allocate_zeroed((size_t)count, sizeof(cell));
    return g->cells || luar_text_out_of_memory(g->text);
}

static cell *cell_at(const grid *g, int x, int y, int z) {
    return g->cells + (x + 1) + (y + 1) * g->strides[1] + (z + 1) * g->strides[2];
}

static cell *cell_of(const grid *g, const uint8_t voxel[3]) {
    return cell_at(g, voxel[0], voxel[1], voxel[2]);
}

static uint8_t exposed_sides(const grid *g, const cell *c) {
    unsigned sides = 0;
    for (int side = 0; side < SIDES; side++) {
        const cell *neighbor = side % 2 ? c + g->strides[side / 2] : c - g->strides[side / 2];
        sides |= (unsigned)(g->solids[neighbor->color] != g->solids[c->color]) << side;
    }
    return (uint8_t)sides;
}

/* Whether all the cells of a box have its colour and are unmerged. With `merges`, they then no longer are. */
static bool claim(const grid *g, const luar_vox_box *box, bool merges) {
    for (int z = box->first[2]; z <= box->last[2]; z++)
        for (int y = box->first[1]; y <= box->last[1]; y++)
            for (cell *c = cell_at(g, box->first[0], y, z), *last = cell_at(g, box->last[0], y, z); c <= last;
                 c++) {
                if (c->color != box->color || !(c->unmerged >> box->side & 1)) return false;
                if (merges) c->unmerged ^= (uint8_t)(1 << box->side);
            }
    return true;
}

/* Adds a layer of cells at one end, if it can. The border of the grid stops it. */
static bool extend(const grid *g, luar_vox_box *box, int axis, bool upwards) {
    uint8_t *end = upwards ? &box->last[axis] : &box->first[axis];
    if (*end == (upwards ? UINT8_MAX : 0)) return false;
    luar_vox_box layer = *box;
    layer.first[axis] = layer.last[axis] = (uint8_t)(upwards ? *end + 1 : *end - 1);
    if (!claim(g, &layer, false)) return false;
    *end = layer.first[axis];
    return true;
}

static bool add_box(grid *g, uint32_t model, const uint8_t voxel[3], int side) {
    luar_vox_box box = {model, .color = cell_of(g, voxel)->color, .side = (uint8_t)side};
    memcpy(box.first, voxel, 3);
    memcpy(box.last, voxel, 3);
    for (int axis = 0; axis < 3; axis++) {
        if (axis == side / 2) continue;
        while (extend(g, &box, axis, true)) continue;
        while (extend(g, &box, axis, false)) continue;
    }
    claim(g, &box, true);
    if (++g->box_count > LUAR_VOX_MAX_BOXES)
        return luar_text_fail(g->text, "its voxels make more than %d %s", LUAR_VOX_MAX_BOXES,
                              side == WHOLE ? "boxes" : "faces");
    return LUAR_PUSH(g->vox->boxes, box) || luar_text_out_of_memory(g->text);
}

static bool merge_model(grid *g, uint32_t number, bool as_faces) {
    const luar_vox_model *model = &g->vox->models.items[number];
    for (size_t i = 0; i < model->count; i++) cell_of(g, model->voxels[i])->color = model->voxels[i][3];
    for (size_t i = 0; i < model->count; i++) {
        cell *c = cell_of(g, model->voxels[i]);
        if (c->color) c->unmerged = as_faces ? exposed_sides(g, c) : 1 << WHOLE;
    }
    for (size_t i = 0; i < model->count; i++)
        for (const cell *c = cell_of(g, model->voxels[i]); c->unmerged;)
            if (!add_box(g, number, model->voxels[i], __builtin_ctz(c->unmerged))) return false;
    for (size_t i = 0; i < model->count; i++) cell_of(g, model->voxels[i])->color = 0;
    return true;
}

static bool add_face(luar_mesh_builder *builder, luar_text *text, const luar_vox_box *face, uint32_t part) {
    int axis = face->side / 2, is_positive = face->side % 2;
    int u = (axis + 2 - is_positive) % 3, v = 3 - axis - u; /* anticlockwise from outside */
    for (int corner = 0; corner < 4; corner++) {
        luar_vec3 p;
        p.axis[axis] = face->first[axis] + is_positive;
        p.axis[u] = corner == 1 || corner == 2 ? face->last[u] + 1 : face->first[u];
        p.axis[v] = corner >= 2 ? face->last[v] + 1 : face->first[v];
        if (!luar_builder_add_corner(builder, text, (uint32_t)builder->positions.count) ||
            !luar_builder_add_vertex(builder, text, p))
            return false;
    }
    return luar_builder_end_polygon(builder, text, part);
}

/* Makes a mesh of the faces of one solid, and leaves the others. */
static bool take_solid(grid *g) {
    luar_vox *vox = g->vox;
    luar_vox_solid added = {.model = vox->boxes.items[0].model};
    if (!LUAR_PUSH(vox->solids, added)) return luar_text_out_of_memory(g->text);
    luar_vox_solid *solid = &vox->solids.items[vox->solids.count - 1];
    luar_mesh_builder builder = {0};
    uint32_t parts[LUAR_VOX_COLORS] = {0}, part_count = 0; /* each colour's, counting from 1 */
    size_t count = vox->boxes.count;
    uint16_t wanted = g->solids[vox->boxes.items[0].color];
    vox->boxes.count = 0;
    for (const luar_vox_box *face = vox->boxes.items; count > 0 && !g->text->failed; face++, count--) {
        if (g->solids[face->color] != wanted) {
            vox->boxes.items[vox->boxes.count++] = *face;
            continue;
        }
        if (!parts[face->color]) {
            solid->colors[part_count++] = face->color;
            parts[face->color] = part_count;
        }
        add_face(&builder, g->text, face, parts[face->color] - 1);
    }
    bool ok = !g->text->failed && luar_builder_finish(&builder, g->text, part_count, &solid->mesh);
    luar_builder_free(&builder);
    luar_mesh_declare_closed(&solid->mesh);
    return ok;
}

static bool merge_models(luar_vox *vox, luar_text *text, bool as_faces) {
    grid g = {.vox = vox, .text = text};
    bool ok = make_grid(&g);
    for (uint32_t i = 0; ok && i < vox->models.count; i++) {
        ok = !vox->models.items[i].is_placed || merge_model(&g, i, as_faces);
        while (ok && as_faces && vox->boxes.count > 0) ok = take_solid(&g);
    }
    luar_free(g.cells);
    return ok &&
           (g.box_count > 0 || luar_text_fail(text, "all its voxels have the colour 0, which is empty"));
}

bool luar_vox_find_boxes(luar_vox *vox, luar_text *text) { return merge_models(vox, text, false); }
bool luar_vox_find_solids(luar_vox *vox, luar_text *text) { return merge_models(vox, text, true); }
