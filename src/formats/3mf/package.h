/* A ZIP archive of XML parts and images, through libzip and Expat. Failures are reported through the text. */
#ifndef LUAR_PACKAGE_H
#define LUAR_PACKAGE_H
#include "formats/text.h"

#include <stdint.h>

enum {
    LUAR_MAX_PACKAGE_BYTES = INT32_MAX,
    LUAR_MAX_XML_GIGABYTES = 8,
    LUAR_MAX_XML_DEPTH = 64,
    LUAR_MAX_PACKED_IMAGE_BYTES = 1 << 28
};

typedef struct luar_package luar_package;

/* Names come without their prefixes. */
typedef struct luar_xml_handler {
    /* `attributes` are names and values in turn, up to a NULL. Gives false to skip what the element holds. */
    bool (*start)(void *context, const char *name, const char **attributes);
    void (*end)(void *context, const char *name); /* only where `start` gave true */
    void *context;
} luar_xml_handler;

luar_package *luar_package_open(luar_text *text); /* or NULL */
void luar_package_close(luar_package *package);
/* Meanwhile, the text has the part's name and line. */
bool luar_package_parse(luar_package *package, const char *part, luar_xml_handler handler);
/* Gives NULL if there is no such part. The caller frees it. */
void *luar_package_read(luar_package *package, const char *name, size_t *size);

static inline const char *xml_local_name(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

/* Gives NULL if it is absent. */
static inline const char *xml_attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2)
        if (strcmp(xml_local_name(*attributes), name) == 0) return attributes[1];
    return NULL;
}
#endif
