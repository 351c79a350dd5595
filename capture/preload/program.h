/* A program's vertex shader, and what reflection says that it reads. */
#ifndef DC_CAPTURE_PRELOAD_PROGRAM_H
#define DC_CAPTURE_PRELOAD_PROGRAM_H

#include "capture/preload/context.h"

/* The fixed-function arrays are given locations of their own: gl_Vertex, gl_Normal, gl_Color,
 * gl_SecondaryColor, gl_FogCoord, and gl_MultiTexCoord0 to 7. */
#define DC_CONVENTIONAL_LOCATION 1000U
#define DC_CONVENTIONAL_TEXTURES 5U
#define DC_CONVENTIONAL_COUNT 13

#define DC_GLSL_NAME 256

#define DC_IN_GL_STATE (-2)

/* Where a store or a matrix is. */
typedef struct dc_uniform_place {
    GLint block;  /* an index, -1 for the default block, or DC_IN_GL_STATE */
    GLint offset; /* for each of those: in bytes, a location, or the name for glGetFloatv */
    char *name;   /* of an array in the default block, in full and with no subscript */
} dc_uniform_place;

typedef struct dc_program {
    GLuint name;
    char *source;       /* NULL if it came as a binary */
    char *link_failure; /* the logs, if its last link failed; what follows is of the one before */
    bool fixed;         /* it has no vertex shader */
    bool subroutines;   /* in any stage */
    bool may_index;     /* its vertex shader mentions gl_InstanceID */
    bool reflected;
    dc_record_program record;
    dc_uniform_place stores[DC_MAX_STORES], matrices[DC_MAX_MATRICES];
    uint32_t stores_sent_in, matrices_sent_in; /* frames, counted from 1 */
    GLint *element_locations[DC_MAX_STORES];   /* of uniform arrays, once they are sent */
    struct dc_clone *clone;
} dc_program;

/* The one whose vertex shader would run; NULL if none would. Needs the lock. */
dc_program *dc_program_current(dc_context *context);

/* Finds the program's stores and matrices. */
void dc_program_reflect_uniforms(dc_context *context, dc_program *program);

GLuint dc_block_binding(const dc_context *context, GLuint program, GLuint block, bool storage);

/* Sends the ranges of its stores and the values of its matrices, where the draw's analysis needs
 * them. Needs the lock. */
void dc_program_send_uniforms(dc_context *context, dc_program *program, const dc_record_draw *draw);

#endif
