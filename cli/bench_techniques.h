/* `bench --technique all`: frame time and draw calls by each technique. */
#ifndef DC_CLI_BENCH_TECHNIQUES_H
#define DC_CLI_BENCH_TECHNIQUES_H

#include "conform/check/scenes.h"
#include "gl/render.h"
#include "ref/render.h"
#include "scene/load.h"

typedef struct dc_technique_bench {
    dc_gl_driver *driver;
    dc_renderer *renderer;
    dc_gl_options gl;
    dc_load_options load;
    uint32_t frames; /* as for cli/timing.h */
    bool json;
} dc_technique_bench;

/* Times these scenes; with none, 100, 1,000 and 100,000 cubes. Prints the results. */
bool dc_bench_techniques(const dc_technique_bench *bench, const dc_scene_files *files,
                         dc_error *error);

#endif
