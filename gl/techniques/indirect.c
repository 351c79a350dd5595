/* One glMultiDrawElementsIndirect for all parts of a draw. No uniform can change between its
 * commands, so parts that differ in matrix or colour get instance records of their own, which each
 * command finds by its base instance. */
#include "gl/glsl.h"
#include "gl/repack/repack.h"
#include "gl/repack/vertex.h"
#include "gl/techniques/techniques.h"

#include <string.h>

/* GL's DrawElementsIndirectCommand. Without indices, the base instance comes one word earlier. */
typedef struct command {
    uint32_t count, instance_count, first;
    int32_t base_vertex;
    uint32_t base_instance;
} command;

static bool parts_are_alike(const dc_draw *draw) {
    for (uint32_t i = 1; i < draw->part_count; i++) {
        if (!dc_floats_equal(draw->parts[i].transform.m, draw->parts[0].transform.m, 16) ||
            !dc_floats_equal(draw->parts[i].color, draw->parts[0].color, 4)) {
            return false;
        }
    }
    return true;
}

static bool apply_part(dc_gl_job *job, const dc_draw *draw, const dc_part *part,
                       float values[DC_SLOT_COUNT][4], dc_error *error) {
    (void)error;
    const dc_mat4 *model = dc_model_matrix(job, draw, part, values);
    for (size_t i = 0; i < 4; i++) {
        memcpy(values[DC_SLOT_MATRIX + i], &model->m[4 * i], DC_VECTOR_SIZE);
        values[DC_SLOT_INSTANCE_COLOR][i] *= part->color[i];
    }
    return true;
}

static bool bake_parts(dc_gl_job *job, dc_draw *draw, dc_error *error) {
    const dc_record_options options = {
        .also = DC_MATRIX_SLOTS | DC_SLOT_BIT(DC_SLOT_INSTANCE_COLOR),
        .edit = apply_part,
        .per_part = true,
    };
    if (dc_per_vertex_slots(draw) & DC_SLOT_BIT(DC_SLOT_INSTANCE_COLOR)) {
        return dc_skip(job, error, "its instance colour changes from vertex to vertex");
    }
    if (!dc_require_foldable(job, draw, error) || !dc_pack_records(job, draw, &options, error)) {
        return false;
    }
    for (uint32_t i = 0; i < draw->part_count; i++) {
        draw->parts[i].transform = dc_mat4_identity();
        dc_slot_neutral(DC_SLOT_COLOR, draw->parts[i].color);
    }
    return true;
}

static bool refine(dc_gl_job *job, dc_batch *batch, dc_error *error) {
    dc_draw *draw = &batch->draw;
    if (!parts_are_alike(draw) && !bake_parts(job, draw, error)) {
        return false;
    }
    command *commands =
        dc_job_add_buffer(job, draw->part_count, sizeof *commands, &batch->commands, error);
    for (uint32_t i = 0; commands && i < draw->part_count; i++) {
        const dc_part *part = &draw->parts[i];
        commands[i] = draw->index_size
                          ? (command){part->count, part->instance_count,
                                      (uint32_t)(part->index_offset / draw->index_size),
                                      part->base_vertex, part->base_instance}
                          : (command){part->count, part->instance_count,
                                      (uint32_t)part->base_vertex, (int32_t)part->base_instance, 0};
    }
    return commands != NULL;
}

static bool upload(dc_gl_job *job, dc_error *error) {
    bool ok = true;
    for (size_t i = 0; ok && i < job->batch_count; i++) {
        ok = dc_job_upload_buffer(job, GL_DRAW_INDIRECT_BUFFER, job->batches[i].commands, false,
                                  error);
    }
    return ok;
}

static void draw(dc_gl_job *job, dc_batch *batch) {
    const dc_gl *gl = &job->gl;
    const dc_draw *draw = &batch->draw;
    const GLsizei count = (GLsizei)draw->part_count;
    if (count == 0) {
        return;
    }
    dc_glsl_set_part(job, batch, &draw->parts[0].transform, draw->parts[0].color);
    gl->BindBuffer(GL_DRAW_INDIRECT_BUFFER, dc_job_buffer_name(job, batch->commands));
    if (draw->index_size) {
        gl->MultiDrawElementsIndirect(draw->mode, dc_gl_index_type(draw->index_size), NULL, count,
                                      sizeof(command));
    } else {
        gl->MultiDrawArraysIndirect(draw->mode, NULL, count, sizeof(command));
    }
    job->draw_calls++;
}

const dc_technique dc_indirect_technique = {
    .name = "indirect",
    .summary = "one multi-draw-indirect call for all parts, with base vertex and base instance",
    .apis = DC_MODERN_APIS,
    .needs = DC_GL_BIT(DC_GL_MULTI_INDIRECT) | DC_GL_BIT(DC_GL_BASE_INSTANCE),
    .refine = refine,
    .upload = upload,
    .draw = draw,
};
