extern "C" {
#include "draco_shim.h"
}

#include <draco/compression/decode.h>

/* A failed write leaves the reader with a mesh that is cut short. */
static void write_words(uint32_t a, uint32_t b, uint32_t c, FILE *file) {
    const uint32_t words[] = {a, b, c};
    (void)fwrite(words, sizeof words, 1, file);
}

bool luar_draco_write_mesh(const char *bytes, size_t size, FILE *file) {
    draco::DecoderBuffer buffer;
    buffer.Init(bytes, size);
    draco::Mesh mesh;
    if (!draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh).ok()) return false;
    write_words(mesh.num_faces(), mesh.num_points(), mesh.num_attributes(), file);
    for (draco::FaceIndex i(0); i < mesh.num_faces(); ++i)
        write_words(mesh.face(i)[0].value(), mesh.face(i)[1].value(), mesh.face(i)[2].value(), file);
    for (int i = 0; i < mesh.num_attributes(); i++) {
        const draco::PointAttribute &attribute = *mesh.attribute(i);
        write_words(attribute.unique_id(), attribute.data_type(), attribute.num_components(), file);
        size_t row_size = size_t(draco::DataTypeLength(attribute.data_type())) * attribute.num_components();
        for (draco::PointIndex point(0); point < mesh.num_points(); ++point)
            (void)fwrite(attribute.GetAddressOfMappedIndex(point), row_size, 1, file);
    }
    return true;
}
