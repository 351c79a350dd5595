#include "capture/history/event.h"

#include <stdlib.h>

dc_event *dc_event_create(dc_event_kind kind, dc_error *error) {
    dc_event *event = dc_allocate(1, sizeof *event, error);
    if (event) {
        event->kind = kind;
        event->holders = 1;
        event->bytes = sizeof *event;
    }
    return event;
}

static void free_stage(dc_call_stage *stage) {
    for (uint32_t i = 0;
         stage->bindings && i < stage->link->sampler_count + stage->link->block_count; i++) {
        dc_contents_release(stage->bindings[i].contents);
    }
    free(stage->bindings);
    free(stage->words);
}

static void free_call(dc_recorded_call *call) {
    for (size_t i = 0; call->parts && i < call->part_count; i++) {
        dc_contents_release(call->parts[i].elements);
    }
    for (size_t i = 0; i < call->input_count; i++) {
        dc_contents_release(call->inputs[i].contents);
    }
    if (!dc_stages_share_link(call)) {
        free_stage(&call->stages[DC_STAGE_FRAGMENT]);
    }
    free_stage(&call->stages[DC_STAGE_VERTEX]);
    free(call->omitted);
    free(call->parts);
    free(call->inputs);
    free(call->fixed);
    free(call);
}

void dc_event_release(dc_event *event) {
    if (!event || --event->holders) {
        return;
    }
    if (event->kind == DC_EVENT_CALL && event->call) {
        free_call(event->call);
    }
    free(event->stored.data);
    free(event->uses);
    free(event);
}

bool dc_event_use(dc_event *event, dc_use use, dc_error *error) {
    if (!DC_RESERVE(event->uses, event->use_capacity, event->use_count + 1, error)) {
        return false;
    }
    event->uses[event->use_count++] = use;
    return true;
}

bool dc_event_use_image(dc_event *event, dc_event_image image, uint32_t aspects, uint32_t how,
                        dc_error *error) {
    return !image.surface || !aspects ||
           dc_event_use(event,
                        (dc_use){image.surface, 1U << image.level, image.layer, image.layers,
                                 (uint8_t)aspects, (uint8_t)how},
                        error);
}

void dc_texels_apply(const dc_event *upload, const dc_texel_format *format, const uint32_t size[3],
                     uint8_t *level) {
    const dc_event_texels *box = &upload->texels;
    const size_t level_row = dc_stored_size(format, size[0], 1);
    const size_t level_layer = dc_stored_size(format, size[0], size[1]);
    const size_t row_bytes = dc_stored_size(format, box->width, 1);
    const size_t rows = dc_stored_size(format, box->width, box->height) / row_bytes;
    uint8_t *corner = level + box->image.layer * level_layer +
                      box->y / format->block_side * level_row +
                      (size_t)(box->x / format->block_side) * format->block_bytes;
    for (size_t row = 0; row < rows * box->image.layers; row++) {
        uint8_t *place = corner + row / rows * level_layer + row % rows * level_row;
        if (upload->stored.data) {
            memcpy(place, upload->stored.data + row * row_bytes, row_bytes);
        } else {
            memset(place, 0, row_bytes);
        }
    }
}
