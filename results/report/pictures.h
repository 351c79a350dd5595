/* The pictures of one failure, packed for the HTML report. */
#ifndef DC_RESULTS_REPORT_PICTURES_H
#define DC_RESULTS_REPORT_PICTURES_H

#include "ref/render.h"

#include <jansson.h>

/* Any field may be NULL. */
typedef struct dc_pictures {
    const dc_image *expected, *actual;
    const dc_bytes *expected_png, *actual_png; /* their files, which saves encoding them again */
    const uint8_t *wrong;                      /* a byte a pixel of `actual`, 1 where wrong */
    /* With both of these the page names the instance under the pointer and outlines those at
     * fault, and `expected` defaults to the reference's image. */
    const dc_scene *scene;
    dc_renderer *renderer;
} dc_pictures;

/* For dc_result's `pictures`. A very large image is cropped around its first wrong pixel.
 * Its "pngs" has each file's bytes as a string, which is not text and cannot be dumped. */
json_t *dc_pictures_pack(const dc_pictures *pictures, dc_error *error);

#endif
