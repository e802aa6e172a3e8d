/* File access for Assimp that stays within one folder, whatever a model refers to. */
#ifndef LUAR_IMPORT_FILES_H
#define LUAR_IMPORT_FILES_H
#include <assimp/cfileio.h>

struct aiFileIO luar_import_files_in(const char *folder); /* as realpath gives it; it is not copied */
#endif
