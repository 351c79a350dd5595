/* What any stage of a program reads, by asking GL each time. For the rare draw that follows a
 * rejected call. The context must be quiet. */
#ifndef DC_CAPTURE_PRELOAD_READS_H
#define DC_CAPTURE_PRELOAD_READS_H

#include "capture/preload/program.h"
#include "shader/compile.h"

/* For each kind, GL's target, and the name of its binding. */
extern const GLenum dc_texture_targets[DC_SURFACE_KIND_COUNT][2];

/* 0 if there is none, or no such target. */
GLuint dc_texture_bound(const dc_context *context, GLenum target);

bool dc_reads_texture(const dc_context *context, const dc_program *program, GLuint texture);
bool dc_reads_binding(const dc_context *context, const dc_program *program, GLenum target,
                      GLuint index);
bool dc_reads_buffer_as_block(const dc_context *context, const dc_program *program, GLuint buffer);

/* Drivers seldom say why a draw is an invalid operation. This writes a remark, if it can tell.
 * `program` may be NULL. */
void dc_explain_refusal(const dc_context *context, const dc_program *program, char *text,
                        size_t size);

#endif
