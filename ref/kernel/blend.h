/* A fragment's colour on its way into a surface (GL 4.6, 17.3.6 to 17.4.2): blending, sRGB,
 * rounding to the format, and the write mask. */
#ifndef DC_REF_KERNEL_BLEND_H
#define DC_REF_KERNEL_BLEND_H

#include "ref/kernel/simd.h"
#include "scene/shading.h"

/* Of a vector of texels in this layout: one of packed bytes, one of floats, or one for each
 * channel. */
INLINE uint32_t texel_vectors(dc_texel_layout layout) {
    return layout == DC_TEXELS_RGBA32 ? 4 : 1;
}

/* One vector of fragments, and the texels under them. */
typedef struct color_write {
    const void *color[4];  /* a vector each: floats, or integers for an integer format */
    const void *second[4]; /* only for the SRC1 factors */
    vint *texels;          /* texel_vectors of them */
    vmask lanes;
} color_write;

/* Makes the writes in order: several may be to the same texels. */
#define write_colors KERNEL(write_colors)
void write_colors(const dc_texel_format *format, const dc_raster_state *state, uint32_t draw_buffer,
                  const color_write *writes, uint32_t count);

#endif
