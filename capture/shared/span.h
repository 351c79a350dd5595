/* Which vertices and bytes a recorded draw fetches. */
#ifndef DC_CAPTURE_SHARED_SPAN_H
#define DC_CAPTURE_SHARED_SPAN_H

#include "capture/shared/record.h"

#include <string.h>

/* From `first` up to, and not including, `end`. */
typedef struct dc_span {
    int64_t first, end;
} dc_span;

#define DC_WHOLE_SPAN ((dc_span){0, INT64_MAX})

static inline bool dc_span_is_empty(dc_span span) {
    return span.first >= span.end;
}

/* The least span that holds both. */
dc_span dc_span_join(dc_span left, dc_span right);
dc_span dc_span_intersect(dc_span left, dc_span right);

/* The draw's indices, as bytes of its element buffer. */
dc_span dc_span_of_indices(const dc_record_draw *draw);

/* False for a restart. `indices` points at the draw's first. */
static inline bool dc_draw_vertex(const dc_record_draw *draw, const uint8_t *indices,
                                  uint32_t entry, int64_t *vertex) {
    uint32_t index = entry;
    if (draw->index_size) {
        const uint8_t *bytes = indices + (size_t)entry * draw->index_size;
        uint16_t narrow;
        if (draw->index_size == sizeof index) {
            memcpy(&index, bytes, sizeof index);
        } else if (draw->index_size == sizeof narrow) {
            memcpy(&narrow, bytes, sizeof narrow);
            index = narrow;
        } else {
            index = *bytes;
        }
    }
    *vertex = (int64_t)index + draw->base_vertex;
    return !(draw->state & DC_STATE_RESTART) || index != draw->restart_index;
}

/* The vertices of the draw's first `entry_count` entries. */
dc_span dc_span_of_vertices(const dc_record_draw *draw, const uint8_t *indices,
                            uint32_t entry_count);

/* The bytes of an enabled array that the draw reads for these vertices. */
dc_span dc_span_of_array(const dc_record_array *array, const dc_record_draw *draw,
                         dc_span vertices);

#endif
