/* In a file of its own, so that only what compiles shaders is linked with glslang. */
#include "scene/passes.h"

static void release_program(void *ir) {
    dc_ir_free(ir);
}

const dc_ir *dc_scene_add_program(dc_scene *scene, const dc_program_text *text, dc_error *error) {
    return dc_scene_keep(scene, dc_compile(text, error), release_program, error);
}
