/* The scene's memory. Each buffer goes into it once, however often it was sent. */
#include "capture/save/assembly.h"

#include <stdlib.h>

bool dc_assembly_count(dc_scene_assembly *work, uint64_t bytes, dc_error *error) {
    work->stored_bytes += bytes;
    return work->stored_bytes <= DC_MAX_HISTORY_BYTES ||
           dc_fail(error, "its textures and buffers are past the limit of 4 GiB");
}

void *dc_assembly_keep(dc_scene_assembly *work, const void *bytes, size_t size, dc_error *error) {
    void *copy = dc_scene_keep(work->scene, dc_allocate(size + 1, 1, error), free, error);
    return copy && bytes ? memcpy(copy, bytes, size) : copy;
}

bool dc_assemble_bytes(dc_scene_assembly *work, const void *bytes, size_t size, uint64_t least,
                       uint32_t *index, dc_error *error) {
    const uint64_t key[3] = {size ? dc_hash(0, bytes, size) : 0, size, DC_MAX(size, least)};
    const uint32_t known = work->digests.count;
    uint32_t number;
    if (!DC_RESERVE(work->digest_buffers, work->digest_capacity, known + 1, error) ||
        !dc_table_add(&work->digests, key, sizeof key, &number, error)) {
        return false;
    }
    if (number < known) {
        *index = work->digest_buffers[number];
        if (!size || !memcmp(work->scene->buffers[*index].data, bytes, size)) {
            return true;
        }
    }
    uint8_t *copy = dc_assembly_count(work, key[2], error)
                        ? dc_scene_add_buffer(work->scene, NULL, key[2], index, error)
                        : NULL;
    if (copy && size) {
        memcpy(copy, bytes, size);
    }
    work->digest_buffers[number] = copy ? *index : 0;
    return copy != NULL;
}

bool dc_assemble_buffer(dc_scene_assembly *work, const dc_contents *contents, uint64_t least,
                        uint32_t *index, dc_error *error) {
    const dc_bytes bytes = contents ? contents->bytes : (dc_bytes){0};
    const uint64_t key[2] = {(uintptr_t)contents, DC_MAX(bytes.size, least)};
    const uint32_t known = work->sources.count;
    uint32_t number;
    if (!DC_RESERVE(work->source_buffers, work->source_capacity, known + 1, error) ||
        !dc_table_add(&work->sources, key, sizeof key, &number, error) ||
        (number == known && !dc_assemble_bytes(work, bytes.data, bytes.size, least,
                                               &work->source_buffers[number], error))) {
        return false;
    }
    *index = work->source_buffers[number];
    return true;
}
