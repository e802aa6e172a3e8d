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
    int descriptor = memfd_create("draco_shim.so", 0);
    if (descriptor < 0 || write(descriptor, luar_draco_shim, (size_t)size) != size)
        return luar_fail(error, "cannot load Draco: %s", strerror(errno));
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    return LUAR_IMPORT((&(luar_library){"Draco", "libdraco-dev", {path}}), job, luar_draco_write_mesh, error);
}

/* The meshes follow a luar_error, which is empty if Draco has loaded. */
static void send_meshes(void *context, FILE *pipe) {
    decoding *job = context;
    luar_error error = {0};
    bool ok = load_shim(job, &error);
    ok &= fwrite(&error, sizeof error, 1, pipe) == 1;
    for (size_t i = 0; ok && i < job->count; i++)
        ok = fflush(pipe) == 0 &&
             job->luar_draco_write_mesh(job->streams[i].bytes, job->streams[i].size, pipe);
}

static bool receive_meshes(void *context, FILE *pipe, luar_error *error) {
    luar_draco_meshes *meshes = ((decoding *)context)->meshes;
    if (fread(error, sizeof *error, 1, pipe) != 1) return luar_fail(error, "Draco did not start");
    if (error->message[0]) return false;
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
    return luar_isolate(send_meshes, receive_meshes, &(decoding){streams, count, meshes, NULL}, size, error);
}
