/* write_colors, for rows of 16 fragments whatever the width of a vector. */
#ifndef DC_TESTS_BLEND_ROWS_H
#define DC_TESTS_BLEND_ROWS_H

#include "scene/shading.h"
#include "tests/support/random_surface.h"

typedef struct blend_rows {
    _Alignas(64) float color[4][16], second[4][16];
    uint32_t texels[4][16]; /* a row for each of texel_vectors */
    int32_t covered[16];
} blend_rows;

typedef void blend_kernel(const dc_texel_format *format, const dc_raster_state *state,
                          blend_rows *rows);
DECLARE_KERNELS(blend_kernel, write_rows);

#endif
