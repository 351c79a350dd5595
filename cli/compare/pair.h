/* One golden and one actual image, from their files to a result. */
#ifndef DC_CLI_COMPARE_PAIR_H
#define DC_CLI_COMPARE_PAIR_H

#include "base/file.h"
#include "base/pool.h"
#include "compare/diff.h"
#include "results/report/report.h"

typedef struct dc_png_file {
    const char *path;
    dc_bytes bytes;
    bool in_full; /* or else a file that holds more than 8 bits is refused */
    dc_image image;
    dc_image low; /* the low bytes, if either file of a pair has 16 bits */
} dc_png_file;

/* A dc_step: from `bytes` to `image`. */
bool dc_png_file_decode(void *file, dc_error *error);

/* Starts as zeros, with each file's `path` and `in_full` set. */
typedef struct dc_pair {
    dc_png_file golden, actual;
    bool same_bytes; /* then `actual` is never decoded */
    dc_diff diff;
    char *message;    /* NULL for a pair that passes */
    json_t *details;  /* as --json prints it */
    json_t *pictures; /* after dc_pair_pack */
} dc_pair;

/* With a pool, both files at once. */
bool dc_pair_read(dc_pair *pair, dc_pool *pool, dc_error *error);
bool dc_pair_decode(dc_pair *pair, dc_pool *pool, dc_error *error);

/* Takes a pair that was never decoded for equal. */
bool dc_pair_compare(dc_pair *pair, const dc_diff_options *options, dc_error *error);

/* Fails if the options leave no pixel of a pair that passes. It was decoded, if they ignore any. */
bool dc_pair_checks_something(const dc_pair *pair, const dc_diff_options *options, dc_error *error);

/* Adds the command that makes the actual image the golden. */
bool dc_pair_advise(dc_pair *pair, dc_error *error);

/* A file that was not decoded is left out. */
bool dc_pair_pack(dc_pair *pair, dc_error *error);

/* `scene` may be NULL. */
bool dc_pair_may_write_diff(const dc_pair *pair, const char *scene, const char *path,
                            dc_error *error);
bool dc_pair_write_diff(const dc_pair *pair, const dc_diff_options *options, const char *path,
                        dc_error *error);

dc_result dc_pair_result(const dc_pair *pair, const char *name, double seconds);
void dc_pair_free(dc_pair *pair);

#endif
