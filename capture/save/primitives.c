#include "capture/save/primitives.h"

#include "base/memory.h"
#include "gl/functions.h"

#include <stdlib.h>

#define MOST_ENTRIES (UINT32_C(1) << 27)

/* A primitive takes `span` entries, and the next starts `step` later. Its corners count from its
 * first entry, but for 'f', which is the first since the last restart. They are listed for when the
 * last vertex provokes, and then for when the first does. */
typedef struct pattern {
    GLenum mode;
    uint32_t span, step;
    const char *corners[2], *odd_corners[2];
} pattern;

static const pattern patterns[] = {
    {GL_QUADS, 4, 4, {"013123", "012023"}, {0}},
    {GL_QUAD_STRIP, 4, 2, {"013203", "013032"}, {0}},
    {GL_POLYGON, 3, 1, {"12f", "f12"}, {0}},
    {GL_LINES_ADJACENCY, 4, 4, {"12", "12"}, {0}},
    {GL_LINE_STRIP_ADJACENCY, 4, 1, {"12", "12"}, {0}},
    {GL_TRIANGLES_ADJACENCY, 6, 6, {"024", "024"}, {0}},
    {GL_TRIANGLE_STRIP_ADJACENCY, 6, 2, {"024", "024"}, {"204", "042"}},
};

bool dc_primitives_convert(const dc_record_draw *draw, const dc_contents *elements,
                           bool first_vertex_provokes, dc_plain_primitives *plain,
                           dc_error *error) {
    assert(draw->mode >= GL_QUADS && draw->mode < GL_PATCHES);
    const pattern *rule = &patterns[draw->mode - GL_QUADS];
    assert(rule->mode == draw->mode);
    uint32_t entries;
    const uint8_t *stored = dc_contents_indices(elements, draw, &entries);
    if (entries > MOST_ENTRIES) {
        return dc_fail(error, "a call has more than %u vertices of quads or polygons",
                       MOST_ENTRIES);
    }
    const size_t size = strlen(rule->corners[0]);
    *plain = (dc_plain_primitives){
        .mode = size == 2 ? DC_LINES : DC_TRIANGLES,
        .indices = dc_allocate((entries / rule->step + 1) * size, sizeof(uint32_t), error)};
    for (uint32_t entry = 0, start = 0; plain->indices && entry < entries; entry++) {
        int64_t vertex;
        start = dc_draw_vertex(draw, stored, entry, &vertex) ? start : entry + 1;
        const uint32_t taken = entry + 1 - start;
        if (taken < rule->span || (taken - rule->span) % rule->step) {
            continue;
        }
        const bool odd = rule->odd_corners[0] && (taken - rule->span) / rule->step % 2;
        for (const char *corner = (odd ? rule->odd_corners : rule->corners)[first_vertex_provokes];
             *corner; corner++) {
            dc_draw_vertex(draw, stored,
                           *corner == 'f' ? start
                                          : entry + 1 - rule->span + (uint32_t)(*corner - '0'),
                           &vertex);
            plain->indices[plain->count++] = (uint32_t)(vertex - draw->base_vertex);
        }
    }
    return plain->indices != NULL;
}
