#include "gl/shading.h"

#include "gl/arrays.h"
#include "gl/textures.h"

#include <string.h>

static bool has_part_matrix(const dc_batch *batch) {
    for (uint32_t i = 0; i < batch->draw.part_count; i++) {
        if (!dc_mat4_is_identity(&batch->draw.parts[i].transform)) {
            return true;
        }
    }
    return (batch->folded & DC_MATRIX_SLOTS) != 0;
}

static uint32_t flag_if(bool condition, dc_shader_flag flag) {
    return condition ? flag : 0;
}

static dc_shader_key key_for(const dc_gl_job *job, const dc_batch *batch) {
    const dc_draw *draw = &batch->draw;
    const dc_shader_part *part = job->technique->shader_part;
    const dc_slots tabled = part && part->table_vectors ? batch->unbound : 0;
    const dc_slots inputs = (dc_needed_slots(draw) & ~batch->folded) | tabled;
    const bool color_varies = draw->lit || inputs & DC_COLOR_SLOTS;
    const bool has_matrix = (inputs & DC_MATRIX_SLOTS) != 0;
    return (dc_shader_key){
        .flags = (color_varies ? DC_SHADER_VARYING_COLOR : DC_SHADER_FLAT_COLOR) |
                 flag_if(draw->texture.enabled, DC_SHADER_TEXTURE) |
                 flag_if(draw->overlay.enabled, DC_SHADER_OVERLAY) |
                 flag_if(draw->lit, DC_SHADER_LIT) |
                 flag_if(draw->alpha == DC_ALPHA_OPAQUE, DC_SHADER_OPAQUE) |
                 flag_if(has_part_matrix(batch), DC_SHADER_PART_MATRIX) |
                 flag_if(draw->alpha_cutoff != 0, DC_SHADER_CUTOFF) |
                 flag_if(job->gl.es && draw->mode == DC_POINTS, DC_SHADER_POINT_SIZE) |
                 flag_if(draw->lit && draw->normals_by_model, DC_SHADER_NORMALS_BY_MODEL) |
                 flag_if(has_matrix && draw->order == DC_ORDER_INSTANCE_VP_PART,
                         DC_SHADER_ORDER_INSTANCE_VP_PART) |
                 flag_if(has_matrix && draw->order == DC_ORDER_VP_PART_INSTANCE,
                         DC_SHADER_ORDER_VP_PART_INSTANCE),
        .lights = draw->lit ? dc_light_set(job->scene->light_count) : 0,
        .morph_targets = draw->morph_targets,
        .inputs = inputs,
        .tabled = tabled,
        .part = part,
    };
}

bool dc_shading_prepare(dc_gl_job *job, dc_batch *batch, dc_error *error) {
    const dc_shader_key key = key_for(job, batch);
    job->skipped = !dc_shader_locations(&job->gl, &key, batch->locations, error);
    if (job->skipped) {
        return false;
    }
    batch->shader = dc_gl_shader_get(job->context, &key, job->options.share_shaders, error);
    if (!batch->shader) {
        return false;
    }
    memcpy(batch->locations, batch->shader->locations, sizeof batch->locations);
    batch->inputs = batch->shader->key.inputs & ~key.tabled;
    batch->is_flat = (key.flags & DC_SHADER_FLAT_COLOR) != 0;
    return dc_arrays_prepare(job, batch, error);
}

void dc_shading_bind_inputs(dc_gl_job *job, dc_batch *batch) {
    const dc_draw *draw = &batch->draw;
    const dc_gl_shader *shader = batch->shader;
    if (shader->key.flags & DC_SHADER_TEXTURE) {
        dc_textures_bind(job, DC_TEXTURE_UNIT, &draw->texture);
    }
    if (shader->key.flags & DC_SHADER_OVERLAY) {
        dc_textures_bind(job, DC_OVERLAY_UNIT, &draw->overlay);
    }
    dc_arrays_bind(job, batch);
}
