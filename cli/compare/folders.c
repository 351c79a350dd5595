#include "cli/compare/folders.h"

#include "base/clock.h"
#include "base/memory.h"
#include "base/png.h"
#include "base/shell.h"
#include "base/walk.h"
#include "cli/compare/pair.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct comparison {
    const dc_folders *folders;
    dc_paths names; /* from both folders, so most are there twice */
    pthread_mutex_t mutex;
    dc_report *report;
    bool ok;
    dc_error *error;
} comparison;

static bool is_png(const char *path) {
    return dc_path_has_extension(path, ".png");
}

/* Only their bytes can be compared, but to leave them out would pass them unseen. */
static bool is_other_image(const char *path) {
    static const char *const extensions[] = {
        ".apng", ".astc", ".avif", ".basis", ".bmp", ".dds",  ".dib",  ".dpx", ".exr",
        ".gif",  ".hdr",  ".heic", ".heif",  ".ico", ".jfif", ".jp2",  ".jpe", ".jpeg",
        ".jpg",  ".jxl",  ".ktx",  ".ktx2",  ".pam", ".pbm",  ".pcx",  ".pfm", ".pgm",
        ".pnm",  ".ppm",  ".psd",  ".qoi",   ".raw", ".rgb",  ".rgba", ".sgi", ".svg",
        ".tga",  ".tif",  ".tiff", ".webp",  ".xpm", ".xwd"};
    for (size_t i = 0; i < DC_COUNT(extensions); i++) {
        if (dc_path_has_extension(path, extensions[i])) {
            return true;
        }
    }
    return false;
}

/* One of the three folders may lie inside another. */
static bool is_wanted(const void *context, const char *path, bool is_folder) {
    const dc_folders *folders = context;
    if (!is_folder) {
        return is_png(path) || is_other_image(path);
    }
    return !dc_same_file(path, folders->golden) && !dc_same_file(path, folders->actual) &&
           !(folders->diffs && dc_same_file(path, folders->diffs));
}

static bool is_missing(const char *path) {
    struct stat status;
    return stat(path, &status) != 0 && (errno == ENOENT || errno == ENOTDIR);
}

static bool write_diff(const dc_folders *folders, dc_pair *pair, const char *name,
                       dc_error *error) {
    char *path = dc_format(error, "%s/%s", folders->diffs, name);
    if (!path) {
        return false;
    }
    char *slash = strrchr(path, '/');
    *slash = '\0';
    bool ok = dc_folder_create(path, error);
    *slash = '/';
    ok = ok && dc_pair_may_write_diff(pair, NULL, path, error) &&
         dc_pair_write_diff(pair, folders->options, path, error);
    free(path);
    return ok;
}

static bool wants_pictures(comparison *self) {
    pthread_mutex_lock(&self->mutex);
    const bool wanted = dc_report_wants_pictures(self->report);
    pthread_mutex_unlock(&self->mutex);
    return wanted;
}

/* One that cannot be read fails all the same, with no picture. */
static bool show_alone(comparison *self, dc_pair *pair, dc_png_file *file, dc_error *error) {
    dc_error ignored;
    return !wants_pictures(self) || !dc_file_read(file->path, &file->bytes, &ignored) ||
           !dc_png_file_decode(file, &ignored) || dc_pair_pack(pair, error);
}

static bool note_new(comparison *self, dc_pair *pair, dc_error *error) {
    pair->message = dc_format(error, "the image is new: it has no golden %s", pair->golden.path);
    /* Unlike cp, install makes the folders. */
    return pair->message && show_alone(self, pair, &pair->actual, error) &&
           dc_details_add_command(&pair->details, "if it is right",
                                  dc_shell_command(error, "install -Dm644", pair->actual.path,
                                                   pair->golden.path, NULL),
                                  error);
}

static bool note_missing(comparison *self, dc_pair *pair, dc_error *error) {
    pair->message = dc_format(error, "the image is missing: there is no %s", pair->actual.path);
    return pair->message && show_alone(self, pair, &pair->golden, error) &&
           dc_details_add_command(&pair->details, "if it is no longer made",
                                  dc_shell_command(error, "rm", pair->golden.path, NULL), error);
}

static bool compare_pair(comparison *self, dc_pair *pair, const char *name, dc_error *error) {
    const dc_folders *folders = self->folders;
    if (is_missing(pair->golden.path)) {
        return note_new(self, pair, error);
    }
    if (is_missing(pair->actual.path)) {
        return note_missing(self, pair, error);
    }
    if (!dc_pair_read(pair, NULL, error)) {
        return false;
    }
    const dc_bytes *golden = &pair->golden.bytes;
    if (!is_png(name)) {
        return pair->same_bytes && golden->size
                   ? dc_pair_compare(pair, folders->options, error)
                   : dc_fail(error,
                             "%s is not a copy of its golden, and pixels are compared only in "
                             "PNGs: convert both",
                             pair->actual.path);
    }
    const bool settled = pair->same_bytes && !folders->options->ignored_count &&
                         dc_png_is_intact(golden->data, golden->size);
    if ((!settled && !dc_pair_decode(pair, NULL, error)) ||
        !dc_pair_compare(pair, folders->options, error) ||
        !dc_pair_checks_something(pair, folders->options, error)) {
        return false;
    }
    return !pair->message ||
           (dc_pair_advise(pair, error) && (!wants_pictures(self) || dc_pair_pack(pair, error)) &&
            (!folders->diffs || write_diff(folders, pair, name, error)));
}

static void compare_name(void *context, size_t item, uint32_t worker) {
    (void)worker;
    comparison *self = context;
    const char *name = self->names.items[item];
    if (item && !strcmp(name, self->names.items[item - 1])) {
        return;
    }
    const double start = dc_clock();
    dc_error error;
    char *golden = dc_format(&error, "%s/%s", self->folders->golden, name);
    char *actual = dc_format(&error, "%s/%s", self->folders->actual, name);
    dc_pair pair = {.golden = {.path = golden, .in_full = true},
                    .actual = {.path = actual, .in_full = true}};
    const bool done = golden && actual && compare_pair(self, &pair, name, &error);
    dc_result result = dc_pair_result(&pair, name, dc_clock() - start);
    if (!done) {
        result.status = DC_STATUS_FAIL;
        result.message = error.message;
        result.trouble = true;
    }
    pthread_mutex_lock(&self->mutex);
    self->ok = self->ok && dc_report_add(self->report, &result, self->error);
    pthread_mutex_unlock(&self->mutex);
    dc_pair_free(&pair);
    free(golden);
    free(actual);
}

bool dc_compare_folders(const dc_folders *folders, dc_report *report, dc_error *error) {
    if (folders->diffs && (dc_same_file(folders->diffs, folders->golden) ||
                           dc_same_file(folders->diffs, folders->actual))) {
        return dc_fail(error, "--diff would overwrite the images in %s", folders->diffs);
    }
    comparison self = {
        .folders = folders, .mutex = PTHREAD_MUTEX_INITIALIZER, .report = report, .error = error};
    self.ok =
        dc_walk(folders->golden, is_wanted, folders, &self.names, error) &&
        dc_walk(folders->actual, is_wanted, folders, &self.names, error) &&
        (self.names.count || dc_fail(error, DC_NOTHING_CHECKED ": neither %s nor %s has an image",
                                     folders->golden, folders->actual));
    dc_pool *pool = self.ok ? dc_pool_create(0, error) : NULL;
    if (pool) {
        dc_pool_for(pool, self.names.count, compare_name, &self);
    }
    const bool ok = pool && self.ok;
    dc_pool_destroy(pool);
    dc_paths_free(&self.names);
    dc_report_sort(report);
    return ok;
}
