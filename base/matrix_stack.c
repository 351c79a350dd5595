#include "base/matrix_stack.h"

#include "base/memory.h"

#include <stdlib.h>

dc_matrix_stack dc_matrix_stack_create(void) {
    return (dc_matrix_stack){.top = dc_mat4_identity()};
}

void dc_matrix_stack_free(dc_matrix_stack *stack) {
    free(stack->saved);
    *stack = dc_matrix_stack_create();
}

bool dc_matrix_stack_push(dc_matrix_stack *stack, dc_error *error) {
    if (!DC_RESERVE(stack->saved, stack->capacity, stack->depth + 1, error)) {
        return false;
    }
    stack->saved[stack->depth++] = stack->top;
    return true;
}

void dc_matrix_stack_pop(dc_matrix_stack *stack) {
    if (stack->depth > 0) {
        stack->top = stack->saved[--stack->depth];
    }
}

void dc_matrix_stack_multiply(dc_matrix_stack *stack, const dc_mat4 *matrix) {
    stack->top = dc_mat4_multiply(&stack->top, matrix);
}
