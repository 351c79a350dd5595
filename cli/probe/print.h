/* A probe as text and as JSON. */
#ifndef DC_CLI_PROBE_PRINT_H
#define DC_CLI_PROBE_PRINT_H

#include "ref/probe.h"

#include <jansson.h>

typedef struct dc_probe_listing {
    const dc_scene *scene;
    /* The scene as its file has it, in which a mistake has split no draw. */
    const dc_scene *original;
    uint32_t *first_parts;
    dc_pixel pixel;
    dc_probe probe;
    dc_probed_corner (*corners)[3]; /* of the first `detailed` fragments */
    size_t detailed;
} dc_probe_listing;

void dc_probe_print(const dc_probe_listing *listing);

/* NULL if memory runs out. */
json_t *dc_probe_json(const dc_probe_listing *listing);

#endif
