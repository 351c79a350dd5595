/* Compiles recorded programs, each once, and matches what they read with what GL reported. */
#ifndef DC_CAPTURE_SAVE_PROGRAMS_H
#define DC_CAPTURE_SAVE_PROGRAMS_H

#include "base/table.h"
#include "capture/history/history.h"

/* Where a call has the value of one of the program's variables. */
typedef struct dc_variable_source {
    dc_stage stage;
    const dc_link_item *item; /* NULL if the driver found that nothing reads it */
} dc_variable_source;

typedef struct dc_compiled {
    dc_history *history; /* held, for its links */
    dc_ir *ir;
    char *problem; /* in place of that */
    dc_variable_source *uniforms, *samplers, *blocks;
} dc_compiled;

/* Starts as zeros. */
typedef struct dc_programs {
    dc_table links;
    dc_compiled *compiled;
    size_t capacity;
} dc_programs;

/* The pointer holds until the next call. NULL only if memory runs out. */
const dc_compiled *dc_programs_find(dc_programs *programs, dc_history *history,
                                    const dc_recorded_call *call, dc_error *error);
void dc_programs_free(dc_programs *programs);

/* Writes the program's uniform_words. */
void dc_compiled_uniforms(const dc_compiled *program, const dc_recorded_call *call,
                          uint32_t *words);

/* NULL if the call has none for this sampler or block. */
static inline const dc_binding *dc_binding_of(const dc_recorded_call *call,
                                              dc_variable_source source) {
    return source.item ? &call->stages[source.stage].bindings[source.item->place] : NULL;
}

#endif
