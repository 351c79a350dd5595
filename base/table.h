/* Hashing, and the one hash table: it numbers distinct keys in the order of their coming. */
#ifndef DC_BASE_TABLE_H
#define DC_BASE_TABLE_H

#include "base/error.h"

/* Goes on from `hash`, which starts as anything. Goldens store its values, so they never change. */
uint64_t dc_hash(uint64_t hash, const void *bytes, size_t size);

#define DC_NO_KEY UINT32_MAX

/* Starts as zeros. Its keys are compared as bytes, and all have one size. */
typedef struct dc_table {
    uint8_t *keys;
    uint32_t *cells; /* a key's number plus 1 */
    size_t key_capacity, cell_count;
    uint32_t count;
} dc_table;

/* The key's number, or DC_NO_KEY. */
uint32_t dc_table_find(const dc_table *table, const void *key, size_t size);

/* A new key gets the number `count`. */
bool dc_table_add(dc_table *table, const void *key, size_t size, uint32_t *number, dc_error *error);

/* Leaves it empty, and fit to use again. */
void dc_table_free(dc_table *table);

#endif
