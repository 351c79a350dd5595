#include "capture/golden/geometry.h"

#include "base/memory.h"
#include "capture/analysis/analysis.h"

#include <math.h>
#include <stdlib.h>

static void free_body(dc_geometry_body *body) {
    free(body->calls);
    free(body->summaries);
}

static dc_geometry_frame *frame_for(dc_geometry *geometry, const dc_frame *frame, dc_error *error) {
    const uint64_t stream = (uint64_t)frame->process << 32 | frame->context;
    for (size_t i = geometry->frame_count; frame->earlier_calls && i-- > 0;) {
        if (geometry->frames[i].open && geometry->frames[i].stream == stream) {
            return &geometry->frames[i];
        }
    }
    if (!DC_RESERVE(geometry->frames, geometry->frame_capacity, geometry->frame_count + 1, error) ||
        !DC_RESERVE(geometry->bodies, geometry->body_capacity, geometry->body_count + 1, error)) {
        return NULL;
    }
    geometry->frames[geometry->frame_count] = (dc_geometry_frame){
        .stream = stream, .number = frame->number, .body = (uint32_t)geometry->body_count};
    geometry->bodies[geometry->body_count++] = (dc_geometry_body){0};
    return &geometry->frames[geometry->frame_count++];
}

/* Goldens depend on this staying as it is. */
static uint32_t input_bit(const char *name) {
    uint32_t hash = 0;
    for (; *name; name++) {
        hash = (hash + (uint8_t)*name) * 0x9e3779b1U;
    }
    return hash >> 27;
}

/* A call with only its inputs filled in. */
static dc_geometry_call note_inputs(dc_geometry *geometry, const dc_frame *frame, uint32_t index) {
    const dc_draw_view view = dc_view_draw(frame, index);
    dc_geometry_call call = {0};
    for (uint32_t column = 0; column < view.column_count; column++) {
        const uint32_t bit = input_bit(dc_view_name(&view, column));
        if (dc_view_is_fed(&view, column)) {
            *(dc_view_is_per_instance(&view, column) ? &call.per_instance_inputs
                                                     : &call.per_vertex_inputs) |= 1U << bit;
            memcpy(geometry->input_names[bit], dc_view_name(&view, column), DC_RECORD_NAME);
        }
    }
    return call;
}

static bool add_call(dc_geometry_body *body, const dc_frame *frame, dc_place place,
                     const dc_geometry_call *inputs, dc_error *error) {
    const dc_site site = dc_site_in(frame, place);
    const dc_frame_call *seen = &frame->calls[site.call - frame->earlier_calls];
    const dc_record_draw *record = &seen->record;
    const bool shaded = !record->count || seen->shaded_instances == record->instance_count;
    const dc_geometry_call call = {
        .draw = site.draw,
        .part = site.part,
        .mode = record->mode,
        .count = record->count,
        .instance_count = record->instance_count,
        .state = record->state & ~(uint32_t)DC_STATE_RESTART,
        .standing = shaded ? DC_CALL_SHADED : DC_CALL_UNSHADED,
        .per_vertex_inputs = inputs->per_vertex_inputs,
        .per_instance_inputs = inputs->per_instance_inputs,
        .caller = site.caller,
        .width = record->width,
        .height = record->height,
        .first_summary = body->summary_count,
    };
    const size_t size = dc_geometry_call_size(&call);
    if (!DC_RESERVE(body->calls, body->call_capacity, body->call_count + 1, error) ||
        !DC_RESERVE(body->summaries, body->summary_capacity, body->summary_count + size + 1,
                    error)) {
        return false;
    }
    body->calls[body->call_count++] = call;
    if (size) {
        memcpy(body->summaries + body->summary_count, frame->summaries + seen->first_summary,
               size * sizeof(dc_summary));
        body->summary_count += size;
    }
    return true;
}

static bool same_bytes(const void *left, const void *right, size_t size) {
    return size == 0 || !memcmp(left, right, size);
}

static bool same_body(const dc_geometry_body *left, const dc_geometry_body *right) {
    return left->call_count == right->call_count && left->summary_count == right->summary_count &&
           same_bytes(left->calls, right->calls, left->call_count * sizeof *left->calls) &&
           same_bytes(left->summaries, right->summaries, left->summary_count * sizeof(dc_summary));
}

static bool is_blank(const dc_frame *frame) {
    const dc_image *image = &frame->screenshot;
    for (size_t i = 0; i < 4 * dc_image_area(image); i++) {
        if (i % 4 < 3 && image->pixels[i] != image->pixels[i % 4]) {
            return false;
        }
    }
    for (size_t i = 0; image->pixels && i < 3; i++) {
        if (fabsf((float)image->pixels[i] - frame->background[i] * UINT8_MAX) > 1) {
            return false;
        }
    }
    return image->pixels != NULL;
}

static bool shows_anything(const dc_frame *frame) {
    for (size_t i = 0; i < frame->draw_count; i++) {
        const dc_frame_draw *draw = &frame->draws[i];
        for (size_t part = 0; part < draw->call_count; part++) {
            const dc_frame_call *call = &frame->calls[draw->first_call + part];
            const dc_record_draw *record = &call->record;
            const bool unknown = call->unshaded || draw->shader->record.later_stages;
            if (record->count && record->instance_count && record->width && record->height &&
                !(record->state & DC_STATE_DISCARD) && (call->may_show || unknown)) {
                return !is_blank(frame);
            }
        }
    }
    return false;
}

bool dc_geometry_add(dc_geometry *geometry, const dc_frame *frame, dc_error *error) {
    if (frame->number < geometry->first_frame) {
        return true;
    }
    dc_geometry_frame *stored = frame_for(geometry, frame, error);
    if (!stored) {
        return false;
    }
    dc_geometry_body *body = &geometry->bodies[stored->body];
    for (uint32_t draw = 0; draw < frame->draw_count; draw++) {
        const dc_geometry_call inputs = note_inputs(geometry, frame, draw);
        for (uint32_t part = 0; part < frame->draws[draw].call_count; part++) {
            if (!add_call(body, frame, (dc_place){draw, part, DC_ALL}, &inputs, error)) {
                return false;
            }
        }
    }
    stored->open = !frame->last_piece;
    geometry->shows_anything = geometry->shows_anything || shows_anything(frame);
    const bool is_last = stored->body > 0 && stored->body + 1 == geometry->body_count;
    if (is_last && !frame->earlier_calls && !stored->open && !stored[-1].open &&
        same_body(body, &geometry->bodies[stored[-1].body])) {
        free_body(body);
        geometry->body_count--;
        stored->body = stored[-1].body;
        return true;
    }
    geometry->summary_count += frame->summary_count;
    return geometry->summary_count <= DC_MAX_SUMMARIES ||
           dc_fail(error,
                   "a golden holds at most %u instances, and this run is past that at frame "
                   "%u: pass a smaller --frames",
                   DC_MAX_SUMMARIES, frame->number);
}

int dc_geometry_frame_order(const void *left, const void *right) {
    const dc_geometry_frame *a = left, *b = right;
    return a->stream != b->stream ? (a->stream > b->stream) - (a->stream < b->stream)
                                  : (a->number > b->number) - (a->number < b->number);
}

void dc_geometry_sort(dc_geometry *geometry) {
    if (!geometry->frame_count) {
        return;
    }
    qsort(geometry->frames, geometry->frame_count, sizeof *geometry->frames,
          dc_geometry_frame_order);
    uint64_t previous = geometry->frames[0].stream, stream = 0;
    for (size_t i = 0; i < geometry->frame_count; i++) {
        stream += geometry->frames[i].stream != previous;
        previous = geometry->frames[i].stream;
        geometry->frames[i].stream = stream;
    }
}

uint64_t dc_geometry_count_calls(const dc_geometry *geometry, dc_call_standing standing) {
    uint64_t count = 0;
    for (size_t i = 0; i < geometry->frame_count; i++) {
        const dc_geometry_body *body = &geometry->bodies[geometry->frames[i].body];
        for (size_t call = 0; call < body->call_count; call++) {
            count += body->calls[call].standing == standing;
        }
    }
    return count;
}

void dc_geometry_free(dc_geometry *geometry) {
    for (size_t i = 0; i < geometry->body_count; i++) {
        free_body(&geometry->bodies[i]);
    }
    free(geometry->frames);
    free(geometry->bodies);
    *geometry = (dc_geometry){0};
}
