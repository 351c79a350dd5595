/* The fixed vertex shader of scene/draw_list.h. Matrices are 16 vectors, column-major. */
#ifndef DC_REF_KERNEL_VERTEX_H
#define DC_REF_KERNEL_VERTEX_H

#include "ref/kernel/fetch.h"

/* Colour, then the texture's coordinates, then the overlay's. */
enum {
    VARYING_COLOR = 0,
    VARYING_UV = 4,
    VARYING_COUNT = 8
};

INLINE void transform(const vfloat matrix[16], const vfloat vector[4], vfloat result[4]) {
    for (int row = 0; row < 4; row++) {
        result[row] = (matrix[row] * vector[0] + matrix[4 + row] * vector[1]) +
                      (matrix[8 + row] * vector[2] + matrix[12 + row] * vector[3]);
    }
}

/* From an object's coordinates to clip coordinates. */
#define shade_matrix KERNEL(shade_matrix)
void shade_matrix(const dc_scene *scene, const dc_planned_call *call, const vertex_ids *ids,
                  vfloat matrix[16]);

/* In the object's coordinates, morphed. */
#define shade_position KERNEL(shade_position)
void shade_position(const dc_scene *scene, const dc_planned_call *call, const vertex_ids *ids,
                    vfloat position[4]);

/* For the three corners of each lane's primitive. Coordinates of absent textures are 0. */
#define shade_varyings KERNEL(shade_varyings)
void shade_varyings(const dc_scene *scene, const dc_planned_call *call, vuint instances,
                    vuint primitives, vfloat varyings[3][VARYING_COUNT]);

#endif
