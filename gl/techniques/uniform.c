/* No instancing at all: glUniformMatrix4fv and a plain draw call for each instance of each part. */
#include "gl/arrays.h"
#include "gl/glsl.h"
#include "gl/repack/vertex.h"
#include "gl/techniques/techniques.h"

static void draw_instance(dc_gl_job *job, dc_batch *batch, const dc_part *part, uint32_t instance) {
    const dc_placed_instance placement = dc_place_instance(job, batch, part, instance);
    dc_glsl_set_part(job, batch, placement.model, placement.color);
    dc_arrays_set_instance(job, batch, part, instance);
    dc_call_plain(job, batch, part);
}

const dc_technique dc_uniform_technique = {
    .name = "uniform",
    .summary = "a matrix uniform and a draw call for each instance",
    .apis = DC_ALL_APIS,
    .refine = dc_fold_instances,
    .draw = dc_draw_each_instance,
    .draw_instance = draw_instance,
};
