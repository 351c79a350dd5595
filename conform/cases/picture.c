#include "conform/cases/picture.h"

#include "base/memory.h"
#include "conform/cases/mesh.h"
#include "conform/cases/shapes.h"

/* Sizes are rounded up to this, so that most cases reuse the framebuffer. */
#define SIZE_STEP 32U
/* Rows above and below the tiles of a panel: a line at its very edge could stray out of it. */
#define MARGIN 2U

static void measure_tiles(const dc_passes *passes, dc_picture *picture) {
    const dc_case *test = &passes->items[0].test;
    uint32_t band[2];
    dc_shape_size(dc_mode_kind_at(test->mode), (uint32_t)test->primitives + (test->parts > 1),
                  band);
    uint32_t runs = 1;
    for (uint32_t i = 0; i < passes->count; i++) {
        runs = dc_mesh_restarts(&passes->items[i].test) ? 2 : runs;
        picture->tiles = DC_MAX(picture->tiles, dc_mesh_most_instances(&passes->items[i].test));
    }
    picture->tiles = (picture->tiles + 1) | 1;
    while (test->base_instance && test->base_instance % picture->tiles == 0) {
        picture->tiles += 2;
    }
    picture->band_height = band[1];
    picture->tile[0] = band[0];
    picture->tile[1] = band[1] * runs * (uint32_t)test->parts;
}

bool dc_picture_of(const dc_passes *passes, dc_picture *picture) {
    *picture = (dc_picture){0};
    measure_tiles(passes, picture);
    for (uint32_t width = SIZE_STEP; width <= DC_LARGEST_PICTURE; width *= 2) {
        const uint32_t columns = width / picture->tile[0];
        if (columns == 0) {
            continue;
        }
        const uint64_t rows = (picture->tiles + columns - 1) / columns;
        const uint64_t height = (rows * picture->tile[1] + UINT64_C(2) * MARGIN) * passes->count;
        if (height <= width || (rows == 1 && height <= DC_LARGEST_PICTURE)) {
            picture->width = width;
            picture->height = ((uint32_t)height + SIZE_STEP - 1) / SIZE_STEP * SIZE_STEP;
            picture->panel_height = (uint32_t)height / passes->count;
            return true;
        }
    }
    return false;
}

void dc_picture_place(const dc_picture *picture, uint32_t element, float place[2]) {
    const uint32_t columns = picture->width / picture->tile[0];
    const uint32_t tile = element % picture->tiles;
    const uint32_t row = tile / columns;
    place[0] = (float)(tile % columns * picture->tile[0]);
    place[1] = (float)(row * picture->tile[1]);
}

void dc_picture_view(const dc_picture *picture, uint32_t pass, float view[4]) {
    view[0] = 2 / (float)picture->width;
    view[1] = 2 / (float)picture->height;
    view[2] = -1;
    view[3] = (float)(pass * picture->panel_height + MARGIN) * view[1] - 1;
}

dc_mat4 dc_picture_matrix(const dc_picture *picture, uint32_t pass, const float place[2]) {
    float view[4];
    dc_picture_view(picture, pass, view);
    dc_mat4 matrix = dc_mat4_identity();
    for (size_t axis = 0; axis < 2; axis++) {
        matrix.m[5 * axis] = view[axis];
        matrix.m[12 + axis] = place[axis] * view[axis] + view[2 + axis];
    }
    return matrix;
}
