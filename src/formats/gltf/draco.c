#include "formats/gltf/draco.h"

#include "formats/gltf/draco_shim.h"
#include "formats/isolate.h"
#include "formats/shared_library.h"
#include "os/os.h"

#include <errno.h>
#include <string.h>

/* The program carries the shim within it, and so needs no installed file. It is empty in a build without
 * Draco. */
LUAR_EMBED(luar_draco_shim, "draco_shim");

enum { BLOCK = 1 << 16 };

typedef struct decoding {
    const luar_draco_stream *streams;
    size_t count;
    luar_draco_meshes *meshes;
    LUAR_IMPORTED(luar_draco_write_mesh);
} decoding;

/* Each loading would add a copy of the shim to the process, so the first is remembered. */
static bool load_shim(decoding *job, luar_error *error) {
    static __typeof__(luar_draco_write_mesh) *_Atomic loaded;
    job->luar_draco_write_mesh = loaded;
    if (job->luar_draco_write_mesh) return true;
    size_t size = (size_t)(luar_draco_shim_end - luar_draco_shim);
    if (size == 0)
        return luar_fail(error, "luar was built without Draco: %s, and build it afresh",
                         LUAR_PACKAGE("libdraco-dev and g++", "draco"));
    luar_scratch_file file;
    if (!luar_os_create_scratch(&file, luar_draco_shim, size))
        return luar_fail(error, "cannot load Draco: %s", strerror(errno));
    const luar_library shim = {"Draco", LUAR_PACKAGE("libdraco-dev", "draco"), {file.path}};
    bool ok = LUAR_IMPORT(&shim, job, luar_draco_write_mesh, error);
    luar_os_remove_scratch(&file);
    if (ok) loaded = job->luar_draco_write_mesh;
    return ok;
}

/* Flushing keeps the earlier meshes if Draco crashes, so that the right one is blamed. */
static void send_meshes(void *context, FILE *pipe) {
    const decoding *job = context;
    for (const luar_draco_stream *stream = job->streams; stream < job->streams + job->count; stream++)
        if (!job->luar_draco_write_mesh(stream->bytes, stream->size, pipe) || fflush(pipe) != 0) return;
}

static bool receive_meshes(void *context, FILE *pipe, luar_error *error) {
    luar_draco_meshes *meshes = ((decoding *)context)->meshes;
    for (size_t size = BLOCK; size == BLOCK; meshes->count += size) {
        if (!LUAR_RESERVE(*meshes, BLOCK)) return luar_out_of_memory(error);
        size = fread(meshes->items + meshes->count, 1, BLOCK, pipe);
    }
    return true;
}

bool luar_draco_decode(const luar_draco_stream *streams, size_t count, luar_draco_meshes *meshes,
                       luar_error *error) {
    size_t size = 0;
    for (size_t i = 0; i < count; i++) size += streams[i].size;
    decoding job = {streams, count, meshes, NULL};
    return load_shim(&job, error) && luar_isolate(send_meshes, receive_meshes, &job, size, error);
}
