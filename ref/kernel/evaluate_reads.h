/* The steps that read textures, uniforms and blocks. Each fills whole vectors. */
#ifndef DC_REF_KERNEL_EVALUATE_READS_H
#define DC_REF_KERNEL_EVALUATE_READS_H

#include "ref/kernel/simd.h"
#include "ref/routine/code.h"

/* `lanes` is the first of the `count` lanes in row 0. */
#define evaluate_read KERNEL(evaluate_read)
void evaluate_read(const dc_routine_code *code, const dc_bindings *bindings, const dc_read *read,
                   uint32_t *lanes, uint32_t count);

#endif
