/* 3MF, with the colours and textures of its materials extension, and the part files of its production
 * extension. Lengths are converted to millimetres, and +z is up. */
#ifndef LUAR_3MF_H
#define LUAR_3MF_H
#include "formats/text.h"
#include "geometry/mesh/mesh.h"

/* Objects are numbered from 1, as they are first named. One may have a mesh, and holds what is placed in it.
 * Number 0 is the build. */
typedef struct luar_3mf_mesh {
    uint32_t object;
    luar_mesh mesh; /* finished. Its part 0 has no texture, and the others count the textures from 1 */
} luar_3mf_mesh;

typedef struct luar_3mf_placement {
    uint32_t parent, object;
    luar_affine transform;
} luar_3mf_placement;

typedef struct luar_3mf_texture {
    char name[256];
    const char *wrap_u, *wrap_v, *filter; /* as luar.image names them */
    size_t size;
    void *bytes; /* of an image file; NULL if the package lacks it */
} luar_3mf_texture;

typedef struct luar_3mf {
    LUAR_ARRAY(luar_3mf_mesh) meshes;
    LUAR_ARRAY(luar_3mf_placement) placements;
    LUAR_ARRAY(luar_3mf_texture) textures;
} luar_3mf;

/* Fills in a `model` of zeros, which must be freed even after a failure. */
bool luar_3mf_read(luar_3mf *model, luar_text *text);
void luar_3mf_free(luar_3mf *model);
#endif
