/* OpenGL ES 3.0, which has instanced arrays but neither base vertex nor base instance: the
 * attribute pointers are advanced for each part. What 3.1 and 3.2 added is not used. */
#include "gl/glsl.h"
#include "gl/techniques/techniques.h"

const dc_technique dc_es3_technique = {
    .name = "es3",
    .summary = "OpenGL ES 3.0 instanced arrays; pointers advanced in place of base vertex",
    .apis = DC_API_BIT(DC_GL_ES3),
    .forgoes = DC_GL_BIT(DC_GL_BASE_VERTEX) | DC_GL_BIT(DC_GL_BASE_INSTANCE) |
               DC_GL_BIT(DC_GL_ATTRIBUTE_BINDING),
    .draw = dc_glsl_draw_parts,
};
