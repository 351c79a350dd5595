#include "scene/mentions.h"

#include "base/file.h"
#include "scene/source/source.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

typedef struct search {
    const char *scene_path, *path;
    bool found;
    dc_error *error;
} search;

static bool try_name(search *self, const char *name, bool decode) {
    char *named = dc_source_path(self->scene_path, name, decode, self->error);
    const bool ok = named != NULL;
    self->found |= ok && (!strcmp(named, self->path) || dc_same_file(named, self->path));
    free(named);
    return ok;
}

/* `at` follows a key, in text that is terminated at `end`. */
static bool try_value(search *self, const char *at, const char *end) {
    at += strspn(at, " \t\r\n:");
    if (*at != '"' || !strncmp(at + 1, "data:", strlen("data:"))) {
        return true;
    }
    json_error_t cause;
    json_t *value =
        json_loadb(at, (size_t)(end - at), JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK, &cause);
    const char *name = json_string_value(value);
    const bool ok = !name || (try_name(self, name, false) && try_name(self, name, true));
    json_decref(value);
    return ok;
}

/* A search of the bytes serves JSON, glTF and GLB alike, and scenes that do not load. */
bool dc_scene_mentions(const char *scene_path, const char *path, bool *mentions, dc_error *error) {
    dc_bytes file;
    if (!dc_file_read(scene_path, &file, error)) {
        return false;
    }
    search self = {scene_path, path, false, error};
    const char *end = (const char *)file.data + file.size;
    static const char *const keys[] = {"\"uri\"", "\"file\"", NULL};
    bool ok = true;
    for (const char *const *key = keys; *key; key++) {
        const char *at = (const char *)file.data;
        while (ok && !self.found && (at = memmem(at, (size_t)(end - at), *key, strlen(*key)))) {
            at += strlen(*key);
            ok = try_value(&self, at, end);
        }
    }
    free(file.data);
    *mentions = self.found;
    return ok;
}
