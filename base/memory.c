#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

void *dc_allocate(size_t count, size_t item_size, dc_error *error) {
    void *items = calloc(count ? count : 1, item_size);
    if (!items) {
        dc_error_set(error, "out of memory");
    }
    return items;
}

void *dc_duplicate(const void *items, size_t count, size_t item_size, dc_error *error) {
    void *copy = dc_allocate(count, item_size, error);
    if (copy && count) {
        memcpy(copy, items, count * item_size);
    }
    return copy;
}

bool dc_reserve_items(void *items_address, size_t *capacity, size_t count, size_t item_size,
                      dc_error *error) {
    if (count <= *capacity) {
        return true;
    }
    void *items;
    memcpy(&items, items_address, sizeof items);
    const size_t grown = DC_MAX(count, *capacity * 2);
    items = reallocarray(items, grown, item_size);
    if (!items) {
        return dc_fail_memory(error);
    }
    memcpy(items_address, &items, sizeof items);
    *capacity = grown;
    return true;
}
