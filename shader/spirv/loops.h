/* A loop's PHIs, and what can be known of it before it is translated. */
#ifndef DC_SHADER_SPIRV_LOOPS_H
#define DC_SHADER_SPIRV_LOOPS_H

#include "shader/spirv/meetings.h"

/* The labels of a loop's blocks. */
typedef struct dc_loop {
    uint32_t header, first, next, end; /* `next` is where `continue` goes */
} dc_loop;

/* Translates a block up to its first call, merge or branch, and returns that instruction. */
const uint32_t *dc_run_statements(dc_translator *t, const uint32_t *instruction);

/* How many steps it takes, if that is a constant and few; or else DC_NOT_FOUND. */
uint32_t dc_steps_to_unroll(dc_translator *t, const dc_loop *loop);

/* These go around one step of a loop that is not unrolled. The first opens `end` and returns the
 * mask's PHI; the second takes the paths that go round again, and closes it. */
dc_value dc_begin_loop(dc_translator *t, const dc_loop *loop, dc_meeting *end);
void dc_end_loop(dc_translator *t, dc_meeting *end, dc_value mask);

#endif
