/* Where each word that a stage reads comes from, as far as gl_InstanceID and constants decide. */
#ifndef DC_SHADER_ADDRESSES_H
#define DC_SHADER_ADDRESSES_H

#include "shader/ir.h"

typedef enum dc_memory {
    DC_MEMORY_NONE, /* the value is no such read, or its address is not of this form */
    DC_MEMORY_INPUT,
    DC_MEMORY_UNIFORM,
    DC_MEMORY_BLOCK,
    DC_MEMORY_TEXTURE /* a buffer texture, counted as four words a texel */
} dc_memory;

/* Instance i reads word `word + i * step` of the program's inputs or uniforms, or of the block or
 * sampler that `resource` numbers. */
typedef struct dc_word_address {
    uint32_t memory, resource, step, word;
} dc_word_address;

/* One for each value of the vertex stage, for free(). `tests_instance` gets whether the stage
 * compares gl_InstanceID with a bound, and so may keep its reads in range by itself. */
dc_word_address *dc_find_addresses(const dc_ir *ir, bool *tests_instance, dc_error *error);

#endif
