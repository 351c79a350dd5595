#include "capture/preload/map.h"

#include "capture/preload/process.h"

#include <stdlib.h>

#define FIRST_CAPACITY 64U
#define GOLDEN_RATIO_HASH UINT64_C(0x9e3779b97f4a7c15)

static struct dc_map_entry *entry_for(const dc_map *map, uint64_t key) {
    for (size_t at = (size_t)((key ^ key >> 29) * GOLDEN_RATIO_HASH >> 32);; at++) {
        struct dc_map_entry *entry = &map->entries[at & (map->capacity - 1)];
        if (!entry->object || entry->key == key) {
            return entry;
        }
    }
}

static bool grow(dc_map *map) {
    dc_map larger = {.count = map->count, .capacity = DC_MAX(FIRST_CAPACITY, map->capacity * 2)};
    larger.entries = dc_process_allocate(larger.capacity * sizeof *larger.entries);
    if (!larger.entries) {
        return false;
    }
    for (size_t i = 0; i < map->capacity; i++) {
        if (map->entries[i].object) {
            *entry_for(&larger, map->entries[i].key) = map->entries[i];
        }
    }
    free(map->entries);
    *map = larger;
    return true;
}

void *dc_map_get(dc_map *map, uint64_t key, size_t object_size) {
    if (map->count * 2 >= map->capacity && !grow(map)) {
        return NULL;
    }
    struct dc_map_entry *entry = entry_for(map, key);
    if (!entry->object) {
        *entry = (struct dc_map_entry){key, dc_process_allocate(object_size)};
        map->count++;
    }
    return entry->object;
}
