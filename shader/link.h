/* Makes a program of two translated stages. */
#ifndef DC_SHADER_LINK_H
#define DC_SHADER_LINK_H

#include "shader/builder.h"
#include "shader/interface.h"

/* What the steps of linking share. The program's parts come from `kept`. */
typedef struct dc_linker {
    dc_arena *arena, *kept;
    const dc_interface *interface;
    dc_builder *stages[DC_STAGE_COUNT];
    uint8_t *affects[DC_STAGE_COUNT]; /* for each instruction; 0 if it is dead */
    dc_ir *ir;
    dc_shader_variable *inputs; /* the program's */
} dc_linker;

/* Gives each stage its outputs, and the program its varyings. Fills `affects`. */
void dc_link_stages(dc_linker *linker);

/* Lists the inputs, uniforms, samplers and blocks that live code reads, and renumbers them in it.
 */
void dc_list_variables(dc_linker *linker);

/* The live code alone. */
dc_stage_code dc_keep_live_code(const dc_linker *linker, dc_stage stage);

/* Last, from the program's code. */
void dc_find_purposes(const dc_linker *linker);

#endif
