/* Positions from the driver, as a file of container.h's in version 1. Release 0.1.0 wrote it as a
 * whole golden, geometry.bin. Now a golden has one only for calls that are not redrawn. It holds:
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

bool dc_geometry_read(const char *path, dc_geometry *geometry, dc_error *error);

#endif
