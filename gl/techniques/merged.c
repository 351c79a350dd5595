/* All instances of all parts of a draw are morphed and transformed on the CPU into one mesh, which
 * takes one glDrawElements with indices no wider than it needs. */
#include "gl/arrays.h"
#include "gl/glsl.h"
#include "gl/repack/mesh.h"
#include "gl/repack/vertex.h"
#include "gl/techniques/techniques.h"

#include <string.h>

/* The mesh is walked twice: with no buffers to count it, and then to fill them. */
typedef struct merger {
    dc_batch source;
    dc_draw merged;
    uint64_t vertex_count, index_count;
    float *vertices;
    void *indices;
} merger;

static void transform(const dc_mat4 *matrix, float vector[4]) {
    float result[4];
    dc_mat4_apply(matrix, vector, result);
    memcpy(vector, result, sizeof result);
}

static void add_instance(dc_gl_job *job, merger *self, const dc_part *part,
                         const dc_part_mesh *mesh, uint32_t instance) {
    const dc_draw *draw = &self->source.draw;
    const dc_mat4 *model = dc_place_instance(job, &self->source, part, instance).model;
    const dc_mat4 normals = dc_normal_matrix(draw, model);
    const dc_slots slots = dc_shaped_slots(draw);
    for (uint32_t i = 0; i < mesh->vertex_count; i++) {
        float values[DC_SLOT_COUNT][4];
        dc_shape_vertex(job->scene, draw, part, mesh->vertices[i], instance, values);
        transform(model, values[DC_SLOT_POSITION]);
        if (draw->lit) {
            transform(&normals, values[DC_SLOT_NORMAL]);
        }
        self->vertices = dc_store_vertex(self->vertices, &self->merged, slots, values);
    }
    self->indices =
        dc_store_indices(self->indices, self->merged.index_size, mesh->indices, mesh->index_count,
                         (uint32_t)self->vertex_count + instance * mesh->vertex_count);
}

static bool add_parts(dc_gl_job *job, merger *self, dc_error *error) {
    const dc_draw *draw = &self->source.draw;
    self->vertex_count = self->index_count = 0;
    bool ok = true;
    for (const dc_part *part = draw->parts; ok && part < draw->parts + draw->part_count; part++) {
        dc_part_mesh mesh;
        ok = dc_part_mesh_create(&mesh, job, draw, part, UINT32_MAX, true, error);
        for (uint32_t i = 0; ok && self->indices && i < part->instance_count; i++) {
            add_instance(job, self, part, &mesh, i);
        }
        self->vertex_count += (uint64_t)mesh.vertex_count * part->instance_count;
        self->index_count += (uint64_t)mesh.index_count * part->instance_count;
        dc_part_mesh_free(&mesh);
    }
    return ok;
}

/* The same state, with every input neutral and one part. */
static bool add_buffers(dc_gl_job *job, merger *self, dc_error *error) {
    dc_draw *merged = &self->merged;
    *merged = self->source.draw;
    merged->mode = dc_list_mode(merged->mode);
    merged->morph_targets = 0;
    merged->normals_by_model = false;
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        merged->attributes[slot].enabled = false;
        dc_slot_neutral(slot, merged->attributes[slot].constant);
    }
    uint32_t buffer;
    merged->part_count = 1;
    merged->parts = dc_job_add_buffer(job, 1, sizeof(dc_part), &buffer, error);
    if (!merged->parts) {
        return false;
    }
    *merged->parts = (dc_part){.count = (uint32_t)self->index_count,
                               .instance_count = 1,
                               .transform = dc_mat4_identity(),
                               .color = {1, 1, 1, 1}};
    self->vertices =
        dc_add_vertices(job, merged, dc_shaped_slots(merged), self->vertex_count, error);
    self->indices = self->vertices
                        ? dc_add_indices(job, merged, self->index_count, self->vertex_count, error)
                        : NULL;
    return self->indices != NULL;
}

static bool plan(dc_gl_job *job, dc_draw *draw, dc_error *error) {
    merger self = {.source = {.draw = *draw}};
    return dc_fold_instances(job, &self.source, error) && add_parts(job, &self, error) &&
           add_buffers(job, &self, error) && add_parts(job, &self, error) &&
           dc_job_add_batch(job, &self.merged, error);
}

static void draw(dc_gl_job *job, dc_batch *batch) {
    const dc_part *whole = batch->draw.parts;
    dc_glsl_set_part(job, batch, &whole->transform, whole->color);
    dc_call_plain(job, batch, whole);
}

const dc_technique dc_merged_technique = {
    .name = "merged",
    .summary = "all instances transformed on the CPU into one mesh, for one draw call",
    .apis = DC_ALL_APIS,
    .forgoes = DC_GL_BIT(DC_GL_BASE_VERTEX),
    .plan = plan,
    .draw = draw,
};
