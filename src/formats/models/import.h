/* Models in any format that Assimp reads. It trusts its files, so it runs in a child process with limits on
 * memory and time, and sends back plain records: a damaged file can end only that process. */
#ifndef LUAR_IMPORT_H
#define LUAR_IMPORT_H
#include "base/memory.h"
#include "geometry/mesh/mesh.h"

#include <stdio.h>

typedef enum luar_record_kind {
    LUAR_RECORD_FAILURE,   /* text */
    LUAR_RECORD_POSITIONS, /* begins a mesh, whose material is `owner`; the next four follow it, or
                            * are empty */
    LUAR_RECORD_NORMALS,
    LUAR_RECORD_UVS,
    LUAR_RECORD_COLORS,
    LUAR_RECORD_TRIANGLES,
    LUAR_RECORD_PLACEMENT, /* a luar_affine for mesh `owner` */
    LUAR_RECORD_NUMBERS,   /* doubles: the property `key` of material `owner`, for the texture type `usage` */
    LUAR_RECORD_TEXT,      /* the same for text */
    LUAR_RECORD_PICTURE,   /* an embedded image file: the `owner`th, once called `key` */
    LUAR_RECORD_FILE,      /* the path of one that Assimp looked for */
    LUAR_RECORD_OMISSION,  /* text: a kind of thing that is left out */
    LUAR_RECORD_UP,        /* text: the axis that is up, such as "-z" */
    LUAR_RECORD_END,
} luar_record_kind;

typedef struct luar_record {
    luar_record_kind kind;
    uint32_t owner, usage;
    char key[256];
    size_t size;
    void *bytes; /* from luar_allocate; NULL when there are none */
} luar_record;

typedef LUAR_ARRAY(luar_record) luar_import;

/* Whether Assimp knows an extension such as ".fbx". Fills *error only if Assimp cannot be loaded. */
bool luar_import_knows(const char *extension, luar_error *error);
/* Fills in an empty import, which must be freed even after a failure. The limits grow with the size of
 * the file. Unless `root` is NULL, no file outside that folder is opened. */
bool luar_import_read(luar_import *import, const char *path, const char *root, luar_error *error);
/* Moves the arrays from the records that begin at `first` into a mesh of zeros, and finishes that. */
bool luar_import_take_mesh(luar_import *import, size_t first, luar_mesh *mesh, luar_error *error);
void luar_import_free(luar_import *import);

/* What the child process does with an imported scene. */
struct aiScene;
bool luar_import_send(const struct aiScene *scene, FILE *pipe, luar_error *error);
void luar_record_send(luar_record record, FILE *pipe);
void luar_record_send_text(luar_record_kind kind, const char *text, FILE *pipe);
#endif
