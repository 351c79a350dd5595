/* A golden's binary files: "DCGOLDEN", a version and the size of what follows once inflated, then a
 * zlib stream. Numbers are 32-bit and little-endian. */
#ifndef DC_CAPTURE_GOLDEN_CONTAINER_H
#define DC_CAPTURE_GOLDEN_CONTAINER_H

#include "base/file.h"

#define dc_fail_damaged(error) dc_fail(error, "is damaged: write it again with --update")

/* The data of `file`, and of `flat`, is for free() even after a failure. */
bool dc_golden_pack(const dc_bytes *flat, uint32_t version, dc_bytes *file, dc_error *error);
bool dc_golden_unpack(const uint8_t *bytes, size_t size, uint32_t version, dc_bytes *flat,
                      dc_error *error);

#endif
