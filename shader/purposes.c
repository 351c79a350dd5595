/* What the code does with each input, which tells what the input is. */
#include "shader/link.h"

/* A value's marks say what it flows into, as data: a guard or a lookup's result carries none. */
enum {
    RED = 1, /* and the next two bits for green and blue */
    CHANNELS = 7,
    COORDINATES = 8,
    DIRECTION = 16
};

static void spread(const dc_stage_code *code, uint8_t *marks) {
    /* The second sweep takes what a loop carries. */
    for (uint32_t i = 2 * code->instruction_count; i-- > 0;) {
        const dc_value value = i % code->instruction_count;
        const dc_operation operation = code->instructions[value].operation;
        const dc_value *operands;
        const uint32_t count = dc_operands(code, value, &operands);
        const uint8_t more = operation == DC_OP_INVERSE_SQRT ? DIRECTION : 0;
        for (uint32_t k = operation == DC_OP_SELECT; k < count; k++) {
            if (!dc_is_lookup(operation)) {
                marks[operands[k]] |= marks[value] | more;
            } else if (operation == DC_OP_SAMPLE && k < 2) {
                marks[operands[k]] |= COORDINATES;
            }
        }
    }
}

/* Takes marks for the outputs of one kind, and gives those of the inputs of another. */
static uint8_t *mark_inputs(dc_arena *arena, const dc_stage_code *code, dc_port_kind output_kind,
                            const uint8_t *outputs, dc_port_kind input_kind, uint32_t input_count) {
    uint8_t *marks = DC_NEW(arena, uint8_t, code->instruction_count);
    uint8_t *inputs = DC_NEW(arena, uint8_t, input_count);
    for (const dc_output *output = code->outputs; output < code->outputs + code->output_count;
         output++) {
        marks[output->value] |= output->kind == output_kind ? outputs[output->index] : 0;
    }
    spread(code, marks);
    for (dc_value value = 0; value < code->instruction_count; value++) {
        const dc_instruction *input = &code->instructions[value];
        if (input->operation == DC_OP_INPUT && dc_port_code_kind(input->immediate) == input_kind) {
            inputs[dc_port_code_index(input->immediate)] |= marks[value];
        }
    }
    return inputs;
}

void dc_find_purposes(const dc_linker *linker) {
    dc_shader_variable *inputs = linker->inputs;
    static const uint8_t colors[4 * DC_MAX_COLOR_TARGETS] = {RED, RED << 1, RED << 2};
    const dc_ir *ir = linker->ir;
    const uint8_t *varyings =
        mark_inputs(linker->arena, &ir->code->stages[DC_STAGE_FRAGMENT], DC_PORT_COLOR, colors,
                    DC_PORT_VARYING, ir->varying_count);
    const uint8_t *words = mark_inputs(linker->arena, &ir->code->stages[DC_STAGE_VERTEX],
                                       DC_PORT_VARYING, varyings, DC_PORT_INPUT, ir->input_words);
    for (dc_shader_variable *input = inputs; input < inputs + ir->input_count; input++) {
        const uint8_t *marks = words + input->first;
        if (input->rows >= 2 && marks[0] & marks[1] & COORDINATES) {
            input->purposes |= DC_PURPOSE_COORDINATES;
        }
        if (input->rows >= 3 && marks[0] & marks[1] & marks[2] & DIRECTION) {
            input->purposes |= DC_PURPOSE_DIRECTION;
        }
        if (input->rows >= 3 && (marks[0] & CHANNELS) == RED && (marks[1] & CHANNELS) == RED << 1 &&
            (marks[2] & CHANNELS) == RED << 2) {
            input->purposes |= DC_PURPOSE_COLOR;
        }
    }
}
