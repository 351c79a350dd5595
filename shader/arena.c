#include "shader/arena.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLOCK_BYTES 8192U
#define FIRST_CAPACITY 8U

/* Under the address sanitizer each allocation is a block, so that it sees their ends. */
#if defined(__SANITIZE_ADDRESS__)
#define LARGEST_SHARED 0U
#else
#define LARGEST_SHARED (BLOCK_BYTES / 4)
#endif

typedef struct dc_arena_block {
    struct dc_arena_block *next;
    _Alignas(max_align_t) char bytes[];
} dc_arena_block;

void dc_arena_escape(const dc_arena *arena) {
    longjmp(*arena->escape, 1);
}

static char *add_block(const dc_arena *arena, dc_arena_block **place, size_t size) {
    dc_arena_block *block = dc_allocate(1, sizeof *block + size, arena->error);
    if (!block) {
        return NULL;
    }
    block->next = *place;
    *place = block;
    return block->bytes;
}

void *dc_arena_try(dc_arena *arena, size_t size) {
    if (size > LARGEST_SHARED) {
        return add_block(arena, arena->blocks ? &arena->blocks->next : &arena->blocks, size);
    }
    size = (size + _Alignof(max_align_t) - 1) & -_Alignof(max_align_t);
    if (size >= arena->room) {
        if (!add_block(arena, &arena->blocks, BLOCK_BYTES)) {
            return NULL;
        }
        arena->room = BLOCK_BYTES;
    }
    arena->room -= size;
    return arena->blocks->bytes + arena->room;
}

void *dc_arena_allocate(dc_arena *arena, size_t count, size_t item_size) {
    assert(count <= UINT32_MAX && item_size <= UINT16_MAX);
    void *items = dc_arena_try(arena, count * item_size);
    if (!items) {
        dc_arena_escape(arena);
    }
    return items;
}

void *dc_arena_copy(dc_arena *arena, const void *items, size_t count, size_t item_size) {
    void *copy = dc_arena_allocate(arena, count, item_size);
    return count ? memcpy(copy, items, count * item_size) : copy;
}

char *dc_arena_print(dc_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = DC_NEW(arena, char, size);
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

void *dc_arena_grow(dc_arena *arena, void *items, uint32_t count, size_t item_size) {
    const bool is_full = count >= FIRST_CAPACITY && !(count & (count - 1));
    if (count && !is_full) {
        return items;
    }
    void *grown = dc_arena_allocate(arena, DC_MAX(2 * (size_t)count, FIRST_CAPACITY), item_size);
    return count ? memcpy(grown, items, count * item_size) : grown;
}

void dc_arena_free(dc_arena *arena) {
    while (arena->blocks) {
        dc_arena_block *next = arena->blocks->next;
        free(arena->blocks);
        arena->blocks = next;
    }
    arena->room = 0;
}
