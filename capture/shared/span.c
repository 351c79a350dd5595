#include "capture/shared/span.h"

#include "base/memory.h"
#include "scene/element.h"

/* Offsets past this are outside any buffer, and sums below it cannot overflow. */
#define FAR_OFFSET (UINT64_C(1) << 60)
#define LONG_STRIDE (UINT32_C(1) << 24)

dc_span dc_span_join(dc_span left, dc_span right) {
    if (dc_span_is_empty(left) || dc_span_is_empty(right)) {
        return dc_span_is_empty(left) ? right : left;
    }
    return (dc_span){DC_MIN(left.first, right.first), DC_MAX(left.end, right.end)};
}

dc_span dc_span_intersect(dc_span left, dc_span right) {
    return (dc_span){DC_MAX(left.first, right.first), DC_MIN(left.end, right.end)};
}

dc_span dc_span_of_indices(const dc_record_draw *draw) {
    const int64_t first = (int64_t)DC_MIN(draw->index_offset, FAR_OFFSET);
    return (dc_span){first, first + (int64_t)draw->count * draw->index_size};
}

dc_span dc_span_of_vertices(const dc_record_draw *draw, const uint8_t *indices,
                            uint32_t entry_count) {
    if (!draw->index_size) {
        return (dc_span){draw->base_vertex, (int64_t)draw->base_vertex + entry_count};
    }
    dc_span span = {INT64_MAX, INT64_MIN};
    for (uint32_t entry = 0; entry < entry_count; entry++) {
        int64_t vertex;
        if (dc_draw_vertex(draw, indices, entry, &vertex)) {
            span.first = DC_MIN(span.first, vertex);
            span.end = DC_MAX(span.end, vertex + 1);
        }
    }
    return dc_span_is_empty(span) ? (dc_span){0} : span;
}

dc_span dc_span_of_array(const dc_record_array *array, const dc_record_draw *draw,
                         dc_span vertices) {
    if (dc_span_is_empty(vertices) || !draw->instance_count) {
        return (dc_span){0};
    }
    dc_span elements = vertices;
    if (array->divisor) {
        elements.first = draw->base_instance;
        elements.end = elements.first + (draw->instance_count - 1) / array->divisor + 1;
    }
    const dc_attribute attribute = dc_record_attribute(array);
    const int64_t offset = (int64_t)DC_MIN(array->offset, FAR_OFFSET);
    const int64_t stride = DC_MIN(array->stride, LONG_STRIDE);
    return (dc_span){offset + elements.first * stride,
                     offset + (elements.end - 1) * stride + dc_element_size(&attribute)};
}
