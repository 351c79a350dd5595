/* What the geometry stage hands to the tiles: triangles in window coordinates. A tile works out the
 * built-in material's varyings itself, for the triangles that turn out to be visible. A program's
 * are stored once for each vertex. */
#ifndef DC_REF_TRIANGLE_H
#define DC_REF_TRIANGLE_H

#include <stdbool.h>
#include <stdint.h>

#define DC_SUBPIXEL_BITS 8
#define DC_SUBPIXELS (1 << DC_SUBPIXEL_BITS)

#define DC_TILE_BITS 6
#define DC_TILE_SIDE (1 << DC_TILE_BITS)

/* Triangles are clipped this many pixels from the viewport's centre. An edge then spans under 2^23
 * subpixels, and its function changes by under 2^30 across a tile. */
#define DC_GUARD_BAND 16000

#define DC_MAX_SAMPLES 4U
#define DC_SAMPLE_REACH (3 * DC_SUBPIXELS / 8)

/* The standard positions, in subpixels from the pixel's centre. */
static inline int32_t dc_sample_offset(uint32_t sample, uint32_t axis, bool mirrored) {
    static const int32_t eighths[DC_MAX_SAMPLES][2] = {{-1, -3}, {3, -1}, {-3, 1}, {1, 3}};
    return eighths[sample][axis] * (axis && mirrored ? -DC_SUBPIXELS / 8 : DC_SUBPIXELS / 8);
}

typedef struct dc_window_vertex {
    int32_t x, y; /* in subpixels from the centre of the first pixel: see ref/viewport.h */
    float z;
    float inverse_w;
} dc_window_vertex;

/* Where a corner of a clipped triangle lies in its primitive: the share of corners 1 and 2. For a
 * program's point, gl_PointCoord. */
typedef struct dc_weights {
    float second, third;
} dc_weights;

enum {
    DC_TRIANGLE_CLIPPED = 1, /* the next record has its weights */
    DC_TRIANGLE_PLAIN = 2,   /* of DC_TILE_SORTED, with no other test: the nearest simply wins */
    /* The rest are for passes. A line or a point has both of the first two, or neither. */
    DC_TRIANGLE_FRONT_IF_POSITIVE = 4, /* its area */
    DC_TRIANGLE_FRONT_IF_NEGATIVE = 8,
    DC_TRIANGLE_FRONT = DC_TRIANGLE_FRONT_IF_POSITIVE | DC_TRIANGLE_FRONT_IF_NEGATIVE,
    DC_TRIANGLE_FIRST_PROVOKES = 16, /* corner; with neither, the third gives flat varyings */
    DC_TRIANGLE_SECOND_PROVOKES = 32
};

/* One cache line. */
typedef union dc_triangle {
    struct {
        dc_window_vertex corners[3];
        uint32_t call, instance, primitive, flags;
    };
    struct {
        dc_weights weights[3];
        float primitive_w[3]; /* of the primitive's own corners; only with a program */
    };
} dc_triangle;

/* Where a triangle of a program has its data: byte offsets into the round's words. */
typedef struct dc_links {
    uint32_t varyings[3]; /* of its primitive's corners */
    uint32_t constants;   /* of its fragment routines */
} dc_links;

#endif
