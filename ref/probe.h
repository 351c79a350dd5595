/* Everything behind one pixel. */
#ifndef DC_REF_PROBE_H
#define DC_REF_PROBE_H

#include "ref/bounds/fragments.h"
#include "scene/place.h"

/* What became of a fragment in the reference's image. */
typedef enum dc_fate {
    DC_FATE_WINS,
    DC_FATE_BLENDED, /* into the colour, under the last one */
    DC_FATE_HIDDEN,  /* by a nearer one */
    DC_FATE_TIED,    /* in depth, within the bounds */
    DC_FATE_OVERDRAWN,
    DC_FATE_CULLED,
    DC_FATE_DISCARDED,
    DC_FATE_MISSES /* the pixel's centre, by less than a driver may move an edge */
} dc_fate;

typedef struct dc_probed_fragment {
    dc_fragment bounds;
    dc_place place;
    dc_fate fate;
} dc_probed_fragment;

typedef struct dc_probe {
    uint8_t color[4];              /* in the reference's image */
    dc_probed_fragment *fragments; /* the winner first, and then from near to far; for free() */
    size_t count;
    bool background_may_show;
} dc_probe;

/* The pixel lies inside the picture. In a scene with programs only the winner is listed, with no
 * depth or colour of its own, and its corners have no `clip`. */
bool dc_probe_pixel(dc_renderer *renderer, const dc_scene *scene, dc_pixel pixel, dc_probe *probe,
                    dc_error *error);

typedef struct dc_fetch {
    int64_t element;
    int64_t byte_offset; /* in the attribute's buffer */
    bool in_range;
    float value[4];
} dc_fetch;

typedef struct dc_probed_corner {
    uint32_t index;        /* as stored; with no indices, counted from the part's first */
    uint64_t index_offset; /* in bytes */
    int64_t vertex;        /* gl_VertexID */
    dc_fetch fetches[DC_SLOT_COUNT];
    double clip[4];
} dc_probed_corner;

/* Fills one corner for a point, two for a line and three for a triangle. */
bool dc_probe_corners(const dc_scene *scene, const dc_probed_fragment *fragments, size_t count,
                      dc_probed_corner (*corners)[3], dc_error *error);

#endif
