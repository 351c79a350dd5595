/* The pixels of a PNG in the layout that screenshots have: 8-bit RGB or RGBA, not interlaced.
 * Comparing waits on this, and libdeflate unpacks it in a third of the time that libspng takes. */
#ifndef DC_BASE_PNG_ROWS_H
#define DC_BASE_PNG_ROWS_H

#include "base/file.h"
#include "base/image.h"

/* `packed` is the joined IDAT chunks. Leaves `image` without pixels if they do not hold exactly
 * its rows, or memory is short. */
void dc_png_unpack_rows(const dc_bytes *packed, uint32_t width, uint32_t height, uint32_t channels,
                        dc_image *image);

#endif
