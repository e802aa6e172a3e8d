/* Decodes the meshes of KHR_draco_mesh_compression with Draco, in a child process. */
#ifndef LUAR_GLTF_DRACO_H
#define LUAR_GLTF_DRACO_H
#include "base/error.h"
#include "base/memory.h"

typedef struct luar_draco_stream {
    const char *bytes;
    size_t size;
} luar_draco_stream;

typedef LUAR_ARRAY(char) luar_draco_meshes;

/* Appends the meshes in turn, as draco_shim.h lays them out. They end early at a stream that is damaged, and
 * nothing in them is checked. The caller frees them even on failure. */
bool luar_draco_decode(const luar_draco_stream *streams, size_t count, luar_draco_meshes *meshes,
                       luar_error *error);
#endif
