/* The layout of a case's picture: a panel for each pass, in it a tile for each instance, and in
 * that a band for each run of each part. y counts from the bottom, as in GL. */
#ifndef DC_CONFORM_CASES_PICTURE_H
#define DC_CONFORM_CASES_PICTURE_H

#include "conform/cases/passes.h"

/* What ES 3 promises of a framebuffer. */
#define DC_LARGEST_PICTURE 2048U

typedef struct dc_picture {
    uint32_t width, height;
    uint32_t panel_height;
    uint32_t tile[2], band_height;
    /* More than there are instances, so that an extra one shows; and no factor of the base
     * instance, so that losing that shows. */
    uint32_t tiles;
} dc_picture;

/* False if it would be larger than DC_LARGEST_PICTURE. */
bool dc_picture_of(const dc_passes *passes, dc_picture *picture);

/* The corner of the tile to which an element of the places moves an instance. */
void dc_picture_place(const dc_picture *picture, uint32_t element, float place[2]);

/* clip.xy = pixel * view.xy + view.zw */
void dc_picture_view(const dc_picture *picture, uint32_t pass, float view[4]);
dc_mat4 dc_picture_matrix(const dc_picture *picture, uint32_t pass, const float place[2]);

#endif
