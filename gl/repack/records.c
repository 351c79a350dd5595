/* Per-instance data, whatever its layout and divisors, as plain records of vec4. */
#include "gl/repack/repack.h"

#include "base/memory.h"
#include "gl/repack/vertex.h"

#include <string.h>

float *dc_records_extend(dc_gl_job *job, uint64_t vectors, dc_error *error) {
    if (!dc_job_afford(job, vectors, DC_VECTOR_SIZE, error)) {
        return NULL;
    }
    if (job->record_capacity == 0) {
        if (!dc_job_add_buffer(job, 0, 0, &job->records, error)) {
            return NULL;
        }
        job->record_capacity = DC_BYTES_PADDING;
    }
    dc_bytes *records = &job->scene->buffers[job->records];
    const size_t added = vectors * DC_VECTOR_SIZE;
    if (!DC_RESERVE(records->data, job->record_capacity, records->size + added + DC_BYTES_PADDING,
                    error)) {
        return NULL;
    }
    void *first = memset(records->data + records->size, 0, added + DC_BYTES_PADDING);
    records->size += added;
    job->repacked_bytes += added;
    return first;
}

static bool pack_part(dc_gl_job *job, const dc_draw *draw, const dc_part *part, dc_slots slots,
                      dc_record_editor *edit, dc_error *error) {
    float *record =
        dc_records_extend(job, (uint64_t)part->instance_count * dc_slot_count(slots), error);
    for (uint32_t instance = 0; record && instance < part->instance_count; instance++) {
        float values[DC_SLOT_COUNT][4];
        dc_read_slots(job->scene, draw, part, slots, 0, instance, values);
        if (edit && !edit(job, draw, part, values, error)) {
            return false;
        }
        DC_EACH_SLOT(slot, slots) {
            memcpy(record, values[slot], DC_VECTOR_SIZE);
            record += 4;
        }
    }
    return record != NULL;
}

static void bind_records(const dc_gl_job *job, dc_draw *draw, dc_slots slots, uint64_t offset) {
    DC_EACH_SLOT(slot, slots) {
        dc_draw_bind_floats(draw, slot, job->records, 4, 1);
        draw->attributes[slot].stride = dc_slot_count(slots) * DC_VECTOR_SIZE;
        draw->attributes[slot].offset = offset;
        offset += DC_VECTOR_SIZE;
    }
}

bool dc_pack_records(dc_gl_job *job, dc_draw *draw, const dc_record_options *options,
                     dc_error *error) {
    const dc_slots slots =
        dc_per_instance_slots(draw) | (options->also & ~dc_per_vertex_slots(draw));
    if (!dc_records_extend(job, 0, error)) {
        return false;
    }
    const uint64_t start = job->scene->buffers[job->records].size;
    dc_part packed = {0}; /* the last part that got records, as it was */
    uint32_t first = 0;
    for (uint32_t i = 0; i < draw->part_count; i++) {
        dc_part *part = &draw->parts[i];
        if (options->per_part || part->base_instance != packed.base_instance ||
            part->instance_count > packed.instance_count) {
            if (!pack_part(job, draw, part, slots, options->edit, error)) {
                return false;
            }
            first += packed.instance_count;
            packed = *part;
        }
        part->base_instance = first;
    }
    bind_records(job, draw, slots, start);
    return true;
}
