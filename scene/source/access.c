/* Which file a name in a scene means, and whether the scene may read it. */
#include "scene/source/source.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#define SCHEME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789+-."

static bool is_url(const char *name) {
    const size_t scheme = strspn(name, SCHEME_LETTERS);
    return (scheme > 1 && !strncmp(name + scheme, "://", 3)) || !strncmp(name, "//", 2);
}

/* In place. Exporters on Windows write backslashes between folders. */
static void tidy_name(char *name, bool decode) {
    char *out = name;
    for (const char *in = name; *in; in++) {
        char letter = *in;
        if (decode && letter == '%' && isxdigit((uint8_t)in[1]) && isxdigit((uint8_t)in[2]) &&
            strncmp(in, "%00", 3) != 0) {
            letter = (char)strtol((char[]){in[1], in[2], '\0'}, NULL, 16);
            in += 2;
        }
        *out++ = (char)(letter == '\\' ? '/' : letter);
    }
    *out = '\0';
}

char *dc_source_path(const char *scene_path, const char *name, bool decode, dc_error *error) {
    const int start = name[0] == '/' ? 0 : (int)(basename(scene_path) - scene_path);
    char *path = dc_format(error, "%.*s%s", start, scene_path, name);
    if (path) {
        tidy_name(path + start, decode);
    }
    return path;
}

static bool resolve(const char *folder, const char *name, bool decode, char resolved[PATH_MAX],
                    dc_error *error) {
    char *path = dc_source_path(folder, name, decode, error);
    if (!path) {
        return false;
    }
    const bool ok = realpath(path, resolved) || dc_fail(error, "%.400s: %s", path, strerror(errno));
    free(path);
    return ok;
}

static bool lies_in(const char *resolved, const char *folder) {
    char root[PATH_MAX];
    if (!realpath(*folder ? folder : ".", root)) {
        return false;
    }
    const size_t length = strcmp(root, "/") ? strlen(root) : 0;
    return !strncmp(resolved, root, length) && (resolved[length] == '/' || !resolved[length]);
}

bool dc_source_read(dc_source *source, const char *name, bool is_uri, dc_bytes *bytes) {
    *bytes = (dc_bytes){0};
    dc_error *error = source->error;
    if (is_url(name)) {
        return dc_fail(error,
                       "\"%.200s\" is a URL, and none is ever fetched: put the file beside "
                       "the scene and give its name",
                       name);
    }
    char *folder = dc_source_path(source->path, "", false, error);
    char resolved[PATH_MAX];
    bool ok = folder && (resolve(folder, name, is_uri, resolved, error) ||
                         (strchr(name, '%') && resolve(folder, name, !is_uri, resolved, error)));
    if (ok && !source->options.allow_outside && !lies_in(resolved, folder) &&
        !lies_in(resolved, ".")) {
        ok = dc_fail(error,
                     "\"%.200s\" is outside the scene's folder and the working directory; "
                     "--allow-outside permits that",
                     name);
    }
    free(folder);
    if (ok && dc_file_read(resolved, bytes, error) && dc_source_spend(source, bytes->size)) {
        /* A scene may keep thousands of files, so none may keep the rest of its last huge page. */
        uint8_t *trimmed = realloc(bytes->data, bytes->size + DC_BYTES_PADDING);
        bytes->data = trimmed ? trimmed : bytes->data;
        return true;
    }
    free(bytes->data);
    *bytes = (dc_bytes){0};
    return false;
}
