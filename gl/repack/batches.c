/* Which of a draw's layouts a context can take, and copies of the parts where it cannot. */
#include "gl/repack/repack.h"

#include "base/memory.h"
#include "gl/repack/mesh.h"
#include "gl/repack/vertex.h"
#include "gl/state.h"
#include "scene/element.h"

enum {
    LEAST_STRIDE_LIMIT = 2048 /* of GL_MAX_VERTEX_ATTRIB_STRIDE */
};

static uint64_t layout_features(const dc_attribute *attribute) {
    return dc_gl_format_features(attribute) |
           (attribute->stride ? 0 : DC_GL_BIT(DC_GL_ATTRIBUTE_BINDING));
}

static bool check_stride(dc_gl_job *job, uint32_t stride, dc_error *error) {
    const dc_gl *gl = &job->gl;
    if (stride <= LEAST_STRIDE_LIMIT || gl->version < (gl->es ? 31 : 44)) {
        return true;
    }
    const uint32_t limit = (uint32_t)dc_gl_integer(gl, GL_MAX_VERTEX_ATTRIB_STRIDE);
    return stride <= limit ||
           dc_skip(job, error, "a stride is %u bytes, and the driver's limit is %u", stride, limit);
}

bool dc_batch_as_is(dc_gl_job *job, dc_draw *draw, dc_error *error) {
    const dc_slots arrays = dc_per_vertex_slots(draw) | dc_per_instance_slots(draw);
    DC_EACH_SLOT(slot, arrays) {
        const dc_attribute *attribute = &draw->attributes[slot];
        if (!dc_job_require(job, layout_features(attribute), error) ||
            !check_stride(job, attribute->stride, error)) {
            return false;
        }
    }
    return dc_job_add_batch(job, draw, error) != NULL;
}

/* Before GL 4.2 and ES 3, a signed normalized integer was (2c + 1) / (2^b - 1). */
static bool converts_the_old_way(const dc_gl *gl, const dc_attribute *attribute) {
    const dc_type type = attribute->type;
    return attribute->normalized && gl->version < (gl->es ? 30 : 42) &&
           (type == DC_BYTE || type == DC_SHORT || type == DC_INT || type == DC_INT_2_10_10_10_REV);
}

static bool is_aligned(const dc_attribute *attribute) {
    dc_attribute one_component = *attribute;
    one_component.components = 1;
    return (attribute->offset | attribute->stride) % dc_element_size(&one_component) == 0;
}

static bool takes_arrays(const dc_gl *gl, const dc_draw *draw, dc_slots slots) {
    DC_EACH_SLOT(slot, slots) {
        const dc_attribute *attribute = &draw->attributes[slot];
        if (layout_features(attribute) & ~gl->features || attribute->stride > LEAST_STRIDE_LIMIT ||
            converts_the_old_way(gl, attribute) || !is_aligned(attribute)) {
            return false;
        }
    }
    return true;
}

static bool takes_indices(const dc_gl *gl, const dc_draw *draw) {
    const uint64_t needed =
        dc_restart_features(gl, draw) | (draw->index_size == 4 ? DC_GL_BIT(DC_GL_INDEX_32) : 0);
    const bool goes_back = draw->index_size > 0 && dc_gl_has(gl, DC_GL_BASE_VERTEX);
    for (uint32_t i = 0; i < draw->part_count; i++) {
        const dc_part *part = &draw->parts[i];
        if ((part->base_vertex < 0 && !goes_back) ||
            (draw->index_size && part->index_offset % draw->index_size)) {
            return false;
        }
    }
    return !(needed & ~gl->features);
}

static bool adapt_instances(dc_gl_job *job, dc_draw *draw, dc_error *error) {
    return takes_arrays(&job->gl, draw, dc_per_instance_slots(draw)) ||
           dc_pack_records(job, draw, &(dc_record_options){0}, error);
}

bool dc_batch_adapted(dc_gl_job *job, dc_draw *draw, dc_error *error) {
    if (!takes_arrays(&job->gl, draw, dc_per_vertex_slots(draw)) ||
        !takes_indices(&job->gl, draw)) {
        return dc_batch_split(job, draw, error);
    }
    return adapt_instances(job, draw, error) && dc_job_add_batch(job, draw, error);
}

static bool copy_vertices(dc_gl_job *job, const dc_draw *draw, const dc_part *part,
                          const dc_part_mesh *mesh, dc_draw *copy, dc_error *error) {
    /* Old GL draws nothing without an array of positions, so a constant one is spelt out. */
    const dc_slots slots =
        dc_per_vertex_slots(draw) | (DC_SLOT_BIT(DC_SLOT_POSITION) & ~dc_per_instance_slots(draw));
    float *place = dc_add_vertices(job, copy, slots, mesh->vertex_count, error);
    for (uint32_t i = 0; place && i < mesh->vertex_count; i++) {
        float values[DC_SLOT_COUNT][4];
        dc_read_slots(job->scene, draw, part, slots, mesh->vertices[i], 0, values);
        place = dc_store_vertex(place, copy, slots, values);
    }
    return place != NULL;
}

static bool copy_pieces(dc_gl_job *job, const dc_part *part, const dc_part_mesh *mesh,
                        uint32_t most_vertices, dc_draw *copy, dc_error *error) {
    uint32_t buffer;
    void *indices = dc_add_indices(job, copy, mesh->index_count,
                                   DC_MIN(mesh->vertex_count, most_vertices), error);
    copy->parts =
        indices ? dc_job_add_buffer(job, mesh->piece_count, sizeof(dc_part), &buffer, error) : NULL;
    if (!copy->parts) {
        return false;
    }
    dc_store_indices(indices, copy->index_size, mesh->indices, mesh->index_count, 0);
    copy->mode = mesh->mode;
    copy->part_count = mesh->piece_count;
    for (uint32_t i = 0; i < mesh->piece_count; i++) {
        copy->parts[i] = *part;
        copy->parts[i].index_offset = (uint64_t)mesh->pieces[i].first_index * copy->index_size;
        copy->parts[i].count = mesh->pieces[i].index_count;
        copy->parts[i].base_vertex = (int32_t)mesh->pieces[i].first_vertex;
    }
    return true;
}

static bool split_part(dc_gl_job *job, const dc_draw *draw, const dc_part *part, dc_error *error) {
    const uint32_t most_vertices = dc_gl_has(&job->gl, DC_GL_INDEX_32) ? UINT32_MAX : UINT16_MAX;
    dc_part_mesh mesh;
    bool ok = dc_part_mesh_create(&mesh, job, draw, part, most_vertices, false, error);
    if (ok && mesh.index_count > 0) {
        dc_batch *batch = dc_job_add_batch(job, draw, error);
        ok = batch && copy_vertices(job, draw, part, &mesh, &batch->draw, error) &&
             copy_pieces(job, part, &mesh, most_vertices, &batch->draw, error);
        if (ok) {
            batch->vertex_count = mesh.vertex_count;
            batch->is_cut = mesh.piece_count > 1;
        }
    }
    dc_part_mesh_free(&mesh);
    return ok;
}

bool dc_batch_split(dc_gl_job *job, dc_draw *draw, dc_error *error) {
    bool ok = adapt_instances(job, draw, error);
    for (uint32_t i = 0; ok && i < draw->part_count; i++) {
        ok = draw->parts[i].instance_count == 0 || split_part(job, draw, &draw->parts[i], error);
    }
    return ok;
}
