#include "base/table.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* So that the preload library brings no other library into a program. */
#define XXH_INLINE_ALL
#include <xxhash.h>

#define FIRST_CELLS 64U

uint64_t dc_hash(uint64_t hash, const void *bytes, size_t size) {
    return XXH3_64bits_withSeed(bytes, size, hash);
}

static uint32_t *cell_of(const dc_table *table, const void *key, size_t size) {
    for (uint64_t at = dc_hash(0, key, size);; at++) {
        uint32_t *cell = &table->cells[at & (table->cell_count - 1)];
        if (!*cell || !memcmp(table->keys + (*cell - 1) * size, key, size)) {
            return cell;
        }
    }
}

uint32_t dc_table_find(const dc_table *table, const void *key, size_t size) {
    return table->count ? *cell_of(table, key, size) - 1 : DC_NO_KEY;
}

static bool grow(dc_table *table, size_t size, dc_error *error) {
    const size_t cell_count = DC_MAX(4 * table->cell_count, FIRST_CELLS);
    uint32_t *cells = dc_allocate(cell_count, sizeof *cells, error);
    if (!cells) {
        return false;
    }
    free(table->cells);
    table->cells = cells;
    table->cell_count = cell_count;
    for (uint32_t i = 0; i < table->count; i++) {
        *cell_of(table, table->keys + i * size, size) = i + 1;
    }
    return true;
}

bool dc_table_add(dc_table *table, const void *key, size_t size, uint32_t *number,
                  dc_error *error) {
    assert(size > 0 && table->count < DC_NO_KEY);
    if (!DC_RESERVE(table->keys, table->key_capacity, (table->count + 1) * size, error) ||
        (table->count >= table->cell_count / 2 && !grow(table, size, error))) {
        return false;
    }
    uint32_t *cell = cell_of(table, key, size);
    if (!*cell) {
        memcpy(table->keys + table->count * size, key, size);
        *cell = ++table->count;
    }
    *number = *cell - 1;
    return true;
}

void dc_table_free(dc_table *table) {
    free(table->keys);
    free(table->cells);
    *table = (dc_table){0};
}
