/* `frames NAME [COUNT]` draws frames in one of the ways that `run --save` must be able to follow.
 * Each way is called once for each frame, and sets itself up in frame 0. */
#ifndef DC_TESTS_CAPTURE_FRAMES_H
#define DC_TESTS_CAPTURE_FRAMES_H

#include "tests/capture/programs/stage.h"

#include <stddef.h>
#include <stdint.h>

#define SIDE 64

typedef struct frame_way {
    const char *name;
    stage_api api;
    void (*draw)(int frame);
} frame_way;

/* Each ends with a row of zeros. */
extern const frame_way call_frames[], texture_frames[], target_frames[];

/* Covers the viewport with three vertices, and gives `uv`. */
extern const char covering_shader[];

/* The sources have no #version, unless they start with one. */
GLuint compile_shader(GLenum stage, const char *source);

/* Leaves it in use, with its shaders detached and deleted. */
GLuint use_program(const char *vertex, const char *fragment);

GLint uniform(const char *name);
GLuint bind_buffer(GLenum target, size_t size, const void *data);

/* With nearest filters. */
GLuint bind_texture(GLenum target);

/* A new texture of this format, attached to a new framebuffer that stays bound. */
GLuint bind_target(GLenum format, GLuint *framebuffer);

/* Goes back to the framebuffer that is looked at. */
void bind_screen(void);

/* The same bytes on every run. */
const uint8_t *noise(void);

#endif
