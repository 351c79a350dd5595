/* A golden on disk: FOLDER/geometry.bin, and FOLDER/screenshot-N.png for people to look at.
 *
 * geometry.bin is "DCGOLDEN", a version and the size of what follows once inflated, then a zlib
 * stream. Numbers are 32-bit and little-endian. Version 1's stream holds:
 *
 *   the frame limit, the number of bodies and the number of frames
 *   each body:   the number of calls; the stored fields of each dc_geometry_call; then, for each
 *                of a summary's values and each of its top three bytes as a float (the highest
 *                first), that byte of every summary
 *   each frame:  its stream, number and body */
#ifndef DC_CAPTURE_GOLDEN_FILE_H
#define DC_CAPTURE_GOLDEN_FILE_H

#include "capture/golden/geometry.h"

/* The relative error of a stored value. */
#define DC_STORED_PRECISION 0x1p-15F

/* file->data is for free(). */
bool dc_geometry_encode(const dc_geometry *geometry, dc_bytes *file, dc_error *error);

/* `geometry` starts as zeros, and must be freed also after a failure. */
bool dc_geometry_decode(const uint8_t *bytes, size_t size, dc_geometry *geometry, dc_error *error);

bool dc_geometry_write(const char *folder, const dc_geometry *geometry, dc_error *error);

/* Without the screenshots. */
bool dc_geometry_read(const char *folder, dc_geometry *geometry, dc_error *error);

/* Of the frame with this index; for free(). */
char *dc_geometry_screenshot_path(const char *folder, size_t index, dc_error *error);

#endif
