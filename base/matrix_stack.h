/* A matrix stack like fixed-function GL's, with no limit on its depth. base/matrix.h has GLU's
 * perspective, ortho and look-at to put on it. `top.m` suits glLoadMatrixf and glUniformMatrix4fv
 * alike; assigning to `top` loads a matrix. */
#ifndef DC_BASE_MATRIX_STACK_H
#define DC_BASE_MATRIX_STACK_H

#include "base/error.h"
#include "base/matrix.h"

typedef struct dc_matrix_stack {
    dc_mat4 top;
    dc_mat4 *saved;
    size_t depth, capacity;
} dc_matrix_stack;

/* Holds the identity. */
dc_matrix_stack dc_matrix_stack_create(void);
void dc_matrix_stack_free(dc_matrix_stack *stack);

/* Saves the top, for a later pop to bring back. */
bool dc_matrix_stack_push(dc_matrix_stack *stack, dc_error *error);

/* Does nothing if nothing is saved. */
void dc_matrix_stack_pop(dc_matrix_stack *stack);

/* top = top * matrix, as glMultMatrix: the matrix given last acts on a vertex first. */
void dc_matrix_stack_multiply(dc_matrix_stack *stack, const dc_mat4 *matrix);

#endif
