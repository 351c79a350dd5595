/* Which calls are checked for GL errors, and what each is about. */
#ifndef DC_CAPTURE_PRELOAD_CHECKS_H
#define DC_CAPTURE_PRELOAD_CHECKS_H

#include "capture/preload/hooks.h"

/* It says which draws a failed call feeds, and which later call makes up for it. A failure up to
 * DC_SUBJECT_BLOCK_BINDING has symptoms in the draw; one from DC_SUBJECT_BINDING on feeds any. */
typedef enum dc_subject {
    DC_SUBJECT_NONE,
    DC_SUBJECT_DRAW,
    DC_SUBJECT_PROGRAM,        /* the one in use */
    DC_SUBJECT_ARRAY_IN_USE,   /* the bound vertex array */
    DC_SUBJECT_ATTRIBUTE,      /* a location of a vertex array */
    DC_SUBJECT_VERTEX_BINDING, /* a buffer binding of a vertex array */
    DC_SUBJECT_BUFFER,         /* its contents */
    DC_SUBJECT_BLOCK_BINDING,
    DC_SUBJECT_UNIFORM,
    DC_SUBJECT_TEXTURE, /* its contents */
    DC_SUBJECT_BINDING, /* of a target */
    DC_SUBJECT_SETTING,
    DC_SUBJECT_ACTION /* a clear, a copy or a dispatch, for which nothing makes up */
} dc_subject;

typedef struct dc_error_check {
    const char *pattern; /* of the function's name, for fnmatch */
    /* n the object's name, t a target, i a location, index, offset or level, w sets all of it */
    const char *arguments;
    dc_subject subject;
} dc_error_check;

/* Never NULL. */
const dc_error_check *dc_check_for(const dc_hook *hook);

/* After a checked call. */
void dc_check_call(dc_hooked_call *call, const dc_error_check *check);

#endif
