/* Where each channel lies in a pixel of a GL format and type, and what its bits mean. */
#ifndef DC_SCENE_TEXELS_FIELDS_H
#define DC_SCENE_TEXELS_FIELDS_H

#include "scene/format.h"

typedef struct dc_pixel_field {
    uint8_t offset, size; /* in bytes, of the word that holds it */
    uint8_t shift, width; /* in bits. A width of 0 marks a channel that the pixel lacks */
    dc_channel_kind kind;
} dc_pixel_field;

/* Depth is the first channel, and stencil the second. Luminance is the first three. */
typedef struct dc_pixel_fields {
    dc_pixel_field channels[4];
    uint32_t size;
    bool shares_exponent; /* GL_UNSIGNED_INT_5_9_9_9_REV */
    bool is_color, is_integer;
} dc_pixel_fields;

/* False for a combination that GL does not have. */
bool dc_pixel_fields_of(uint32_t gl_format, uint32_t gl_type, dc_pixel_fields *fields);

#endif
