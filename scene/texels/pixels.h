/* Pixels in memory, as a format and a type of glTexImage describe them (GL 4.6, 8.4.4). */
#ifndef DC_SCENE_TEXELS_PIXELS_H
#define DC_SCENE_TEXELS_PIXELS_H

#include "scene/format.h"

#define GL_HALF_FLOAT_OES 0x8D61 /* ES's own, which the desktop headers lack */

/* Turns `count` stored texels of a format that is not compressed into its layout. `stencil` is
 * written only if the format has it. */
void dc_texels_decode(const dc_texel_format *format, const uint8_t *stored, size_t count,
                      void *texels, uint8_t *stencil);

#endif
