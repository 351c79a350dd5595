#include "shader/limits.h"
#include "shader/spirv/translator.h"

void dc_translate(dc_translator *t, dc_arena *arena, dc_stage stage, const dc_module *module,
                  dc_interface *interface) {
    *t = (dc_translator){.arena = arena,
                         .stage = stage,
                         .module = module,
                         .interface = interface,
                         .cell_count = DC_FIRST_VARIABLE_CELL,
                         .copies = 1};
    dc_builder_start(&t->builder, arena);
    if (!module->id_count) {
        return;
    }
    t->bindings = DC_NEW(arena, dc_id_binding, module->id_count);
    t->cells = DC_NEW(arena, dc_value, DC_MAX_VARIABLE_WORDS);
    dc_bind_globals(t);
    dc_run_main(t);
    t->builder.line = 0;
    dc_collect_outputs(t);
    t->builder.code.early_tests = module->early_tests;
}
