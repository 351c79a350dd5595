/* Built-in meshes, with positions, texture coordinates and normals, facing outwards. */
#ifndef DC_SCENE_GENERATE_SHAPES_H
#define DC_SCENE_GENERATE_SHAPES_H

#include "scene/generate/height_field.h"
#include "scene/generate/mesh.h"

/* These three are 1 wide and centred on the origin. The quad faces +z, with v = 0 at its top. */
bool dc_shape_quad(dc_mesh *mesh, dc_error *error);
bool dc_shape_cube(dc_mesh *mesh, dc_error *error);
bool dc_shape_icosahedron(dc_mesh *mesh, dc_error *error);

/* Turns a profile of (radius, y) points, bottom first, about the y axis. A repeated point makes
 * a sharp edge. */
bool dc_shape_lathe(dc_mesh *mesh, const float *profile, uint32_t point_count, uint32_t segments,
                    dc_error *error);
bool dc_shape_sphere(dc_mesh *mesh, uint32_t segments, dc_error *error);
bool dc_shape_terrain(dc_mesh *mesh, const dc_height_field *field, dc_error *error);

/* RGBA colours, evenly spaced from 0 to 1. */
typedef struct dc_gradient {
    const float *colors;
    size_t count;
} dc_gradient;

void dc_gradient_at(const dc_gradient *gradient, double share, float color[4]);

/* Colours the vertices by their y, from the lowest to the highest. */
bool dc_shape_paint(dc_mesh *mesh, const dc_gradient *gradient, dc_error *error);

#endif
