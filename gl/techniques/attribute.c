/* GLSL 3.30, with the matrix as a mat4 attribute at locations 3 to 6. Every layout reaches GL as
 * the draw list has it, so a mistake in the list is a mistake in real GL calls. */
#include "gl/glsl.h"
#include "gl/repack/repack.h"
#include "gl/techniques/techniques.h"

const dc_technique dc_attribute_technique = {
    .name = "attribute",
    .summary = "a mat4 attribute with divisor 1; an instanced base-vertex call for each part",
    .apis = DC_API_BIT(DC_GL_CORE),
    .plan = dc_batch_as_is,
    .draw = dc_glsl_draw_parts,
};
