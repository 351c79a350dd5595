/* A batch's vertex arrays, and the draw calls that read them. Where the context lacks base vertex
 * or base instance, or the technique forgoes them, the pointers are advanced instead. */
#ifndef DC_GL_ARRAYS_H
#define DC_GL_ARRAYS_H

#include "gl/job.h"

/* Uploads the buffers of the inputs that have locations, and makes the vertex array object. */
bool dc_arrays_prepare(dc_gl_job *job, dc_batch *batch, dc_error *error);

/* Also sets the inputs that have no array to their constants. */
void dc_arrays_bind(dc_gl_job *job, dc_batch *batch);
void dc_arrays_unbind(dc_gl_job *job);

/* Sets the unbound inputs, apart from the folded ones, to their values for one instance. */
void dc_arrays_set_instance(const dc_gl_job *job, const dc_batch *batch, const dc_part *part,
                            uint32_t instance);

/* glDrawElementsInstanced or glDrawArraysInstanced, or a variant with base vertex or instance. */
void dc_call_instanced(dc_gl_job *job, dc_batch *batch, const dc_part *part);

/* glDrawElements, glDrawElementsBaseVertex or glDrawArrays: one instance. */
void dc_call_plain(dc_gl_job *job, dc_batch *batch, const dc_part *part);

/* The instanced call itself, with or without the part's base vertex and base instance. */
void dc_gl_call(const dc_gl *gl, const dc_draw *draw, const dc_part *part, bool passes_vertex,
                bool passes_instance);

#endif
