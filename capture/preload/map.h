/* A hash table from numbers to zeroed objects, which it allocates and never moves or frees. */
#ifndef DC_CAPTURE_PRELOAD_MAP_H
#define DC_CAPTURE_PRELOAD_MAP_H

#include <stddef.h>
#include <stdint.h>

typedef struct dc_map {
    struct dc_map_entry {
        uint64_t key;
        void *object;
    } * entries;
    size_t count, capacity;
} dc_map;

/* The object for `key`, made if it is new. NULL, and the record is given up, if memory runs out. */
void *dc_map_get(dc_map *map, uint64_t key, size_t object_size);

#endif
