/* The draw calls of a pass. What an entry point takes gives its arguments, in GL's order. */
#include "conform/compose/composer.h"

#include "base/memory.h"
#include "conform/cases/shader.h"

typedef struct call {
    dc_argument arguments[DC_MOST_ARGUMENTS];
    size_t count;
    const dc_case *test;
} call;

static void pass_if(call *made, uint32_t takes, dc_argument argument) {
    if (!takes || dc_case_takes(made->test, takes)) {
        made->arguments[made->count++] = argument;
    }
}

static void pass(call *made, dc_argument argument) {
    pass_if(made, 0, argument);
}

static dc_argument index_type(const dc_case *test) {
    return test->index == DC_INDEX_U8    ? DC_NAMED(GL_UNSIGNED_BYTE)
           : test->index == DC_INDEX_U16 ? DC_NAMED(GL_UNSIGNED_SHORT)
                                         : DC_NAMED(GL_UNSIGNED_INT);
}

static void pass_part(const dc_composer *self, call *made, uint32_t number) {
    const dc_case *test = self->test;
    const dc_case_part part = dc_case_part_at(test, number);
    if (dc_case_takes(test, DC_TAKES_INDICES)) {
        const uint64_t offset = (uint64_t)part.first_entry * dc_case_index_size(test);
        pass_if(made, DC_TAKES_RANGE, dc_number(part.lowest_index));
        pass_if(made, DC_TAKES_RANGE,
                dc_number(part.lowest_index + DC_MAX(dc_part_vertices(&part), 1) - 1));
        pass(made, dc_number(part.count));
        pass(made, index_type(test));
        pass(made, dc_plus(dc_start_of(self, DC_ROLE_INDICES), offset));
    } else {
        pass(made, dc_number(part.lowest_index));
        pass(made, dc_number(part.count));
    }
    pass_if(made, DC_TAKES_INSTANCES,
            dc_number(dc_case_calls_per_instance(test) ? 1 : part.instances));
    pass_if(made, DC_TAKES_BASE_VERTEX, dc_number(part.base_vertex));
    pass_if(made, DC_TAKES_BASE_INSTANCE, dc_number(part.base_instance));
}

static void pass_all_parts(const dc_composer *self, call *made) {
    const dc_case *test = self->test;
    dc_script *script = self->script;
    const size_t parts = (size_t)test->parts;
    int32_t firsts[DC_MOST_PARTS];
    int32_t counts[DC_MOST_PARTS];
    int32_t base_vertices[DC_MOST_PARTS];
    intptr_t offsets[DC_MOST_PARTS];
    for (uint32_t i = 0; i < parts; i++) {
        const dc_case_part part = dc_case_part_at(test, i);
        firsts[i] = (int32_t)part.lowest_index;
        counts[i] = (int32_t)part.count;
        base_vertices[i] = (int32_t)part.base_vertex;
        offsets[i] = (intptr_t)part.first_entry * (intptr_t)dc_case_index_size(test);
    }
    const size_t size = parts * sizeof(int32_t);
    const bool indexed = dc_case_takes(test, DC_TAKES_INDICES);
    if (!indexed) {
        pass(made, dc_script_block(script, "firsts", DC_BLOCK_I32, firsts, size));
    }
    pass(made, dc_script_block(script, "counts", DC_BLOCK_I32, counts, size));
    if (indexed) {
        pass(made, index_type(test));
        pass(made, dc_script_pointers(script, "starts", dc_start_of(self, DC_ROLE_INDICES), offsets,
                                      parts));
    }
    pass(made, dc_number(test->parts));
    if (dc_case_takes(test, DC_TAKES_BASE_VERTEX)) {
        pass(made, dc_script_block(script, "base_vertices", DC_BLOCK_I32, base_vertices, size));
    }
}

static void pass_commands(const dc_composer *self, call *made, uint32_t first_part) {
    const dc_case *test = self->test;
    const uint32_t stride = self->data->arrays[DC_ROLE_COMMANDS].stride;
    /* Either the count in the buffer or the most that the call allows keeps out the decoy. */
    const bool allows_decoy =
        dc_case_takes(test, DC_TAKES_DRAW_COUNT) && test->commands != DC_COMMANDS_CAPPED;
    pass_if(made, DC_TAKES_INDICES, index_type(test));
    pass(made, dc_plus(dc_start_of(self, DC_ROLE_COMMANDS), (uint64_t)first_part * stride));
    pass_if(made, DC_TAKES_DRAW_COUNT, dc_number((int64_t)self->data->draw_count_offset));
    pass_if(made, DC_TAKES_MANY, dc_number(test->parts + allows_decoy));
    pass_if(made, DC_TAKES_MANY, dc_number(test->commands == DC_COMMANDS_PACKED ? 0 : stride));
}

static void draw_parts(dc_composer *self) {
    const dc_case *test = self->test;
    const dc_mode_kind *mode = dc_mode_kind_at(test->mode);
    const bool many = dc_case_takes(test, DC_TAKES_MANY);
    for (uint32_t part = 0; part < (many ? 1 : test->parts); part++) {
        call made = {.test = test};
        pass(&made, (dc_argument){.value = mode->gl_mode, .text = mode->gl_name});
        if (dc_case_takes(test, DC_TAKES_COMMANDS)) {
            pass_commands(self, &made, part);
        } else if (many) {
            pass_all_parts(self, &made);
        } else {
            pass_part(self, &made, part);
        }
        dc_script_add(self->script, dc_entry_at(test->entry)->call, made.arguments, made.count);
    }
}

static void place_instance(dc_composer *self, uint32_t instance) {
    float place[4] = {0, 0, 0, 1};
    dc_setup_place(self->setup, self->number, instance, place);
    if (self->test->technique == DC_BY_UNIFORM) {
        dc_compose_uniform(self, "place", place, 1);
    } else if (self->test->technique == DC_BY_CONSTANT) {
        const dc_argument value = dc_compose_floats(self, place, 4);
        DC_CALL(self->script, VertexAttrib4fv, dc_number(dc_place_location(self->test)), value);
    } else {
        const dc_mat4 matrix = dc_picture_matrix(&self->setup->picture, self->number, place);
        const dc_argument value = dc_compose_floats(self, matrix.m, 16);
        DC_CALL(self->script, LoadMatrixf, value);
    }
}

void dc_compose_draws(dc_composer *self) {
    if (!dc_case_calls_per_instance(self->test)) {
        draw_parts(self);
        return;
    }
    for (uint32_t i = 0; i < self->test->instances; i++) {
        place_instance(self, i);
        draw_parts(self);
    }
}
