/* What drew each pixel of a frame's colour images. Ids travel with the colours: through blits,
 * copies and resolves, and through draws that show one image in another. Of a pixel's samples, the
 * first counts. */
#ifndef DC_REF_IDS_H
#define DC_REF_IDS_H

#include "base/table.h"
#include "ref/pipeline.h"
#include "ref/triangle.h"

typedef struct dc_id_image {
    dc_pixel_id *ids; /* row 0 is the bottom one */
    uint32_t width, height;
} dc_id_image;

/* Starts as zeros but for its scene. An image that nothing has drawn into has no ids. */
typedef struct dc_id_images {
    const dc_scene *scene;
    dc_table attachments;
    dc_id_image *items;
    size_t capacity;
} dc_id_images;

/* Gives ids to the colour images that the canvas's draws write. */
bool dc_id_images_attach(dc_id_images *images, dc_canvas *canvas, dc_error *error);

/* Does to the ids what an action other than a pass does to the colours. */
bool dc_id_images_follow(dc_id_images *images, const dc_action *action, dc_error *error);

/* Fills in ids for the scene's picture, whose first row is the top one. */
void dc_id_images_read_picture(const dc_id_images *images, dc_pixel_id *ids);
void dc_id_images_free(dc_id_images *images);

/* The ids of one triangle's fragments. */
typedef struct dc_id_source {
    dc_pixel_id own;
    /* A triangle that shows an image passes on the id that it finds there, at
     * texel[i][0] + texel[i][1] * x + texel[i][2] * y. */
    const dc_id_image *shown;
    double texel[2][3];
    /* Blended onto a pixel that has an id, the image's background leaves that id, and so does all
     * of an image that is much smaller than the target, such as a glow. */
    bool blended, coarse;
} dc_id_source;

/* `corners` has the varyings of the primitive's three corners, or is NULL. */
void dc_id_source_find_shown(dc_id_source *source, const dc_id_images *images,
                             const dc_canvas *canvas, const dc_pipeline *pipeline,
                             const dc_triangle *triangle, const float *const corners[3]);

void dc_id_source_write(const dc_id_source *source, uint32_t x, uint32_t y, dc_pixel_id *id);

#endif
