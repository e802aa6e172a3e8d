#include "formats/models/import_files.h"

#include "formats/folder.h"
#include "formats/models/import.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

static FILE *stream_of(const struct aiFile *file) { return (FILE *)file->UserData; }

static size_t read_items(struct aiFile *file, char *items, size_t size, size_t count) {
    return fread(items, size, count, stream_of(file));
}

static size_t tell(struct aiFile *file) { return (size_t)ftell(stream_of(file)); }

static size_t measure(struct aiFile *file) {
    struct stat status;
    return fstat(fileno(stream_of(file)), &status) == 0 ? (size_t)status.st_size : 0;
}

static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin) {
    int whence = origin == aiOrigin_SET ? SEEK_SET : origin == aiOrigin_CUR ? SEEK_CUR : SEEK_END;
    return fseek(stream_of(file), (long)offset, whence) == 0 ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

/* This runs in Assimp's own process, whose memory no limit counts. */
static struct aiFile *open_file(struct aiFileIO *files, const char *path, const char *mode) {
    const luar_import_access *access = (const luar_import_access *)files->UserData;
    if (*mode != 'r' || (access->folder && !luar_is_in_folder(path, access->folder))) return NULL;
    luar_record_send_text(LUAR_RECORD_FILE, path, access->pipe);
    FILE *stream = fopen(path, "rbe");
    if (!stream) return NULL;
    struct aiFile *file = malloc(sizeof *file);
    if (!file) return (void)fclose(stream), NULL;
    *file = (struct aiFile){.ReadProc = read_items,
                            .TellProc = tell,
                            .FileSizeProc = measure,
                            .SeekProc = seek,
                            .UserData = (char *)stream};
    return file;
}

static void close_file(struct aiFileIO *files, struct aiFile *file) {
    (void)files;
    (void)fclose(stream_of(file));
    free(file);
}

struct aiFileIO luar_import_files(luar_import_access *access) {
    return (struct aiFileIO){open_file, close_file, (char *)access};
}
