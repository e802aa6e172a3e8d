/* Turns Assimp's scene into records. This runs in the child process, whose end frees everything. */
#include "formats/models/import.h"
#include "formats/models/polygon.h"
#include "formats/srgb.h"

#include <assimp/scene.h>
#include <string.h>

typedef struct sender {
    const struct aiScene *scene;
    FILE *pipe;
    luar_error *error;
} sender;

void luar_record_send(luar_record record, FILE *pipe) {
    (void)fwrite(&record, sizeof record, 1, pipe);
    if (record.size > 0) (void)fwrite(record.bytes, record.size, 1, pipe);
}

void luar_record_send_text(luar_record_kind kind, const char *text, FILE *pipe) {
    luar_record_send((luar_record){.kind = kind, .size = strlen(text), .bytes = (char *)text}, pipe);
}

static void send_array(const sender *to, luar_record_kind kind, uint32_t owner, void *bytes, size_t size) {
    luar_record_send((luar_record){.kind = kind, .owner = owner, .size = size, .bytes = bytes}, to->pipe);
}

/* Sends the first `width` of every `stride` floats. What is not finite becomes 0. */
static void send_attribute(const sender *to, luar_record_kind kind, float *values, size_t count,
                           size_t stride, size_t width) {
    for (size_t i = 0; values && i < count * width; i++) {
        float value = values[i / width * stride + i % width];
        if (kind == LUAR_RECORD_COLORS) value = (float)srgb_to_linear(value);
        values[i] = isfinite(value) ? value : 0;
    }
    send_array(to, kind, 0, values, values ? count * width * sizeof *values : 0);
}

/* Points and lines have no surface. */
static bool send_triangles(const sender *to, const struct aiMesh *mesh, const luar_vec3 *positions) {
    LUAR_ARRAY(uint32_t) corners = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < mesh->mNumFaces; i++) {
        struct aiFace face = mesh->mFaces[i];
        if (face.mNumIndices < 3) continue;
        if (face.mNumIndices > LUAR_MAX_POLYGON_CORNERS)
            ok = luar_fail(to->error, "face %zu has more than %d vertices", i + 1, LUAR_MAX_POLYGON_CORNERS);
        for (size_t j = 0; ok && j < face.mNumIndices; j++)
            if (face.mIndices[j] >= mesh->mNumVertices)
                ok = luar_fail(to->error, "face %zu has the index %u, but there are %u vertices", i + 1,
                               face.mIndices[j], mesh->mNumVertices);
        size_t added = 3 * ((size_t)face.mNumIndices - 2);
        if (ok && !(LUAR_RESERVE(corners, added) &&
                    luar_triangulate(positions, face.mIndices, face.mNumIndices,
                                     (uint32_t(*)[3])(corners.items + corners.count))))
            ok = luar_out_of_memory(to->error);
        corners.count += added;
    }
    if (ok) send_array(to, LUAR_RECORD_TRIANGLES, 0, corners.items, corners.count * sizeof *corners.items);
    luar_free(corners.items);
    return ok;
}

/* A mesh has one set of uvs here: the one that its colour's texture uses. */
static float *uvs_of(const struct aiMesh *mesh, const struct aiMaterial *material) {
    uint32_t set = 0;
    for (size_t i = 0; i < material->mNumProperties; i++) {
        const struct aiMaterialProperty *property = material->mProperties[i];
        if (property->mSemantic == aiTextureType_DIFFUSE && strcmp(property->mKey.data, "$tex.uvwsrc") == 0)
            memcpy(&set, property->mData, sizeof set);
    }
    return (float *)
        mesh->mTextureCoords[set < AI_MAX_NUMBER_OF_TEXTURECOORDS && mesh->mTextureCoords[set] ? set : 0];
}

/* Some importers fill in black for a mesh that has none. */
static float *colors_of(const struct aiMesh *mesh) {
    for (size_t i = 0; mesh->mColors[0] && i < mesh->mNumVertices; i++)
        if (mesh->mColors[0][i].r + mesh->mColors[0][i].g + mesh->mColors[0][i].b > 0)
            return (float *)mesh->mColors[0];
    return NULL;
}

static bool send_mesh(const sender *to, const struct aiMesh *mesh) {
    size_t count = mesh->mNumVertices;
    luar_vec3 *positions = luar_allocate(count, sizeof *positions);
    if (!positions) return luar_out_of_memory(to->error);
    for (size_t i = 0; i < count; i++)
        positions[i] = vec3(mesh->mVertices[i].x, mesh->mVertices[i].y, mesh->mVertices[i].z);
    send_array(to, LUAR_RECORD_POSITIONS, mesh->mMaterialIndex, positions, count * sizeof *positions);
    send_attribute(to, LUAR_RECORD_NORMALS, (float *)mesh->mNormals, count, 3, 3);
    send_attribute(to, LUAR_RECORD_UVS, uvs_of(mesh, to->scene->mMaterials[mesh->mMaterialIndex]), count, 3,
                   2);
    send_attribute(to, LUAR_RECORD_COLORS, colors_of(mesh), count, 4, 3);
    bool ok = send_triangles(to, mesh, positions);
    luar_free(positions);
    return ok;
}

static void send_placements(const sender *to, const struct aiNode *node, const luar_affine *parent) {
    const struct aiMatrix4x4 *m = &node->mTransformation;
    luar_affine own = {
        {{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
    luar_affine to_world = luar_affine_multiply(parent, &own);
    for (size_t i = 0; i < node->mNumMeshes; i++)
        send_array(to, LUAR_RECORD_PLACEMENT, node->mMeshes[i], &to_world, sizeof to_world);
    for (size_t i = 0; i < node->mNumChildren; i++) send_placements(to, node->mChildren[i], &to_world);
}

/* Gives NULL if the file has none of that name and type. */
static const void *find_setting(const sender *to, const char *key, enum aiMetadataType type) {
    const struct aiMetadata *settings = to->scene->mMetaData;
    for (size_t i = 0; settings && i < settings->mNumProperties; i++)
        if (strcmp(settings->mKeys[i].data, key) == 0 && settings->mValues[i].mType == type)
            return settings->mValues[i].mData;
    return NULL;
}

/* Blender's FBX exporter keeps metalness in the reflection factor. */
static const char *key_of(const sender *to, const struct aiMaterialProperty *property) {
    if (strcmp(property->mKey.data, "$mat.reflectivity") != 0) return property->mKey.data;
    const struct aiString *generator = find_setting(to, "SourceAsset_Generator", AI_AISTRING);
    return generator && strstr(generator->data, "Blender (stable FBX") ? "$mat.metallicFactor"
                                                                       : property->mKey.data;
}

static void send_property(const sender *to, uint32_t material, const struct aiMaterialProperty *property) {
    enum { MOST_NUMBERS = 8 };
    luar_record record = {.kind = LUAR_RECORD_NUMBERS, .owner = material, .usage = property->mSemantic};
    (void)snprintf(record.key, sizeof record.key, "%.255s", key_of(to, property));
    double numbers[MOST_NUMBERS];
    if (property->mType == aiPTI_String) { /* a length, and then the text */
        record.kind = LUAR_RECORD_TEXT;
        record.bytes = property->mData + sizeof(uint32_t);
        record.size = strlen(record.bytes);
    } else {
        const void *data = property->mData;
        size_t count = property->mDataLength / (property->mType == aiPTI_Double ? 8 : 4);
        for (size_t i = 0; i < count && i < MOST_NUMBERS; i++, record.size += sizeof(double))
            numbers[i] = property->mType == aiPTI_Double  ? ((const double *)data)[i]
                         : property->mType == aiPTI_Float ? (double)((const float *)data)[i]
                                                          : ((const int32_t *)data)[i];
        record.bytes = numbers;
    }
    if (property->mIndex == 0) luar_record_send(record, to->pipe);
}

/* Bare texels are in the order that a TGA file has them, and get its header. */
static void send_picture(const sender *to, uint32_t number, const struct aiTexture *texture) {
    unsigned width = texture->mWidth, height = texture->mHeight;
    const uint8_t header[18] = {
        [2] = 2, [12] = width & 255, width >> 8 & 255, height & 255, height >> 8 & 255, 32, 0x28};
    size_t header_size = height ? sizeof header : 0, size = height ? (size_t)4 * width * height : width;
    luar_record record = {.kind = LUAR_RECORD_PICTURE, .owner = number, .size = header_size + size};
    (void)snprintf(record.key, sizeof record.key, "%.255s", texture->mFilename.data);
    (void)fwrite(&record, sizeof record, 1, to->pipe);
    (void)fwrite(header, 1, header_size, to->pipe);
    (void)fwrite(texture->pcData, 1, size, to->pipe);
}

static void send_omissions(const sender *to) {
    const struct aiScene *scene = to->scene;
    bool has_skins = false, has_morphs = false, has_faces = false, has_lines = false, has_layers = false;
    for (size_t i = 0; i < scene->mNumMeshes; i++) {
        const struct aiMesh *mesh = scene->mMeshes[i];
        has_skins |= mesh->mNumBones > 0;
        has_morphs |= mesh->mNumAnimMeshes > 0;
        for (size_t j = 0; j < mesh->mNumFaces; j++)
            *(mesh->mFaces[j].mNumIndices < 3 ? &has_lines : &has_faces) = true;
        has_lines |= mesh->mNumFaces == 0;
    }
    for (size_t i = 0; i < scene->mNumMaterials; i++)
        for (size_t j = 0; j < scene->mMaterials[i]->mNumProperties; j++)
            has_layers |= scene->mMaterials[i]->mProperties[j]->mIndex > 0;
    const char *const omissions[] = {
        scene->mNumCameras > 0 ? "cameras" : NULL,
        scene->mNumLights > 0 ? "lights" : NULL,
        scene->mNumAnimations > 0 ? "animations" : NULL,
        has_skins ? "skins" : NULL,
        has_morphs ? "morph targets" : NULL,
        has_faces && has_lines ? "points and lines" : NULL,
        has_layers ? "layers of textures after the first" : NULL,
    };
    for (size_t i = 0; i < sizeof omissions / sizeof *omissions; i++)
        if (omissions[i]) luar_record_send_text(LUAR_RECORD_OMISSION, omissions[i], to->pipe);
}

/* FBX names its up axis. Later versions of Assimp turn the root to suit, and earlier ones do not. */
static void send_up(const sender *to, const struct aiNode *root) {
    const int32_t *axis = find_setting(to, "UpAxis", AI_INT32),
                  *sign = find_setting(to, "UpAxisSign", AI_INT32);
    const struct aiMatrix4x4 *m = &root->mTransformation;
    if (!axis || *axis < 0 || *axis > 2 || m->b1 != 0 || m->b3 != 0 || m->b2 < 0) return;
    const char name[] = {'-', "xyz"[*axis], 0};
    luar_record_send_text(LUAR_RECORD_UP, sign && *sign < 0 ? name : name + 1, to->pipe);
}

bool luar_import_send(const struct aiScene *scene, FILE *pipe, luar_error *error) {
    sender to = {scene, pipe, error};
    for (size_t i = 0; i < scene->mNumMeshes; i++)
        if (!send_mesh(&to, scene->mMeshes[i])) return false;
    luar_affine in_place = affine_identity();
    if (scene->mRootNode) send_placements(&to, scene->mRootNode, &in_place);
    if (scene->mRootNode) send_up(&to, scene->mRootNode);
    send_omissions(&to);
    for (uint32_t i = 0; i < scene->mNumMaterials; i++)
        for (size_t j = 0; j < scene->mMaterials[i]->mNumProperties; j++)
            send_property(&to, i, scene->mMaterials[i]->mProperties[j]);
    for (uint32_t i = 0; i < scene->mNumTextures; i++) send_picture(&to, i, scene->mTextures[i]);
    return true;
}
