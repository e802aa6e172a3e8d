/* File access for Assimp that reports each file that a model refers to, and can stay within one folder. */
#ifndef LUAR_IMPORT_FILES_H
#define LUAR_IMPORT_FILES_H
#include <assimp/cfileio.h>
#include <stdio.h>

typedef struct luar_import_access {
    const char *folder; /* as realpath gives it, or NULL for anywhere */
    FILE *pipe;         /* for the records */
} luar_import_access;

struct aiFileIO luar_import_files(luar_import_access *access);
#endif
