#include "formats/vox/vox.h"
#include "bindings/files/model.h"
#include "bindings/files/reading.h"

#define VOX_OWNER "luar.vox"

enum { MOST_BOXES = 1 << 20 }; /* that become Lua tables */

static int l_free(lua_State *L) {
    luar_vox_free(luaL_checkudata(L, 1, VOX_OWNER));
    return 0;
}

static void push_bytes(lua_State *L, const uint8_t *bytes, size_t count) {
    lua_createtable(L, (int)count, 0);
    for (size_t i = 0; i < count; i++) {
        lua_pushinteger(L, bytes[i]);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static void push_palette(lua_State *L, const luar_vox *vox) {
    static const char *const kinds[] = {
        [LUAR_VOX_SURFACE] = "surface", [LUAR_VOX_GLASS] = "glass", [LUAR_VOX_CLOUD] = "cloud"};
    lua_newtable(L);
    for (int i = 1; i < LUAR_VOX_COLORS; i++) {
        const luar_vox_material *material = &vox->palette[i];
        push_bytes(L, material->color, 3);
        luar_set_string(L, "kind", kinds[material->kind]);
        luar_set_number(L, "metallic", material->metallic);
        luar_set_number(L, "transmission", material->transmission);
        luar_set_number(L, "emission", material->emission);
        luar_set_number(L, "power", material->power);
        luar_set_number(L, "roughness", material->roughness);
        luar_set_number(L, "ior", material->ior);
        luar_set_number(L, "density", material->density);
        lua_rawseti(L, -2, i);
    }
}

static void push_placements(lua_State *L, const luar_vox *vox) {
    lua_newtable(L);
    for (size_t i = 0; i < vox->placements.count; i++) {
        luar_push_matrix(L, &vox->placements.items[i].transform);
        luar_set_integer(L, "model", vox->placements.items[i].model);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
}

static luar_vox *read_vox(lua_State *L, luar_text_reader *read) {
    luar_vox *vox = luar_new_object(L, VOX_OWNER, sizeof *vox, 0);
    luar_read_file(L, read, vox);
    push_palette(L, vox);
    push_placements(L, vox);
    return vox;
}

static bool read_solids(void *vox, luar_text *text) {
    return luar_vox_read(vox, text) && luar_vox_find_solids(vox, text);
}

/* Gives the palette, the placements, and a list of bare meshes, each in a list of its parts' colours. */
static int l_read_vox_solids(lua_State *L) {
    luar_vox *vox = read_vox(L, read_solids);
    lua_newtable(L);
    for (size_t i = 0; i < vox->solids.count; i++) {
        luar_vox_solid *solid = &vox->solids.items[i];
        push_bytes(L, solid->colors, solid->mesh.part_count);
        luar_set_integer(L, "model", solid->model);
        luar_push_model(L, &solid->mesh, lua_tostring(L, 1));
        lua_setfield(L, -2, "shape");
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    luar_vox_free(vox);
    return 3;
}

static bool read_boxes(void *result, luar_text *text) {
    luar_vox *vox = result;
    if (!luar_vox_read(vox, text) || !luar_vox_find_boxes(vox, text)) return false;
    size_t *counts = luar_allocate_zeroed(vox->models.count, sizeof *counts), placed = 0;
    if (!counts) return luar_text_out_of_memory(text);
    for (size_t i = 0; i < vox->boxes.count; i++) counts[vox->boxes.items[i].model]++;
    for (size_t i = 0; i < vox->placements.count; i++) placed += counts[vox->placements.items[i].model];
    luar_free(counts);
    return placed <= MOST_BOXES ||
           luar_text_fail(text, "it makes more than %d boxes: open it with luar view or luar.load",
                          MOST_BOXES);
}

/* Gives the palette, the placements, and a list of boxes: the first voxel, the last, and the colour. */
static int l_read_vox_boxes(lua_State *L) {
    luar_vox *vox = read_vox(L, read_boxes);
    lua_newtable(L);
    for (size_t i = 0; i < vox->boxes.count; i++) {
        const luar_vox_box *box = &vox->boxes.items[i];
        push_bytes(L,
                   (uint8_t[]){box->first[0], box->first[1], box->first[2], box->last[0], box->last[1],
                               box->last[2], box->color},
                   7);
        luar_set_integer(L, "model", box->model);
        lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
    luar_vox_free(vox);
    return 3;
}

void luar_bind_vox(lua_State *L) {
    luar_define_class(L, VOX_OWNER, NULL, (const luaL_Reg[]){{"__gc", l_free}, {NULL, NULL}});
    luar_set_function(L, "read_vox_solids", l_read_vox_solids);
    luar_set_function(L, "read_vox_boxes", l_read_vox_boxes);
}
