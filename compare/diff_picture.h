/* Shows a person where an image is wrong. A mask has a byte a pixel, 1 where it is wrong, else 0.
 */
#ifndef DC_COMPARE_DIFF_PICTURE_H
#define DC_COMPARE_DIFF_PICTURE_H

#include "compare/diff.h"

#define DC_MOST_SPOTS 64

/* Frames around the groups of wrong pixels, lest a small one be overlooked. Finds none where there
 * are more than DC_MOST_SPOTS, which no one can overlook. */
size_t dc_find_spots(const uint8_t *mask, uint32_t width, uint32_t height,
                     dc_region spots[DC_MOST_SPOTS]);

/* Writes `image` in pale grey, with wrong pixels red, spots framed and ignored regions blue.
 * `mask` and `options` may be NULL. */
bool dc_diff_picture_write(const char *path, const dc_image *image, const uint8_t *mask,
                           const dc_diff_options *options, dc_error *error);

#endif
