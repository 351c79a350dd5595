#include "base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

void *dc_allocate(size_t count, size_t item_size, dc_error *error) {
    void *items = calloc(count ? count : 1, item_size);
    if (!items) {
        dc_error_set(error, "out of memory");
    }
    return items;
}

void *dc_allocate_dense(size_t size, dc_error *error) {
    const size_t huge_page = (size_t)2 << 20;
    uint8_t *bytes = dc_allocate(size, 1, error);
    const size_t lead = -(uintptr_t)bytes % huge_page;
    if (bytes && size >= lead + huge_page) {
        madvise(bytes + lead, (size - lead) / huge_page * huge_page, MADV_HUGEPAGE);
    }
    return bytes;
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
