/* Private to the reader. Its functions report failure through the text. */
#ifndef LUAR_3MF_READER_H
#define LUAR_3MF_READER_H
#include "formats/3mf/3mf.h"
#include "formats/3mf/package.h"
#include "formats/models/key_set.h"
#include "formats/models/mesh_builder.h"

enum { NO_RESOURCE = 0 };
static const float PLAIN_GREY = 0.5F; /* where a coloured mesh has no property */

typedef enum resource_kind { UNDEFINED, OBJECT, PROPERTIES, TEXTURE } resource_kind;

/* Anything that has an id. */
typedef struct resource {
    resource_kind kind;
    bool is_placed;
    size_t first, count; /* its properties; or for a texture, its number from 1 */
} resource;

/* A linear colour, and a place in a texture if it has one. */
typedef struct property {
    float color[3], uv[2];
    uint32_t texture;
} property;

/* The one that is being read. */
typedef struct object {
    uint32_t number, group; /* the second has its default property */
    double index;
    luar_mesh_builder builder;
    size_t vertex_count; /* those of the file; triangles with properties of their own add copies */
    uint32_t last_texture;
} object;

typedef struct reader {
    luar_3mf *model;
    luar_text *text;
    luar_package *package;
    luar_key_set parts, ids; /* an id is unique only within its part */
    LUAR_ARRAY(resource) resources;
    LUAR_ARRAY(property) properties;
    uint32_t part;
    double unit; /* in millimetres */
    object object;
    /* The group of properties that is being read, and its texture or the groups of its layers. */
    uint32_t group, texture;
    LUAR_ARRAY(uint32_t) layers;
} reader;

/* Each reads the attributes of one kind of element, and gives whether to read what that holds. */
typedef bool element_reader(reader *in, const char **attributes);
element_reader luar_3mf_group, luar_3mf_color, luar_3mf_texture_file, luar_3mf_texture_group, luar_3mf_uv,
    luar_3mf_layered_group, luar_3mf_layered_property, luar_3mf_object, luar_3mf_vertex, luar_3mf_triangle;
void luar_3mf_end_mesh(reader *in);

/* Reads the next of the numbers in an attribute's value. */
double luar_3mf_next_number(reader *in, const char *name, const char **at);
/* An attribute that is absent gives `otherwise`, unless that is NaN. */
double luar_3mf_number(reader *in, const char **attributes, const char *name, double otherwise);
/* Gives a resource's number, whether or not it is defined yet; or NO_RESOURCE after a failure. */
uint32_t luar_3mf_resource(reader *in, uint32_t part, double id);
uint32_t luar_3mf_define(reader *in, const char **attributes, resource_kind kind);
/* Gives NULL for a group that luar does not read. */
const property *luar_3mf_property(reader *in, uint32_t group, double index);

/* A package has several files, so a line would not tell which. */
static inline bool leave_out(reader *in, const char *what, const char *name) {
    in->text->line = 0;
    return luar_text_leave_out(in->text, "%s%s", what, name);
}
#endif
