/* The files beside a saved scene: its data, its shaders and its textures. */
#include "base/limits.h"
#include "base/memory.h"
#include "base/output.h"
#include "base/png.h"
#include "scene/write/writer.h"

#include <libdeflate.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Less than this stays as it is, so that a byte offset can be looked up in the file. */
#define LEAST_COMPRESSED (256U << 10)
#define QUICKEST_LEVEL 1

/* The first two are in the order of dc_stage. */
typedef enum file_kind {
    VERTEX_SHADER,
    FRAGMENT_SHADER,
    TEXTURE,
    DATA,
    KIND_COUNT
} file_kind;

static char *file_name(const char *stem, file_kind kind, uint32_t number, dc_error *error) {
    static const char *const ENDS[][2] = {
        {"shader", "vert"}, {"shader", "frag"}, {"texture", "png"}};
    return kind == DATA
               ? dc_format(error, "%s.bin", stem)
               : dc_format(error, "%s.%s-%u.%s", stem, ENDS[kind][0], number, ENDS[kind][1]);
}

static json_t *describe_name(const dc_writer *writer, file_kind kind, uint32_t number) {
    char *name = file_name(writer->name, kind, number, writer->error);
    json_t *value = json_string(name);
    free(name);
    return value;
}

static bool number_contents(dc_contents_set *set, const void *data, size_t size, uint32_t *number,
                            dc_error *error) {
    /* Contents that differ and hash alike go on to the next key. */
    for (uint64_t key[] = {dc_hash(0, data, size), size};; key[0]++) {
        const uint32_t count = set->table.count;
        if (!DC_RESERVE(set->items, set->capacity, (size_t)count + 1, error) ||
            !dc_table_add(&set->table, key, sizeof key, number, error)) {
            return false;
        }
        if (*number == count) {
            set->items[count] = (dc_bytes){(uint8_t *)data, size};
        }
        if (set->items[*number].data == data || !memcmp(set->items[*number].data, data, size)) {
            return true;
        }
    }
}

/* Whether that saves at least a quarter. */
static bool append_compressed(dc_writer *writer, const void *data, size_t size) {
    const size_t room = size / 4 * 3;
    uint8_t *packed = malloc(room);
    writer->compressor =
        writer->compressor ? writer->compressor : libdeflate_alloc_compressor(QUICKEST_LEVEL);
    const size_t length =
        packed && writer->compressor
            ? libdeflate_zlib_compress(writer->compressor, data, size, packed, room)
            : 0;
    if (length) {
        dc_text_append(&writer->data, (const char *)packed, length);
    }
    free(packed);
    return length > 0;
}

json_t *dc_store_data(dc_writer *writer, const void *data, size_t size) {
    const uint32_t count = writer->stored.table.count;
    uint32_t number;
    if (!DC_RESERVE(writer->spans, writer->span_capacity, (size_t)count + 1, writer->error) ||
        !number_contents(&writer->stored, data, size, &number, writer->error)) {
        return NULL;
    }
    dc_stored_span *span = &writer->spans[number];
    if (number == count) {
        span->offset = writer->data.size;
        /* Version 1 has no compression. */
        if (!writer->scene->passes || size < LEAST_COMPRESSED ||
            !append_compressed(writer, data, size)) {
            dc_text_append(&writer->data, data, size);
        }
        span->length = writer->data.size - span->offset;
    }
    json_t *object = json_pack("{so sI sI}", "file", describe_name(writer, DATA, 0), "offset",
                               (json_int_t)span->offset, "length", (json_int_t)span->length);
    return span->length == size ? object
                                : dc_json_with(object, "inflated", json_integer((json_int_t)size));
}

json_t *dc_store_shader(dc_writer *writer, const dc_shader_text *shader) {
    uint32_t number;
    return number_contents(&writer->shaders[shader->stage], shader->text, strlen(shader->text),
                           &number, writer->error)
               ? describe_name(writer, (file_kind)shader->stage, number)
               : NULL;
}

json_t *dc_texture_file_name(const dc_writer *writer, uint32_t texture) {
    return describe_name(writer, TEXTURE, texture);
}

static uint32_t file_count(const dc_writer *writer, file_kind kind) {
    return kind == DATA      ? writer->stored.table.count > 0
           : kind == TEXTURE ? writer->scene->texture_count
                             : writer->shaders[kind].table.count;
}

/* Fails if a file is in the way. Those past the count that the earlier scene names are stale. */
static bool survey(const dc_writer *writer, const char *path, file_kind kind, dc_paths *stale) {
    dc_error *error = writer->error;
    for (uint32_t number = 0; number == 0 || kind != DATA; number++) {
        char *file = file_name(writer->stem, kind, number, error);
        if (!file) {
            return false;
        }
        const bool wanted = number < file_count(writer, kind);
        const bool there = access(file, F_OK) == 0;
        const bool ours = kind == TEXTURE && wanted
                              ? dc_output_may_replace(file, DC_OUTPUT_PNG, NULL, error)
                              : dc_output_may_replace_part(file, path, DC_OUTPUT_SCENE, error);
        if (!wanted && there && ours) {
            if (!dc_paths_adopt(stale, file, error)) {
                return false;
            }
            continue;
        }
        free(file);
        if (wanted ? !ours : !there) {
            return !wanted;
        }
    }
    return true;
}

static bool write_file(const dc_writer *writer, file_kind kind, uint32_t number) {
    char *path = file_name(writer->stem, kind, number, writer->error);
    bool ok = path != NULL;
    if (ok && kind == TEXTURE) {
        ok = dc_png_write(path, &writer->scene->textures[number].levels[0], writer->error);
    } else if (ok) {
        const dc_bytes bytes = kind == DATA
                                   ? (dc_bytes){(uint8_t *)writer->data.data, writer->data.size}
                                   : writer->shaders[kind].items[number];
        ok = dc_file_write(path, bytes.data, bytes.size, writer->error);
    }
    free(path);
    return ok;
}

bool dc_write_files(dc_writer *writer, const char *path, dc_text *json) {
    dc_error *error = writer->error;
    dc_paths stale = {0};
    bool ok =
        ((!json->failed && !writer->data.failed) || dc_fail_memory(error)) &&
        ((writer->data.size <= DC_MAX_FILE_BYTES && json->size <= DC_MAX_JSON_BYTES) ||
         dc_fail(error,
                 "cannot write %s: its data is past the limit of 2 GiB, or its text past %u MiB",
                 path, DC_MAX_JSON_BYTES >> 20)) &&
        dc_output_may_replace(path, DC_OUTPUT_SCENE, NULL, error);
    for (file_kind kind = 0; ok && kind < KIND_COUNT; kind++) {
        ok = survey(writer, path, kind, &stale);
    }
    for (file_kind kind = 0; kind < KIND_COUNT; kind++) {
        for (uint32_t i = 0; ok && i < file_count(writer, kind); i++) {
            ok = write_file(writer, kind, i);
        }
    }
    /* The scene file is last, so that it never names a file that is not there yet. */
    ok = ok && dc_file_write(path, json->data, json->size, error);
    for (size_t i = 0; ok && i < stale.count; i++) {
        unlink(stale.items[i]);
    }
    dc_paths_free(&stale);
    return ok;
}

static void free_set(dc_contents_set *set) {
    dc_table_free(&set->table);
    free(set->items);
}

void dc_free_stored(dc_writer *writer) {
    free_set(&writer->stored);
    free_set(&writer->shaders[DC_STAGE_VERTEX]);
    free_set(&writer->shaders[DC_STAGE_FRAGMENT]);
    free(writer->spans);
    free(writer->data.data);
    libdeflate_free_compressor(writer->compressor);
}
