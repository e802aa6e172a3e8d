/* MagicaVoxel's .vox files: models of voxels, a palette with materials, and a scene graph. +z is up. */
#ifndef LUAR_VOX_H
#define LUAR_VOX_H
#include "formats/text.h"
#include "geometry/mesh/mesh.h"

enum {
    LUAR_VOX_COLORS = 256, /* of which number 0 is no voxel */
    LUAR_VOX_MAX_SIDE = 256,
    LUAR_VOX_MAX_BYTES = 1 << 30,
    LUAR_VOX_MAX_PLACEMENTS = 1 << 18,
    LUAR_VOX_MAX_DEPTH = 256,
    LUAR_VOX_MAX_BOXES = 1 << 24, /* or faces, after merging, in all models */
};

typedef enum luar_vox_kind { LUAR_VOX_SURFACE, LUAR_VOX_GLASS, LUAR_VOX_CLOUD } luar_vox_kind;

/* Numbers are as the file has them, and may be out of range. */
typedef struct luar_vox_material {
    uint8_t color[4]; /* sRGB */
    luar_vox_kind kind;
    double metallic, transmission, emission, power, roughness, ior, density;
} luar_vox_material;

typedef struct luar_vox_model {
    int size[3];
    size_t count;
    const uint8_t (*voxels)[4]; /* x, y and z within the size, and a colour */
    bool is_placed;
} luar_vox_model;

typedef struct luar_vox_placement {
    uint32_t model;
    luar_affine transform; /* of a model whose voxel (0, 0, 0) fills the unit cube */
} luar_vox_placement;

/* Voxels of one colour, or one side of them. */
typedef struct luar_vox_box {
    uint32_t model;
    uint8_t first[3], last[3], color;
    uint8_t side; /* twice the axis, and one more for its positive end */
} luar_vox_box;

/* A closed mesh: all of a model that is opaque, or one colour of its glass or cloud. */
typedef struct luar_vox_solid {
    uint32_t model;
    luar_mesh mesh;
    uint8_t colors[LUAR_VOX_COLORS]; /* of its parts */
} luar_vox_solid;

typedef struct luar_vox {
    uint8_t *file;
    luar_vox_material palette[LUAR_VOX_COLORS];
    LUAR_ARRAY(luar_vox_model) models;
    LUAR_ARRAY(luar_vox_placement) placements; /* of those that are not hidden */
    LUAR_ARRAY(luar_vox_box) boxes;
    LUAR_ARRAY(luar_vox_solid) solids;
} luar_vox;

/* Fills in a `vox` of zeros, but for its boxes and solids. It must be freed even after a failure. */
bool luar_vox_read(luar_vox *vox, luar_text *text);
/* Either of these may follow. They merge neighbouring voxels, in each model that is placed. */
bool luar_vox_find_boxes(luar_vox *vox, luar_text *text);
bool luar_vox_find_solids(luar_vox *vox, luar_text *text);
void luar_vox_free(luar_vox *vox);
#endif
