/* GLSL to SPIR-V, by glslang under plain GL's rules. */
#ifndef DC_SHADER_GLSLANG_H
#define DC_SHADER_GLSLANG_H

#include "shader/arena.h"
#include "shader/compile.h"

typedef struct dc_spirv {
    const uint32_t *words;
    uint32_t count; /* 0 for a stage with no shader */

} dc_spirv;

void dc_compile_to_spirv(dc_arena *arena, const dc_program_text *program,
                         dc_spirv stages[DC_STAGE_COUNT]);

#endif
