/* A map from numbers to zeroed objects, which it allocates and never moves or frees. */
#ifndef DC_CAPTURE_PRELOAD_MAP_H
#define DC_CAPTURE_PRELOAD_MAP_H

#include "base/table.h"

typedef struct dc_map {
    dc_table numbers;
    void **objects;
    size_t capacity;
    uint32_t latest; /* the number that was last asked for, as it often is again */
} dc_map;

/* The object for `key`, made if it is new. NULL, and the record is given up, if memory runs out. */
void *dc_map_get(dc_map *map, uint64_t key, size_t object_size);

#endif
