/* A program's text: the vertex shader, and after a line of "//-" the fragment shader. What compiles
 * is made into routines. glslang's own faults end only its process, and so are not found. */
#include "ref/routine.h"
#include "tests/fuzz/shared/fuzz.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    char *second = text ? strstr(text, "\n//-\n") : NULL;
    if (second) {
        *second++ = 0;
    }
    const dc_shader_text shaders[] = {{DC_STAGE_VERTEX, "vertex shader", text},
                                      {DC_STAGE_FRAGMENT, "fragment shader", second}};
    const dc_program_text program = {.shaders = shaders, .shader_count = second ? 2 : 1};
    dc_error error;
    dc_ir *ir = text ? dc_compile(&program, &error) : NULL;
    for (dc_routine_kind kind = 0; ir && kind < DC_ROUTINE_KIND_COUNT; kind++) {
        dc_routine routine;
        dc_routine_create(&routine, ir, kind, &error);
        dc_routine_free(&routine);
    }
    dc_ir_free(ir);
    free(text);
    return 0;
}
