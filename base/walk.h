/* The files below a folder. */
#ifndef DC_BASE_WALK_H
#define DC_BASE_WALK_H

#include "base/error.h"

/* Starts as zeros, and owns its strings. */
typedef struct dc_paths {
    char **items;
    size_t count, capacity;
} dc_paths;

/* Takes over `path`, even on failure. NULL is a failure, whose reason is in `error` already. */
bool dc_paths_adopt(dc_paths *paths, char *path, dc_error *error);
void dc_paths_free(dc_paths *paths);

bool dc_is_folder(const char *path);

/* Whether to take this file, or to look into this folder. */
typedef bool dc_path_filter(const void *context, const char *path, bool is_folder);

/* Adds what `wanted` takes, relative to `folder`, and sorts all. Hidden names are passed over.
 * Links are followed, but no folder is entered from inside itself. */
bool dc_walk(const char *folder, dc_path_filter *wanted, const void *context, dc_paths *found,
             dc_error *error);

#endif
