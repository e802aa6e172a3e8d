/* Makes the OSPRay objects that ospray_job.lua has listed in a file, and renders them on one thread.
 * Usage: ospray JOB SIZE PICTURE.ppm|PICTURE.pfm. Prints the seconds that the frame took. */
#include "../clock.h"

#include <math.h>
#include <ospray/ospray_util.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A record makes an object of the kind `name`, or sets the last one's parameter `name` to the bytes that
 * follow. */
typedef struct record {
    char name[32], type[32];
    uint32_t count; /* of an array; 0 for a single value */
    uint32_t bytes;
} record;

static void fail(void *unused, OSPError code, const char *message) {
    (void)unused;
    (void)fprintf(stderr, "ospray: %s (%d)\n", message, code);
    exit(1);
}

static OSPDataType type_named(const char *name) {
    static const struct {
        const char *name;
        OSPDataType type;
    } types[] = {
        {"bool", OSP_BOOL},
        {"int", OSP_INT},
        {"uint", OSP_UINT},
        {"float", OSP_FLOAT},
        {"box1f", OSP_BOX1F},
        {"vec3f", OSP_VEC3F},
        {"vec4f", OSP_VEC4F},
        {"vec3ui", OSP_VEC3UI},
        {"light", OSP_LIGHT},
        {"material", OSP_MATERIAL},
        {"geometry", OSP_GEOMETRY},
        {"model", OSP_GEOMETRIC_MODEL},
        {"volume", OSP_VOLUME},
        {"transfer", OSP_TRANSFER_FUNCTION},
        {"medium", OSP_VOLUMETRIC_MODEL},
        {"group", OSP_GROUP},
        {"instance", OSP_INSTANCE},
    };
    for (size_t i = 0; i < sizeof types / sizeof *types; i++)
        if (strcmp(name, types[i].name) == 0) return types[i].type;
    return OSP_UNKNOWN;
}

static OSPObject make(const char *kind, const char *type) {
    if (strcmp(kind, "material") == 0) return ospNewMaterial(type);
    if (strcmp(kind, "light") == 0) return ospNewLight(type);
    if (strcmp(kind, "geometry") == 0) return ospNewGeometry(type);
    if (strcmp(kind, "model") == 0) return ospNewGeometricModel(NULL);
    if (strcmp(kind, "volume") == 0) return ospNewVolume(type);
    if (strcmp(kind, "transfer") == 0) return ospNewTransferFunction(type);
    if (strcmp(kind, "medium") == 0) return ospNewVolumetricModel(NULL);
    if (strcmp(kind, "group") == 0) return ospNewGroup();
    if (strcmp(kind, "instance") == 0) return ospNewInstance(NULL);
    if (strcmp(kind, "renderer") == 0) return ospNewRenderer(type);
    if (strcmp(kind, "camera") == 0) return ospNewCamera(type);
    return ospNewWorld();
}

/* OSPRay shares the values, so they are never freed. Objects are given by their numbers. */
static void set(OSPObject object, const record *r, FILE *job, const OSPObject *objects) {
    enum { OVERREAD = 16 };
    void *values = malloc(r->bytes + OVERREAD);
    if (!values || fread(values, 1, r->bytes, job) != r->bytes) fail(NULL, 0, "cannot read the job");
    OSPDataType type = type_named(r->type);
    if (type & OSP_OBJECT)
        for (size_t i = 0; i < r->bytes / sizeof(OSPObject); i++)
            ((OSPObject *)values)[i] = objects[((size_t *)values)[i]];
    size_t side = (size_t)lround(cbrt(r->count));
    if (strcmp(r->name, "data") == 0) /* a volume's, which is a cube */
        ospSetObject(object, r->name, ospNewSharedData3D(values, type, side, side, side));
    else if (r->count > 0)
        ospSetObject(object, r->name, ospNewSharedData1D(values, type, r->count));
    else
        ospSetParam(object, r->name, type, values);
}

/* Gives the last three objects: the renderer, the camera and the world. */
static void load(FILE *job, OSPObject top[3]) {
    size_t count = 0;
    if (fread(&count, sizeof count, 1, job) != 1) fail(NULL, 0, "cannot read the job");
    OSPObject *objects = calloc(count, sizeof *objects), *last = NULL;
    for (record r; fread(&r, sizeof r, 1, job) == 1;) {
        if (last && r.bytes > 0) {
            set(*last, &r, job, objects);
            continue;
        }
        if (last) ospCommit(*last);
        last = last ? last + 1 : objects;
        *last = make(r.name, r.type);
    }
    ospCommit(objects[count - 1]);
    memcpy(top, objects + count - 3, 3 * sizeof *top);
    free(objects);
}

/* Both OSPRay's frames and PFM begin at the bottom. */
static bool save(FILE *picture, const char *pixels, size_t size, bool floats) {
    size_t channel = floats ? sizeof(float) : 1;
    char *row = malloc(3 * channel * size);
    bool ok = fprintf(picture, floats ? "PF\n%zu %zu\n-1\n" : "P6\n%zu %zu\n255\n", size, size) > 0;
    for (size_t y = 0; y < size && ok; y++) {
        const char *from = pixels + (floats ? y : size - 1 - y) * size * 4 * channel;
        for (size_t x = 0; x < size; x++)
            floats ? memcpy(row + 12 * x, from + 16 * x, 12) : memcpy(row + 3 * x, from + 4 * x, 3);
        ok = fwrite(row, 3 * channel, size, picture) == size;
    }
    free(row);
    return fclose(picture) == 0 && ok;
}

int main(int count, char **words) {
    if (count != 4 || ospInit(&(int){2}, (const char *[]){words[0], "--osp:num-threads=1"}) != OSP_NO_ERROR)
        return 2;
    ospDeviceSetErrorCallback(ospGetCurrentDevice(), fail, NULL);
    FILE *job = fopen(words[1], "rb"), *picture = fopen(words[3], "wb");
    if (!job || !picture) fail(NULL, 0, "cannot open the job or the picture");
    OSPObject top[3];
    load(job, top);
    int size = (int)strtol(words[2], NULL, 10);
    bool floats = strstr(words[3], ".pfm");
    /* Only an accumulating frame gives each pixel its own sequence of samples. */
    OSPFrameBuffer frame = ospNewFrameBuffer(size, size, floats ? OSP_FB_RGBA32F : OSP_FB_RGBA8,
                                             OSP_FB_COLOR | (floats ? OSP_FB_ACCUM : 0));
    ospCommit(frame);
    double start = wall_seconds();
    ospRenderFrameBlocking(frame, top[0], top[1], top[2]);
    printf("%f\n", wall_seconds() - start);
    return !save(picture, ospMapFrameBuffer(frame, OSP_FB_COLOR), (size_t)size, floats);
}
