/* What the geometry stage hands to the tiles: triangles in window coordinates, and no varyings.
 * A tile fetches those itself, for the triangles that turn out to be visible. */
#ifndef DC_REF_TRIANGLE_H
#define DC_REF_TRIANGLE_H

#include <stdint.h>

#define DC_SUBPIXEL_BITS 8
#define DC_SUBPIXELS (1 << DC_SUBPIXEL_BITS)

#define DC_TILE_BITS 6
#define DC_TILE_SIDE (1 << DC_TILE_BITS)

/* Triangles are clipped this many pixels from the image's centre. An edge then spans under 2^23
 * subpixels, and its function changes by under 2^30 across a tile. */
#define DC_GUARD_BAND 16000

typedef struct dc_window_vertex {
    int32_t x, y; /* in subpixels from the centre of the top left pixel; y points down */
    float z;      /* -1 to 1 */
    float inverse_w;
} dc_window_vertex;

/* Where a corner of a clipped triangle lies in its primitive: the share of corners 1 and 2. */
typedef struct dc_weights {
    float second, third;
} dc_weights;

enum {
    DC_TRIANGLE_CLIPPED = 1, /* the next record has its weights */
    DC_TRIANGLE_PLAIN = 2    /* of DC_PASS_SORTED, with no alpha test: the nearest simply wins */
};

/* One cache line. */
typedef union dc_triangle {
    struct {
        dc_window_vertex corners[3];
        uint32_t call, instance, primitive, flags;
    };
    dc_weights weights[3];
} dc_triangle;

#endif
