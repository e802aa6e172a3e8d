#include "formats/gltf/draco.h"

#include "base/embed.h"
#include "formats/gltf/draco_shim.h"
#include "formats/isolate.h"
#include "formats/shared_library.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

/* The program carries the shim within it, and so needs no installed file. It is empty in a build without
 * Draco. */
LUAR_EMBED(luar_draco_shim, "draco_shim.so");

enum { BLOCK = 1 << 16 };

typedef struct decoding {
    const luar_draco_stream *streams;
    size_t count;
    luar_draco_meshes *meshes;
    LUAR_IMPORTED(luar_draco_write_mesh);
} decoding;

static bool load_shim(decoding *job, luar_error *error) {
    ssize_t size = luar_draco_shim_end - luar_draco_shim;
    if (size == 0)
        return luar_fail(error, "luar was built without Draco: on Debian or Ubuntu, install libdraco-dev and "
                                "g++, and build it afresh");
    int descriptor = memfd_create("draco_shim.so", MFD_CLOEXEC);
    bool ok = descriptor >= 0 && write(descriptor, luar_draco_shim, (size_t)size) == size;
    if (!ok) luar_fail(error, "cannot load Draco: %s", strerror(errno));
    /* The loader remembers paths. The dot keeps ours apart from those of a host that also loads from memory.
     */
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/./%d", descriptor);
    ok = ok &&
         LUAR_IMPORT((&(luar_library){"Draco", "libdraco-dev", {path}}), job, luar_draco_write_mesh, error);
    if (descriptor >= 0) close(descriptor);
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
