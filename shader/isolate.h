/* Runs a job in a process of its own, which may crash, hang, print or leak at no cost to this one.
 * It has DC_MAX_COMPILER_SECONDS and DC_MAX_COMPILER_BYTES. */
#ifndef DC_SHADER_ISOLATE_H
#define DC_SHADER_ISOLATE_H

#include "shader/arena.h"

typedef void dc_isolated_job(const void *context, int output);

/* All that it wrote. Only that tells whether it crashed. */
typedef struct dc_job_output {
    const char *bytes;
    size_t size;
    bool too_slow;
} dc_job_output;

dc_job_output dc_run_isolated(dc_arena *arena, dc_isolated_job *job, const void *context);

#endif
