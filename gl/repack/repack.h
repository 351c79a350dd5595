/* Ways to turn a draw into batches, by repacking on the CPU what a technique cannot take. */
#ifndef DC_GL_REPACK_REPACK_H
#define DC_GL_REPACK_REPACK_H

#include "gl/job.h"

/* One batch, with the draw's own buffers and layouts. Skips if the driver cannot take them. */
bool dc_batch_as_is(dc_gl_job *job, dc_draw *draw, dc_error *error);

/* As it is where the driver can take that; else with the offending arrays copied as floats. */
bool dc_batch_adapted(dc_gl_job *job, dc_draw *draw, dc_error *error);

/* A batch for each part, with float vertices and indices of its own, and no restart. Without
 * 32-bit indices a large part is cut into pieces, which become the batch's parts. */
bool dc_batch_split(dc_gl_job *job, dc_draw *draw, dc_error *error);

/* Changes an instance's values before they are stored. False skips the scene. */
typedef bool dc_record_editor(dc_gl_job *job, const dc_draw *draw, const dc_part *part,
                              float values[DC_SLOT_COUNT][4], dc_error *error);

typedef struct dc_record_options {
    dc_slots also;          /* constants to be stored too */
    dc_record_editor *edit; /* may be NULL */
    bool per_part;          /* the editor reads the part, so parts cannot share records */
} dc_record_options;

/* Appends to the job's records, for each instance, one vec4 for each per-instance slot. Those
 * slots then read the records with divisor 1, and each part's base instance finds its first. */
bool dc_pack_records(dc_gl_job *job, dc_draw *draw, const dc_record_options *options,
                     dc_error *error);

/* Appends so many zero vectors to the records, and returns the first. */
float *dc_records_extend(dc_gl_job *job, uint64_t vectors, dc_error *error);

#endif
