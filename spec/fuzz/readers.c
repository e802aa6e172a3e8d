/* A libFuzzer target for each reader, chosen by -DREADER. Whatever is read also gets its tree. */
#include "base/memory.h"
#include "formats/3mf/3mf.h"
#include "formats/image_decoders/decoders.h"
#include "formats/image_decoders/metadata.h"
#include "formats/images/shard.h"
#include "formats/models/nff.h"
#include "formats/models/obj.h"
#include "formats/models/ply.h"
#include "formats/models/stl.h"
#include "formats/npy.h"
#include "formats/points/points.h"
#include "formats/vox/vox.h"
#include "shapes/isosurface/isosurface.h"

#include <stdlib.h>

#ifndef READER
#define READER fuzz_obj
#endif

static const luar_effort EFFORT = {LUAR_ISA_BASELINE, 1};

static bool prepare_mesh(luar_mesh *mesh, luar_error *error) {
    if (!luar_mesh_prepare(mesh, EFFORT, error)) abort();
    luar_mesh_contains(mesh, vec3_all(0));
    return true;
}

bool fuzz_obj(luar_text *text) {
    luar_obj obj = {0};
    bool ok = luar_obj_read(&obj, text) && prepare_mesh(&obj.mesh, text->error);
    luar_obj_free(&obj);
    return ok;
}

bool fuzz_nff(luar_text *text) {
    luar_nff nff = {0};
    bool ok = luar_nff_read(&nff, text) && prepare_mesh(&nff.mesh, text->error);
    luar_nff_free(&nff);
    return ok;
}

bool fuzz_ply(luar_text *text) {
    luar_ply ply = {0};
    bool ok = luar_ply_read(&ply, text) && prepare_mesh(&ply.mesh, text->error);
    luar_mesh_free(&ply.mesh);
    return ok;
}

bool fuzz_stl(luar_text *text) {
    luar_mesh mesh = {0};
    bool ok = luar_stl_read(&mesh, text) && prepare_mesh(&mesh, text->error);
    luar_mesh_free(&mesh);
    return ok;
}

bool fuzz_3mf(luar_text *text) {
    luar_3mf model = {0};
    bool ok = luar_3mf_read(&model, text);
    for (size_t i = 0; ok && i < model.meshes.count; i++)
        prepare_mesh(&model.meshes.items[i].mesh, text->error);
    luar_3mf_free(&model);
    return ok;
}

bool fuzz_vox(luar_text *text) {
    luar_vox vox = {0};
    bool ok =
        luar_vox_read(&vox, text) && luar_vox_find_solids(&vox, text) && luar_vox_find_boxes(&vox, text);
    for (size_t i = 0; ok && i < vox.solids.count; i++) prepare_mesh(&vox.solids.items[i].mesh, text->error);
    luar_vox_free(&vox);
    return ok;
}

bool fuzz_points(luar_text *text) {
    luar_sphere_set sphere_set = {0};
    bool ok = luar_points_read(&sphere_set, text, (const char *const[3]){NULL}, vec3(1, 1, 1));
    if (ok && !luar_sphere_set_prepare(&sphere_set, EFFORT, text->error)) abort();
    luar_sphere_set_free(&sphere_set);
    return ok;
}

bool fuzz_npy(luar_text *text) {
    luar_voxel_grid grid = {0};
    luar_isosurface surface = {.grid = &grid, .level = 1, .occupancy = &(luar_occupancy){0}};
    bool ok = luar_npy_read(&grid, text, NULL);
    if (ok && !(luar_grid_finish(&grid, EFFORT.isa, EFFORT.threads, text->error) &&
                luar_find_occupancy(&surface, EFFORT, text->error)))
        abort();
    luar_occupancy_free(surface.occupancy);
    luar_grid_free(&grid);
    return ok;
}

bool fuzz_pfm(luar_text *text) {
    char bytes[4096];
    size_t size = fread(bytes, 1, sizeof bytes, text->file);
    luar_image image = {0};
    if (luar_is_pfm(bytes, size)) luar_decode_pfm(&image, bytes, size, text->error);
    luar_free(image.rgba);
    return true; /* its messages leave the file's name to the caller */
}

/* The size, which stb reads and checks for the decoder, comes from the lowest byte of each side. */
bool fuzz_png(luar_text *text) {
    enum { WIDTH = 19, HEIGHT = 23 };
    uint8_t bytes[4096] = {0};
    size_t size = fread(bytes, 1, sizeof bytes, text->file);
    luar_image image = {.width = bytes[WIDTH], .height = bytes[HEIGHT]};
    luar_texels texels = {0};
    if (image_pixel_count(&image) > 0) luar_try_png(&texels, &image, bytes, size);
    luar_free(texels.values);
    return true;
}

bool fuzz_metadata(luar_text *text) {
    uint8_t bytes[4096];
    size_t size = fread(bytes, 1, sizeof bytes, text->file);
    /* At the end of the array, so that reading past the file is noticed. */
    if (luar_read_image_metadata(memmove(bytes + sizeof bytes - size, bytes, size), size).orientation > 8)
        abort();
    return true;
}

/* Pasting comes before a layer's checksum is known, so it is tried on damaged files too. */
bool fuzz_shard(luar_text *text) {
    enum { MOST_PIXELS = 1 << 16 };
    luar_shard shard = {0};
    bool ok = luar_shard_read(&shard, text);
    luar_image image = {.width = shard.tilings[0].width, .height = shard.tilings[0].height};
    if (image.width > 0 && image.width * image.height <= MOST_PIXELS) {
        image.rgba = luar_allocate((size_t)image.width * (size_t)image.height, sizeof(float[4]));
        rewind(text->file);
        if (!luar_shard_paste(&image, 0, text) && ok) abort();
    }
    luar_free(image.rgba);
    luar_free(shard.recipe);
    return ok;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    FILE *file = fmemopen((void *)bytes, size, "rb");
    if (!file) return 0;
    luar_error error = {""};
    luar_text text = luar_text_of(file, "input", &error);
    if (!READER(&text) && strncmp(error.message, "input:", strlen("input:")) != 0) abort();
    luar_text_free(&text);
    return fclose(file) == 0 ? 0 : -1;
}
