#include "formats/models/import.h"

#include "formats/isolate.h"
#include "formats/models/import_files.h"
#include "formats/shared_library.h"

#include <assimp/cimport.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* The structs are those of the headers that luar was built with, so the library of the same package comes
 * first. */
static const luar_library ASSIMP = {
    "Assimp",
    LUAR_PACKAGE("libassimp-dev", "assimp"),
    {LUAR_SHARED("libassimp"), LUAR_SONAME("libassimp", "6"), LUAR_SONAME("libassimp", "5")}};

typedef struct assimp {
    LUAR_IMPORTED(aiImportFileEx);
    LUAR_IMPORTED(aiGetErrorString);
    LUAR_IMPORTED(aiIsExtensionSupported);
} assimp;

bool luar_import_knows(const char *extension, luar_error *error) {
    assimp library;
    return LUAR_IMPORT(&ASSIMP, &library, aiIsExtensionSupported, error) &&
           library.aiIsExtensionSupported(extension);
}

typedef struct reading {
    assimp library;
    const char *path, *root;
    luar_import *import;
} reading;

static void send_scene(void *context, FILE *pipe) {
    const assimp *library = &((reading *)context)->library;
    const char *path = ((reading *)context)->path;
    luar_error error;
    luar_import_access access = {((reading *)context)->root, pipe};
    struct aiFileIO files = luar_import_files(&access);
    const struct aiScene *scene = library->aiImportFileEx(path, 0, &files);
    if (scene ? luar_import_send(scene, pipe, &error) : luar_fail(&error, "%s", library->aiGetErrorString()))
        luar_record_send((luar_record){.kind = LUAR_RECORD_END}, pipe);
    else
        luar_record_send_text(LUAR_RECORD_FAILURE, error.message, pipe);
}

static bool mentions(const luar_record *failure, const char *words) {
    return memmem(failure->bytes, failure->size, words, strlen(words)) != NULL;
}

static bool receive(void *context, FILE *pipe, luar_error *error) {
    luar_import *import = ((reading *)context)->import;
    const char *path = ((reading *)context)->path;
    for (luar_record record; fread(&record, sizeof record, 1, pipe) == 1;) {
        if (record.kind == LUAR_RECORD_END) return true;
        record.key[sizeof record.key - 1] = '\0';
        if (!LUAR_RESERVE(*import, 1)) return luar_out_of_memory(error);
        record.bytes = record.size > 0 ? luar_allocate(record.size, 1) : NULL;
        import->items[import->count++] = record;
        if (record.size == 0) continue;
        if (!record.bytes) return luar_out_of_memory(error);
        if (fread(record.bytes, record.size, 1, pipe) != 1) {
            import->items[import->count - 1].size = 0;
            break;
        }
        if (record.kind != LUAR_RECORD_FAILURE) continue;
        if (mentions(&record, "No suitable reader"))
            return luar_fail(
                error, "%s: the file is empty, cut short, or not in the format that its name says", path);
        if (mentions(&record, "bad_alloc"))
            return luar_fail(error, "%s: the file claims more data than its size can account for", path);
        return luar_fail(error, "%s: %.*s", path, (int)(record.size % sizeof error->message),
                         (char *)record.bytes);
    }
    return luar_fail(error, "%s: the file is damaged: Assimp did not get to the end of it", path);
}

bool luar_import_read(luar_import *import, const char *path, const char *root, luar_error *error) {
    struct stat status;
    if (stat(path, &status) != 0 || access(path, R_OK) != 0)
        return luar_fail(error, "cannot read %s: %s", path, strerror(errno));
    reading job = {.path = path, .root = root, .import = import};
    return LUAR_IMPORT(&ASSIMP, &job.library, aiImportFileEx, error) &&
           LUAR_IMPORT(&ASSIMP, &job.library, aiGetErrorString, error) &&
           luar_isolate(send_scene, receive, &job, (size_t)status.st_size, error);
}

static void *take(luar_record *record) {
    void *bytes = record->bytes;
    record->bytes = NULL;
    return bytes;
}

bool luar_import_take_mesh(luar_import *import, size_t first, luar_mesh *mesh, luar_error *error) {
    static const size_t row_sizes[] = {sizeof(luar_vec3), sizeof(float[3]), sizeof(float[2]),
                                       sizeof(float[3])};
    luar_record *records = import->items + first;
    size_t count = records[0].size / sizeof(luar_vec3);
    bool whole = import->count - first > 4;
    for (size_t i = 0; whole && i < 4; i++)
        whole = records[i].size == 0 || records[i].size == count * row_sizes[i];
    if (!whole) return luar_fail(error, "a mesh is incomplete");
    *mesh = (luar_mesh){.vertex_count = count,
                        .triangle_count = records[4].size / sizeof(uint32_t[3]),
                        .positions = take(&records[0]),
                        .normals = take(&records[1]),
                        .uvs = take(&records[2]),
                        .colors = take(&records[3]),
                        .triangles = take(&records[4])};
    for (size_t i = 0; i < 5; i++) records[i].size = 0;
    return luar_mesh_finish(mesh, error);
}

void luar_import_free(luar_import *import) {
    for (size_t i = 0; i < import->count; i++) luar_free(import->items[i].bytes);
    luar_free(import->items);
    *import = (luar_import){0};
}
