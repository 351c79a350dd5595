/* Quads, polygons and primitives with adjacency, as the lines or triangles that GL draws of them.
 */
#ifndef DC_CAPTURE_SAVE_PRIMITIVES_H
#define DC_CAPTURE_SAVE_PRIMITIVES_H

#include "capture/reader/contents.h"

typedef struct dc_plain_primitives {
    dc_mode mode;
    uint32_t *indices; /* for free(); without the draw's base vertex, and with no restarts */
    size_t count;
} dc_plain_primitives;

/* For a draw whose mode is no dc_mode. Each primitive keeps its winding and provoking vertex. */
bool dc_primitives_convert(const dc_record_draw *draw, const dc_contents *elements,
                           bool first_vertex_provokes, dc_plain_primitives *plain, dc_error *error);

#endif
