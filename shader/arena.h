/* Memory that is freed all at once, and the way out of a compilation that fails. A failure jumps
 * to the arena's `escape`, so that no step of a translation needs a check. */
#ifndef DC_SHADER_ARENA_H
#define DC_SHADER_ARENA_H

#include "base/memory.h"

#include <setjmp.h>

/* Starts as zeros, but for the first two. */
typedef struct dc_arena {
    jmp_buf *escape;
    dc_error *error;
    struct dc_arena_block *blocks;
    size_t room; /* in the first block */
} dc_arena;

/* The message is in the arena's error already. */
_Noreturn void dc_arena_escape(const dc_arena *arena);

#define dc_arena_fail(arena, ...)                                                                  \
    (dc_error_set((arena)->error, __VA_ARGS__), dc_arena_escape(arena))

/* For a caller that must clean up before it escapes: NULL on failure. */
void *dc_arena_try(dc_arena *arena, size_t size);

/* Zeroed, and never NULL. */
void *dc_arena_allocate(dc_arena *arena, size_t count, size_t item_size);
void *dc_arena_copy(dc_arena *arena, const void *items, size_t count, size_t item_size);
char *dc_arena_print(dc_arena *arena, const char *format, ...) DC_PRINTF(2);

/* The array, or a copy of it, with room for one more than `count`. It must have grown only by this
 * function, which knows its capacity from its count. */
void *dc_arena_grow(dc_arena *arena, void *items, uint32_t count, size_t item_size);

#define DC_NEW(arena, type, count) ((type *)dc_arena_allocate(arena, count, sizeof(type)))
#define DC_COPY(arena, items, count) dc_arena_copy(arena, items, count, sizeof *(items))

/* Adds an item, whose value must not allocate or read the array. */
#define DC_APPEND(arena, items, count, ...)                                                        \
    ((items) = dc_arena_grow(arena, items, count, sizeof *(items)),                                \
     (items)[count] = (__VA_ARGS__), (count)++)

void dc_arena_free(dc_arena *arena);

#endif
