#include "capture/save/programs.h"

#include "base/text.h"
#include "capture/save/built_ins.h"
#include "gl/functions.h"
#include "scene/roles.h"

#include <stdlib.h>

typedef struct text_parts {
    dc_program_text text;
    dc_shader_text *shaders;
    dc_output_location *outputs;
    dc_member_layout *members;
    dc_text macros;
} text_parts;

static int by_output_name(const void *left, const void *right) {
    return strcmp(((const dc_output_location *)left)->name,
                  ((const dc_output_location *)right)->name);
}

static int by_member_name(const void *left, const void *right) {
    return strcmp(((const dc_member_layout *)left)->name, ((const dc_member_layout *)right)->name);
}

/* Two elements of an array give its stride, and a block may have thousands. */
static bool tells_layout(const char *member) {
    for (const char *at = member; (at = strchr(at, '[')); at++) {
        if (strtoul(at + 1, NULL, 10) > 1) {
            return false;
        }
    }
    return true;
}

static void add_items(text_parts *parts, const dc_recorded_call *call, dc_stage stage) {
    static const char *const names[DC_STAGE_COUNT] = {"vertex shader", "fragment shader"};
    const dc_known_link *link = call->stages[stage].link;
    dc_program_text *text = &parts->text;
    for (size_t i = 0; link && i < link->item_count; i++) {
        const dc_link_item *item = &link->items[i];
        const uint32_t *values = item->values;
        if (item->kind == DC_ITEM_SHADER && values[0] == stage) {
            parts->shaders[text->shader_count++] =
                (dc_shader_text){stage, names[stage], item->text};
        } else if (item->kind == DC_ITEM_OUTPUT && stage == DC_STAGE_FRAGMENT) {
            parts->outputs[text->output_count++] =
                (dc_output_location){item->text, values[0], values[1]};
        } else if (item->kind == DC_ITEM_EXTENSION &&
                   !dc_lists_word(parts->macros.data, item->text)) {
            dc_text_print(&parts->macros, "%s%s", parts->macros.size ? " " : "", item->text);
        } else if (item->kind == DC_ITEM_MEMBER && tells_layout(item->text) &&
                   !(stage && dc_stages_share_link(call))) {
            parts->members[text->member_count++] =
                (dc_member_layout){item->text, values[0], values[1], values[2]};
        }
    }
}

static bool compile(dc_compiled *program, const dc_recorded_call *call, dc_error *error) {
    const dc_known_link *vertex = call->stages[DC_STAGE_VERTEX].link;
    const dc_known_link *fragment = call->stages[DC_STAGE_FRAGMENT].link;
    const size_t most = vertex->item_count + (fragment ? fragment->item_count : 0) + 1;
    text_parts parts = {.shaders = dc_allocate(most, sizeof *parts.shaders, error),
                        .outputs = dc_allocate(most, sizeof *parts.outputs, error),
                        .members = dc_allocate(most, sizeof *parts.members, error)};
    bool ok = parts.shaders && parts.outputs && parts.members;
    if (ok) {
        parts.text = (dc_program_text){.shaders = parts.shaders,
                                       .outputs = parts.outputs,
                                       .members = parts.members,
                                       .es = vertex->es,
                                       .separable = fragment && fragment != vertex};
        add_items(&parts, call, DC_STAGE_VERTEX);
        add_items(&parts, call, DC_STAGE_FRAGMENT);
        if (call->passes_color) {
            parts.shaders[parts.text.shader_count++] = (dc_shader_text){
                DC_STAGE_FRAGMENT, "fragment shader", "void main() { gl_FragColor = gl_Color; }\n"};
        }
        parts.text.macros = parts.macros.data ? parts.macros.data : "";
        /* Drivers list these in orders of their own. */
        qsort(parts.outputs, parts.text.output_count, sizeof *parts.outputs, by_output_name);
        qsort(parts.members, parts.text.member_count, sizeof *parts.members, by_member_name);
        dc_error refusal;
        program->ir = dc_compile(&parts.text, &refusal);
        if (!program->ir || !dc_check_input_count(program->ir, &refusal)) {
            refusal.message[strcspn(refusal.message, "\n")] = '\0';
            dc_error_prefix(&refusal, "the reference cannot run its program");
            program->problem = dc_printable(refusal.message, "", error);
            ok = program->problem != NULL;
        }
    }
    free(parts.shaders);
    free(parts.outputs);
    free(parts.members);
    free(parts.macros.data);
    return ok;
}

static dc_variable_source find_source(const dc_recorded_call *call, dc_item_kind kind,
                                      const char *name, uint32_t stages) {
    for (dc_stage stage = 0; stage < DC_STAGE_COUNT; stage++) {
        const dc_known_link *link = stages >> stage & 1 ? call->stages[stage].link : NULL;
        for (size_t i = 0; link && i < link->item_count; i++) {
            if (link->items[i].kind == kind && !strcmp(link->items[i].text, name)) {
                return (dc_variable_source){stage, &link->items[i]};
            }
        }
    }
    return (dc_variable_source){0};
}

static bool match(dc_compiled *program, const dc_recorded_call *call, dc_error *error) {
    const dc_ir *ir = program->ir;
    program->uniforms =
        dc_allocate((size_t)ir->uniform_count + ir->sampler_count + ir->block_count + 1,
                    sizeof *program->uniforms, error);
    if (!program->uniforms) {
        return false;
    }
    program->samplers = program->uniforms + ir->uniform_count;
    program->blocks = program->samplers + ir->sampler_count;
    for (uint32_t i = 0; i < ir->uniform_count; i++) {
        program->uniforms[i] =
            find_source(call, DC_ITEM_UNIFORM, ir->uniforms[i].name, ir->uniforms[i].stages);
    }
    for (uint32_t i = 0; i < ir->sampler_count; i++) {
        program->samplers[i] =
            find_source(call, DC_ITEM_SAMPLER, ir->samplers[i].name, ir->samplers[i].stages);
    }
    for (uint32_t i = 0; i < ir->block_count; i++) {
        program->blocks[i] =
            find_source(call, DC_ITEM_BLOCK, ir->blocks[i].name, ir->blocks[i].stages);
    }
    return true;
}

const dc_compiled *dc_programs_find(dc_programs *programs, dc_history *history,
                                    const dc_recorded_call *call, dc_error *error) {
    const uintptr_t key[] = {(uintptr_t)call->stages[DC_STAGE_VERTEX].link,
                             (uintptr_t)call->stages[DC_STAGE_FRAGMENT].link, call->passes_color};
    uint32_t number;
    const uint32_t known = programs->links.count;
    if (!DC_RESERVE(programs->compiled, programs->capacity, known + 1, error) ||
        !dc_table_add(&programs->links, key, sizeof key, &number, error)) {
        return NULL;
    }
    dc_compiled *program = &programs->compiled[number];
    if (number < known) {
        return program;
    }
    *program = (dc_compiled){.history = history};
    history->holders++;
    return compile(program, call, error) && (program->problem || match(program, call, error))
               ? program
               : NULL;
}

void dc_programs_free(dc_programs *programs) {
    for (uint32_t i = 0; i < programs->links.count; i++) {
        dc_history_release(programs->compiled[i].history);
        dc_ir_free(programs->compiled[i].ir);
        free(programs->compiled[i].problem);
        free(programs->compiled[i].uniforms);
    }
    free(programs->compiled);
    dc_table_free(&programs->links);
    *programs = (dc_programs){0};
}

void dc_compiled_uniforms(const dc_compiled *program, const dc_recorded_call *call,
                          uint32_t *words) {
    const dc_ir *ir = program->ir;
    if (ir->uniform_words) {
        memcpy(words, ir->initial_uniforms, ir->uniform_words * sizeof *words);
    }
    for (uint32_t i = 0; i < ir->uniform_count; i++) {
        const dc_shader_variable *uniform = &ir->uniforms[i];
        const dc_link_item *item = program->uniforms[i].item;
        const uint32_t element = uniform->rows * uniform->columns;
        /* A driver may leave out the elements after the last that is read. */
        if (item && item->values[0] == element) {
            memcpy(words + uniform->first,
                   call->stages[program->uniforms[i].stage].words + item->place,
                   (size_t)element * DC_MIN(uniform->length, item->values[1]) * sizeof *words);
        } else if (!strncmp(uniform->name, "gl_", 3)) {
            dc_built_in_uniform(call, uniform, words + uniform->first);
        }
    }
}
