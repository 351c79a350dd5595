/* The way around base vertex: each part is copied into a vertex buffer and an index buffer of its
 * own, and drawn with glDrawElementsInstanced. The parts share their instance data. */
#include "gl/glsl.h"
#include "gl/repack/repack.h"
#include "gl/techniques/techniques.h"

const dc_technique dc_split_parts_technique = {
    .name = "split-parts",
    .summary = "each part in vertex and index buffers of its own; no base vertex",
    .apis = DC_MODERN_APIS,
    .forgoes = DC_GL_BIT(DC_GL_BASE_VERTEX) | DC_GL_BIT(DC_GL_BASE_INSTANCE),
    .plan = dc_batch_split,
    .draw = dc_glsl_draw_parts,
};
