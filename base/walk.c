#include "base/walk.h"

#include "base/file.h"
#include "base/memory.h"

#include <errno.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

bool dc_paths_adopt(dc_paths *paths, char *path, dc_error *error) {
    if (!path || !DC_RESERVE(paths->items, paths->capacity, paths->count + 1, error)) {
        free(path);
        return false;
    }
    paths->items[paths->count++] = path;
    return true;
}

static int by_text(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

void dc_paths_sort(dc_paths *paths) {
    if (paths->count) {
        qsort(paths->items, paths->count, sizeof *paths->items, by_text);
    }
}

void dc_paths_free(dc_paths *paths) {
    for (size_t i = 0; i < paths->count; i++) {
        free(paths->items[i]);
    }
    free(paths->items);
    *paths = (dc_paths){0};
}

bool dc_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static bool visit(FTS *tree, FTSENT *entry, size_t root_length, dc_path_filter *wanted,
                  const void *context, dc_paths *found, dc_error *error) {
    const bool is_folder = entry->fts_info == FTS_D || entry->fts_info == FTS_DNR;
    const bool is_root = entry->fts_level == FTS_ROOTLEVEL;
    if (entry->fts_info == FTS_DP || entry->fts_info == FTS_DC) {
        return true;
    }
    if (!is_root && (entry->fts_name[0] == '.' || !wanted(context, entry->fts_path, is_folder))) {
        fts_set(tree, entry, FTS_SKIP);
        return true;
    }
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS) {
        return dc_fail(error, "%s: %s", entry->fts_path, strerror(entry->fts_errno));
    }
    const char *relative = entry->fts_path + root_length;
    return is_folder ||
           dc_paths_adopt(found, dc_format(error, "%s", relative + strspn(relative, "/")), error);
}

bool dc_walk(const char *folder, dc_path_filter *wanted, const void *context, dc_paths *found,
             dc_error *error) {
    char *const roots[] = {(char *)folder, NULL};
    FTS *tree = fts_open(roots, FTS_LOGICAL | FTS_NOCHDIR, NULL);
    if (!tree) {
        return dc_fail(error, "%s: %s", folder, strerror(errno));
    }
    bool ok = true;
    for (FTSENT *entry; ok && (errno = 0, entry = fts_read(tree));) {
        ok = visit(tree, entry, strlen(folder), wanted, context, found, error);
    }
    ok = ok && (!errno || dc_fail(error, "%s: %s", folder, strerror(errno)));
    fts_close(tree);
    dc_paths_sort(found);
    return ok;
}
