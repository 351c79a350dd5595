#include "capture/golden/file.h"

#include "base/memory.h"
#include "base/output.h"
#include "base/png.h"

#include <endian.h>
#include <errno.h>
#include <libdeflate.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#define MAGIC "DCGOLDEN"
#define VERSION 1U
#define GEOMETRY_FILE "%s/geometry.bin"

enum {
    MAGIC_BYTES = sizeof MAGIC - 1,
    NUMBER_BYTES = sizeof(uint32_t),
    HEADER_BYTES = MAGIC_BYTES + 2 * NUMBER_BYTES,
    CALL_BYTES = DC_STORED_CALL_FIELDS * NUMBER_BYTES,
    FRAME_BYTES = 3 * NUMBER_BYTES,
    VALUE_BYTES = 3,
    SUMMARY_BYTES = DC_SUMMARY_VALUES * VALUE_BYTES,
    COMPRESSION_LEVEL = 6,
    DEFLATE_BEST_RATIO = 1032
};

static uint8_t *put(uint8_t *at, uint64_t number) {
    memcpy(at, &(uint32_t){htole32((uint32_t)number)}, NUMBER_BYTES);
    return at + NUMBER_BYTES;
}

static uint32_t rounded_bits(float value) {
    uint32_t bits;
    value = isfinite(value) ? value : NAN;
    memcpy(&bits, &value, sizeof bits);
    return bits + (1U << 7);
}

static uint8_t *put_body(uint8_t *at, const dc_geometry_body *body) {
    at = put(at, body->call_count);
    for (size_t i = 0; i < body->call_count; i++) {
        uint32_t fields[DC_STORED_CALL_FIELDS];
        memcpy(fields, &body->calls[i], sizeof fields);
        for (size_t field = 0; field < DC_STORED_CALL_FIELDS; field++) {
            at = put(at, fields[field]);
        }
    }
    for (uint32_t plane = 0; plane < SUMMARY_BYTES; plane++) {
        for (size_t i = 0; i < body->call_count; i++) {
            const dc_summary *summaries = body->summaries + body->calls[i].first_summary;
            for (uint64_t j = 0, size = dc_geometry_call_size(&body->calls[i]); j < size; j++) {
                *at++ = (uint8_t)(rounded_bits(summaries[j].values[plane / VALUE_BYTES]) >>
                                  (24 - 8 * (plane % VALUE_BYTES)));
            }
        }
    }
    return at;
}

static bool flatten(const dc_geometry *geometry, dc_bytes *flat, dc_error *error) {
    uint64_t size = (3 + geometry->body_count) * NUMBER_BYTES + geometry->frame_count * FRAME_BYTES;
    for (size_t i = 0; i < geometry->body_count; i++) {
        size += geometry->bodies[i].call_count * CALL_BYTES +
                geometry->bodies[i].summary_count * SUMMARY_BYTES;
    }
    if (!dc_bytes_create(flat, size, error)) {
        return false;
    }
    uint8_t *at = put(flat->data, geometry->frame_limit);
    at = put(put(at, geometry->body_count), geometry->frame_count);
    for (size_t i = 0; i < geometry->body_count; i++) {
        at = put_body(at, &geometry->bodies[i]);
    }
    for (size_t i = 0; i < geometry->frame_count; i++) {
        const dc_geometry_frame *frame = &geometry->frames[i];
        at = put(put(put(at, frame->stream), frame->number), frame->body);
    }
    flat->size = (size_t)(at - flat->data);
    return true;
}

bool dc_geometry_encode(const dc_geometry *geometry, dc_bytes *file, dc_error *error) {
    dc_bytes flat = {0};
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
    const bool ok =
        (compressor || dc_fail_memory(error)) && flatten(geometry, &flat, error) &&
        dc_bytes_create(file, HEADER_BYTES + libdeflate_zlib_compress_bound(compressor, flat.size),
                        error);
    if (ok) {
        memcpy(file->data, MAGIC, MAGIC_BYTES);
        uint8_t *stream = put(put(file->data + MAGIC_BYTES, VERSION), flat.size);
        file->size = HEADER_BYTES + libdeflate_zlib_compress(compressor, flat.data, flat.size,
                                                             stream, file->size - HEADER_BYTES);
    }
    libdeflate_free_compressor(compressor);
    free(flat.data);
    return ok;
}

typedef struct cursor {
    const uint8_t *at;
    size_t left;
} cursor;

/* Callers check that the bytes are there. */
static uint32_t take(cursor *input) {
    uint32_t number;
    memcpy(&number, input->at, NUMBER_BYTES);
    input->at += NUMBER_BYTES;
    input->left -= NUMBER_BYTES;
    return le32toh(number);
}

#define fail_damaged(error) dc_fail(error, "is damaged: write it again with --update")

static bool take_calls(cursor *input, dc_geometry_body *body, dc_error *error) {
    const size_t count = input->left >= NUMBER_BYTES ? take(input) : SIZE_MAX;
    if (count > input->left / CALL_BYTES) {
        return fail_damaged(error);
    }
    body->calls = dc_allocate(count, sizeof *body->calls, error);
    for (; body->calls && body->call_count < count; body->call_count++) {
        dc_geometry_call *call = &body->calls[body->call_count];
        uint32_t fields[DC_STORED_CALL_FIELDS];
        for (size_t field = 0; field < DC_STORED_CALL_FIELDS; field++) {
            fields[field] = take(input);
        }
        memcpy(call, fields, sizeof fields);
        call->first_summary = body->summary_count;
        body->summary_count += dc_geometry_call_size(call);
        if (call->standing >= DC_CALL_STANDING_COUNT ||
            body->summary_count > input->left / SUMMARY_BYTES) {
            return fail_damaged(error);
        }
    }
    return body->calls != NULL;
}

static bool take_body(cursor *input, dc_geometry_body *body, dc_error *error) {
    if (!take_calls(input, body, error) ||
        !(body->summaries = dc_allocate(body->summary_count, sizeof(dc_summary), error))) {
        return false;
    }
    const size_t count = body->summary_count;
    for (size_t value = 0; value < DC_SUMMARY_VALUES; value++) {
        const uint8_t *planes = input->at + value * VALUE_BYTES * count;
        for (size_t i = 0; i < count; i++) {
            const uint32_t bits = (uint32_t)planes[i] << 24 | (uint32_t)planes[count + i] << 16 |
                                  (uint32_t)planes[2 * count + i] << 8;
            memcpy(&body->summaries[i].values[value], &bits, sizeof bits);
        }
    }
    input->at += count * SUMMARY_BYTES;
    input->left -= count * SUMMARY_BYTES;
    return true;
}

static bool take_geometry(cursor *input, dc_geometry *geometry, dc_error *error) {
    if (input->left < (size_t)3 * NUMBER_BYTES) {
        return fail_damaged(error);
    }
    geometry->frame_limit = take(input);
    const size_t bodies = take(input), frames = take(input);
    if (bodies > frames || frames > input->left / FRAME_BYTES) {
        return fail_damaged(error);
    }
    geometry->bodies = dc_allocate(bodies, sizeof *geometry->bodies, error);
    geometry->frames = dc_allocate(frames, sizeof *geometry->frames, error);
    bool ok = geometry->bodies && geometry->frames;
    while (ok && geometry->body_count < bodies) {
        ok = take_body(input, &geometry->bodies[geometry->body_count++], error);
    }
    ok = ok && (input->left == frames * FRAME_BYTES || fail_damaged(error));
    while (ok && geometry->frame_count < frames) {
        dc_geometry_frame *frame = &geometry->frames[geometry->frame_count++];
        frame->stream = take(input);
        frame->number = take(input);
        frame->body = take(input);
        ok = frame->body < bodies || fail_damaged(error);
    }
    return ok;
}

bool dc_geometry_decode(const uint8_t *bytes, size_t size, dc_geometry *geometry, dc_error *error) {
    if (size < HEADER_BYTES || memcmp(bytes, MAGIC, MAGIC_BYTES) != 0) {
        return dc_fail(error, "is not a golden of `drawcheck run`");
    }
    cursor header = {bytes + MAGIC_BYTES, size - MAGIC_BYTES};
    const uint32_t version = take(&header), flat_size = take(&header);
    if (version != VERSION) {
        return dc_fail(error, "has version %u, and this drawcheck reads up to %u", version,
                       VERSION);
    }
    dc_bytes flat = {0};
    struct libdeflate_decompressor *decompressor = libdeflate_alloc_decompressor();
    const bool ok = (decompressor || dc_fail_memory(error)) &&
                    (flat_size / DEFLATE_BEST_RATIO <= size || fail_damaged(error)) &&
                    dc_bytes_create(&flat, flat_size, error) &&
                    (libdeflate_zlib_decompress(decompressor, header.at, header.left, flat.data,
                                                flat.size, NULL) == LIBDEFLATE_SUCCESS ||
                     fail_damaged(error)) &&
                    take_geometry(&(cursor){flat.data, flat.size}, geometry, error);
    libdeflate_free_decompressor(decompressor);
    free(flat.data);
    return ok;
}

char *dc_geometry_screenshot_path(const char *folder, size_t index, dc_error *error) {
    return dc_format(error, "%s/screenshot-%zu.png", folder, index);
}

static bool write_screenshots(const char *folder, const dc_geometry *geometry, bool replacing,
                              dc_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < DC_MAX_SCREENSHOTS; i++) {
        char *path = dc_geometry_screenshot_path(folder, i, error);
        ok = path != NULL;
        if (ok && i < geometry->frame_count && geometry->frames[i].screenshot.pixels) {
            ok = dc_png_write(path, &geometry->frames[i].screenshot, error);
        } else if (ok && replacing) {
            dc_output_remove(path, DC_OUTPUT_PNG);
        }
        free(path);
    }
    return ok;
}

bool dc_geometry_write(const char *folder, const dc_geometry *geometry, dc_error *error) {
    char *path = dc_format(error, GEOMETRY_FILE, folder);
    dc_bytes file = {0};
    const bool replacing = path && access(path, F_OK) == 0;
    const bool ok = path && dc_output_may_replace(path, DC_OUTPUT_GEOMETRY, NULL, error) &&
                    dc_geometry_encode(geometry, &file, error) && dc_folder_create(folder, error) &&
                    dc_file_write(path, file.data, file.size, error) &&
                    write_screenshots(folder, geometry, replacing, error);
    free(file.data);
    free(path);
    return ok;
}

bool dc_geometry_read(const char *folder, dc_geometry *geometry, dc_error *error) {
    char *path = dc_format(error, GEOMETRY_FILE, folder);
    dc_bytes file = {0};
    bool ok = path != NULL;
    if (ok && access(path, F_OK) != 0 && errno == ENOENT) {
        ok = dc_fail(error, "%s has no golden: make one by adding --update", folder);
    }
    ok = ok && dc_file_read(path, &file, error) &&
         (dc_geometry_decode(file.data, file.size, geometry, error) ||
          dc_fail_in(error, "%s", path));
    free(file.data);
    free(path);
    return ok;
}
