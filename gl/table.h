/* What the techniques share whose shaders look up each instance in a table, by gl_InstanceID. The
 * table is the job's records, or as much of them at a time as the driver allows. */
#ifndef DC_GL_TABLE_H
#define DC_GL_TABLE_H

#include "gl/job.h"

/* Moves the matrix, and every other input that has a divisor, into the records. */
bool dc_table_refine(dc_gl_job *job, dc_batch *batch, dc_error *error);

/* Makes the records from vec4 `first` on the shader's table. Returns how many vectors it holds,
 * which may be fewer than `wanted` but is at least one record. */
typedef uint64_t dc_table_loader(dc_gl_job *job, const dc_batch *batch, uint64_t first,
                                 uint64_t wanted);

/* An instanced call for each tableful of each part. */
void dc_table_draw(dc_gl_job *job, dc_batch *batch, dc_table_loader *load);

/* Uploads the records as pages: buffers of the table's size at most. They overlap, so that every
 * record lies whole in one. */
bool dc_table_upload_pages(dc_gl_job *job, dc_error *error);

/* A `draw` that has the technique bind each page in turn, and sets u_first. */
void dc_table_draw_pages(dc_gl_job *job, dc_batch *batch);

/* A limit that GL gives in units of `unit` to the vec4, as vectors. */
uint32_t dc_table_limit(const dc_gl *gl, GLenum name, uint32_t unit);

#endif
