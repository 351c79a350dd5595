/* The steps that read textures, uniforms and blocks. Each fills whole vectors. */
#ifndef DC_REF_KERNEL_EVALUATE_READS_H
#define DC_REF_KERNEL_EVALUATE_READS_H

#include "ref/kernel/simd.h"
#include "ref/routine/code.h"

/* `lanes` is the first of the `count` lanes in row 0. */
#define evaluate_read KERNEL(evaluate_read)
void evaluate_read(const dc_routine_code *code, const dc_bindings *bindings, const dc_read *read,
                   uint32_t *lanes, uint32_t count);

/* For one lane, whose operands are among `constants`. A lookup has four results. */
#define look_up_constant KERNEL(look_up_constant)
void look_up_constant(const dc_bindings *bindings, dc_read read, const uint32_t *constants,
                      uint32_t *results);
#define constant_word KERNEL(constant_word)
uint32_t constant_word(const dc_routine_code *code, const dc_bindings *bindings,
                       const dc_constant *constant, const uint32_t *constants);

#endif
