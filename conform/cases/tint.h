/* The attribute under test, and the colours by which it and a built-in show. */
#ifndef DC_CONFORM_CASES_TINT_H
#define DC_CONFORM_CASES_TINT_H

#include "conform/cases/case.h"

/* A prime, so that elements differ when their numbers do by a little, or by about 2^8 or 2^16. */
#define DC_TINT_LEVELS 31U

typedef struct dc_tints {
    uint8_t bytes[DC_TINT_LEVELS][4 * sizeof(double)]; /* of an element */
    float values[DC_TINT_LEVELS][4];                   /* as the shader reads it */
    float colors[DC_TINT_LEVELS][4];                   /* value * scale + bias */
    float scale[4], bias[4];
} dc_tints;

/* Only the type, the components and how they are converted are set. */
dc_attribute dc_tint_format(const dc_case *test);

/* Of one component, or of a packed element: GL wants offsets and strides to be multiples. */
uint32_t dc_tint_alignment(const dc_case *test);

/* The bytes from one element to the next. */
uint32_t dc_tint_stride(const dc_case *test);

void dc_tints_of(const dc_case *test, dc_tints *tints);

static inline uint32_t dc_tint_level(uint32_t element, uint32_t version) {
    return (element + 5 * version) % DC_TINT_LEVELS;
}

/* The factor by which a built-in's value shows in the colour, and the same in GLSL for `id`. */
void dc_builtin_shade(int64_t id, float shade[4]);
#define DC_BUILTIN_SHADE_GLSL                                                                      \
    "1.0 - vec4(uvec4(id) % uvec4(3, 5, 7, 2)) / vec4(4.0, 8.0, 12.0, 2.0)"

#endif
