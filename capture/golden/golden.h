/* A program's golden: the reference's picture of each chosen frame, and its manifest.
 *
 * FOLDER/inputs.bin is a file of container.h's in version 2. It holds a dc_golden_header, each
 * dc_golden_frame, each blob's size, and then each blob. */
#ifndef DC_CAPTURE_GOLDEN_GOLDEN_H
#define DC_CAPTURE_GOLDEN_GOLDEN_H

#include "compare/manifest/manifest.h"

typedef struct dc_golden_frame {
    uint64_t scene, picture, screenshot; /* digests; the last is 0 unless it is kept */
    uint32_t number;
    uint32_t view; /* 0, unless several contexts draw a frame of this number */
    uint32_t pass_count, omitted_calls;
    dc_blob actions, calls;
    dc_blob instances; /* a plane for each byte of a dc_manifest_instance */
    dc_blob omissions; /* each reason on a line */
} dc_golden_frame;

typedef struct dc_golden_header {
    uint32_t first_frame, frame_limit; /* the second is 0 if the program ended by itself */
    uint32_t frame_count, blob_count, fixed_clock;
    dc_blob ignored_regions, ignored_draws; /* dc_region's, and a word on each line */
    dc_blob renderer, geometry;             /* only if some call is not redrawn */
} dc_golden_header;

/* Starts as zeros. */
typedef struct dc_program_golden {
    dc_golden_header header;
    dc_golden_frame *frames;
    size_t frame_capacity;
    dc_blobs blobs;
    char *answers;      /* of its driver to the program, one on each line; may be NULL */
    const char *folder; /* that has its pictures; or NULL, while they are in `pngs` */
    dc_blobs pngs;
    dc_blob (*frame_pngs)[2];
    size_t png_capacity;
} dc_program_golden;

typedef enum dc_golden_image {
    DC_GOLDEN_PICTURE,
    DC_GOLDEN_SCREENSHOT
} dc_golden_image;

uint64_t dc_image_digest(const dc_image *image);

/* `frame` has all but what the manifest and the images give. `screenshot` may be NULL. */
bool dc_program_golden_add(dc_program_golden *golden, dc_golden_frame frame,
                           const dc_manifest *manifest, const dc_image *picture,
                           const dc_image *screenshot, dc_error *error);

/* Without `instances`, the manifest has its calls alone, which it borrows: it is not to be freed.
 */
bool dc_program_golden_manifest(const dc_program_golden *golden, const dc_golden_frame *frame,
                                bool instances, dc_manifest *manifest, dc_error *error);

/* file->data is for free(). */
bool dc_program_golden_encode(const dc_program_golden *golden, dc_bytes *file, dc_error *error);

/* `golden` must be freed also after a failure. */
bool dc_program_golden_decode(const uint8_t *bytes, size_t size, dc_program_golden *golden,
                              dc_error *error);
void dc_program_golden_free(dc_program_golden *golden);

/* folder.c */

typedef enum dc_golden_kind {
    DC_GOLDEN_NONE,
    DC_GOLDEN_POSITIONS, /* release 0.1.0's: geometry.bin */
    DC_GOLDEN_PICTURES
} dc_golden_kind;

dc_golden_kind dc_golden_kind_in(const char *folder);
bool dc_program_golden_read(const char *folder, dc_program_golden *golden, dc_error *error);

/* Fails unless it is the image that the golden was written with. */
bool dc_program_golden_read_image(const dc_program_golden *golden, const dc_golden_frame *frame,
                                  dc_golden_image which, dc_image *image, dc_error *error);

/* Removes what an earlier golden leaves over. */
bool dc_program_golden_write(const char *folder, const dc_program_golden *golden, dc_error *error);

#endif
