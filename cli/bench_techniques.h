/* `bench --technique all`: frame time and draw calls by each technique. */
#ifndef DC_CLI_BENCH_TECHNIQUES_H
#define DC_CLI_BENCH_TECHNIQUES_H

#include "cli/backend.h"
#include "scene/load.h"

#include <jansson.h>

/* `bench`'s settings, and what it opens for them. */
typedef struct dc_bench {
    dc_load_options load;
    dc_backend_options backend;
    dc_gl_options gl;
    uint32_t frames; /* as for cli/timing.h */
    bool json;
    dc_renderer *reference;
    dc_backend peer; /* with --driver ref, it has no driver */
} dc_bench;

/* Both print a table, or add to `rows` for --json. The cubes are 100, 1,000 and 100,000. */
bool dc_bench_techniques(const dc_bench *bench, const dc_scene *scene, const char *name,
                         json_t *rows, dc_error *error);
bool dc_bench_cubes(const dc_bench *bench, json_t *rows, dc_error *error);

#endif
