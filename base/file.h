/* Whole files, and their paths. Every error names the path. */
#ifndef DC_BASE_FILE_H
#define DC_BASE_FILE_H

#include "base/error.h"

#include <stdio.h>

/* Zero bytes kept after the end of a dc_bytes: text is terminated, and vector loads stay inside. */
#define DC_BYTES_PADDING 64

typedef struct dc_bytes {
    uint8_t *data; /* for free() */
    size_t size;
} dc_bytes;

/* Zeroed. Refuses more than DC_MAX_FILE_BYTES. */
bool dc_bytes_create(dc_bytes *bytes, uint64_t size, dc_error *error);

/* Refuses anything but a regular file, without blocking on a pipe or a device. */
bool dc_file_read(const char *path, dc_bytes *bytes, dc_error *error);

/* Replaces the file in one step: a reader, a crash or a full disk never leaves half of it.
 * A link is followed, and a device or a pipe is written in place. */
bool dc_file_write(const char *path, const void *data, size_t size, dc_error *error);

typedef struct dc_file_source {
    bool (*fill)(const void *context, FILE *stream); /* sets errno if it fails */
    const void *context;
    bool disposable; /* the file that it replaces is not worth a wait for the disk */
} dc_file_source;

/* As dc_file_write, for contents that are made as they are written. */
bool dc_file_write_from(const char *path, const dc_file_source *source, dc_error *error);

/* Creates the folder and its parents, where they are missing. */
bool dc_folder_create(const char *path, dc_error *error);

/* Whether both paths exist and lead to one file or folder. */
bool dc_same_file(const char *path, const char *other);

/* printf into a new string, for free(). */
char *dc_format(dc_error *error, const char *format, ...) DC_PRINTF(2);

/* Whether the path ends in `extension` (".png"), in either case. */
bool dc_path_has_extension(const char *path, const char *extension);

#endif
