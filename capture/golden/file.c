#include "capture/golden/file.h"

#include "base/memory.h"
#include "capture/golden/container.h"

#include <endian.h>
#include <math.h>
#include <stdlib.h>

#define VERSION 1U

enum {
    NUMBER_BYTES = sizeof(uint32_t),
    CALL_BYTES = DC_STORED_CALL_FIELDS * NUMBER_BYTES,
    FRAME_BYTES = 3 * NUMBER_BYTES,
    VALUE_BYTES = 3,
    SUMMARY_BYTES = DC_SUMMARY_VALUES * VALUE_BYTES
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
    const bool ok = flatten(geometry, &flat, error) && dc_golden_pack(&flat, VERSION, file, error);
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

static bool take_calls(cursor *input, dc_geometry_body *body, dc_error *error) {
    const size_t count = input->left >= NUMBER_BYTES ? take(input) : SIZE_MAX;
    if (count > input->left / CALL_BYTES) {
        return dc_fail_damaged(error);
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
            return dc_fail_damaged(error);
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
        return dc_fail_damaged(error);
    }
    geometry->frame_limit = take(input);
    const size_t bodies = take(input), frames = take(input);
    if (bodies > frames || frames > input->left / FRAME_BYTES) {
        return dc_fail_damaged(error);
    }
    geometry->bodies = dc_allocate(bodies, sizeof *geometry->bodies, error);
    geometry->frames = dc_allocate(frames, sizeof *geometry->frames, error);
    bool ok = geometry->bodies && geometry->frames;
    while (ok && geometry->body_count < bodies) {
        ok = take_body(input, &geometry->bodies[geometry->body_count++], error);
    }
    ok = ok && (input->left == frames * FRAME_BYTES || dc_fail_damaged(error));
    while (ok && geometry->frame_count < frames) {
        dc_geometry_frame *frame = &geometry->frames[geometry->frame_count++];
        frame->stream = take(input);
        frame->number = take(input);
        frame->body = take(input);
        ok = frame->body < bodies || dc_fail_damaged(error);
    }
    return ok;
}

bool dc_geometry_decode(const uint8_t *bytes, size_t size, dc_geometry *geometry, dc_error *error) {
    dc_bytes flat = {0};
    const bool ok = dc_golden_unpack(bytes, size, VERSION, &flat, error) &&
                    take_geometry(&(cursor){flat.data, flat.size}, geometry, error);
    free(flat.data);
    return ok;
}

bool dc_geometry_read(const char *path, dc_geometry *geometry, dc_error *error) {
    dc_bytes file = {0};
    const bool ok = dc_file_read(path, &file, error) &&
                    (dc_geometry_decode(file.data, file.size, geometry, error) ||
                     dc_fail_in(error, "%s", path));
    free(file.data);
    return ok;
}
