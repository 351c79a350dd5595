/* Ground, centred on the origin, with y up. */
#ifndef DC_SCENE_GENERATE_HEIGHT_FIELD_H
#define DC_SCENE_GENERATE_HEIGHT_FIELD_H

#include <stdint.h>

typedef struct dc_height_field {
    uint32_t cells[2]; /* along x and z */
    float size[2];
    float *heights; /* at the cells' corners: (cells[0] + 1) a row, x first */
} dc_height_field;

/* Sets every height, from 0 to `height`, with hills about `spacing` apart. */
void dc_height_field_fill(const dc_height_field *field, double height, double spacing,
                          uint64_t seed);

/* On the triangles that dc_shape_terrain makes; beyond the border, as at the border. */
double dc_height_field_at(const dc_height_field *field, double x, double z);

#endif
