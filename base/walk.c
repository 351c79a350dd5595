#include "base/walk.h"

#include "base/file.h"
#include "base/memory.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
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

typedef struct walk {
    size_t root_length; /* with its slash */
    dc_path_filter *wanted;
    const void *context;
    dc_paths folders; /* to look into, each with a slash at its end */
    dc_paths *found;
    dc_error *error;
} walk;

static bool is_inside_itself(const walk *self, const char *path) {
    for (const char *slash = path + self->root_length - 1; slash; slash = strchr(slash + 1, '/')) {
        char above[PATH_MAX];
        snprintf(above, sizeof above, "%.*s", (int)(slash - path + 1), path);
        if (dc_same_file(above, path)) {
            return true;
        }
    }
    return false;
}

static bool visit(walk *self, const char *folder, const char *name) {
    char *path = dc_format(self->error, "%s%s", folder, name);
    bool ok = path != NULL;
    const bool is_folder = ok && dc_is_folder(path);
    if (ok && self->wanted(self->context, path, is_folder)) {
        if (!is_folder) {
            ok = dc_paths_adopt(self->found, dc_format(self->error, "%s", path + self->root_length),
                                self->error);
        } else if (!is_inside_itself(self, path)) {
            ok = dc_paths_adopt(&self->folders, dc_format(self->error, "%s/", path), self->error);
        }
    }
    free(path);
    return ok;
}

static bool look_into(walk *self, const char *folder) {
    DIR *listing = opendir(folder);
    if (!listing) {
        return dc_fail(self->error, "%s: %s", folder, strerror(errno));
    }
    bool ok = true;
    for (const struct dirent *entry; ok && (errno = 0, entry = readdir(listing));) {
        ok = entry->d_name[0] == '.' || visit(self, folder, entry->d_name);
    }
    ok = ok && (!errno || dc_fail(self->error, "%s: %s", folder, strerror(errno)));
    closedir(listing);
    return ok;
}

bool dc_walk(const char *folder, dc_path_filter *wanted, const void *context, dc_paths *found,
             dc_error *error) {
    char *root = dc_format(error, dc_path_has_extension(folder, "/") ? "%s" : "%s/", folder);
    walk self = {root ? strlen(root) : 0, wanted, context, {0}, found, error};
    bool ok = dc_paths_adopt(&self.folders, root, error);
    for (size_t i = 0; ok && i < self.folders.count; i++) {
        ok = look_into(&self, self.folders.items[i]);
    }
    dc_paths_free(&self.folders);
    if (found->count) {
        qsort(found->items, found->count, sizeof *found->items, by_text);
    }
    return ok;
}
