/* The shapes of GLSL's types, as reflection reports them. */
#ifndef DC_CAPTURE_PRELOAD_TYPES_H
#define DC_CAPTURE_PRELOAD_TYPES_H

#include "gl/functions.h"

typedef struct dc_shape {
    GLenum scalar; /* GL_FLOAT, GL_DOUBLE, GL_INT or GL_UNSIGNED_INT */
    uint32_t columns, rows;
} dc_shape;

/* A bool is an int, and so is a sampler or any other type that holds a unit's number. */
dc_shape dc_shape_of(GLenum type);

#endif
