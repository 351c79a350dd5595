#include "tests/capture/programs/frames.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const char covering_shader[] = "out vec2 uv;\n"
                               "void main() { uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;\n"
                               "              gl_Position = vec4(uv * 2.0 - 1.0, 0, 1); }";

static stage_api api;
static GLint screen;

GLuint compile_shader(GLenum stage, const char *source) {
    const char *texts[] = {source[0] == '#' ? ""
                           : api == STAGE_ES
                               ? "#version 300 es\nprecision highp float; precision highp int;\n"
                               : "#version 330\n",
                           source};
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 2, texts, NULL);
    glCompileShader(shader);
    char log[1024] = "";
    glGetShaderInfoLog(shader, sizeof log, NULL, log);
    fputs(log, stderr);
    return shader;
}

GLuint use_program(const char *vertex, const char *fragment) {
    const GLuint program = glCreateProgram();
    const GLuint shaders[] = {compile_shader(GL_VERTEX_SHADER, vertex),
                              compile_shader(GL_FRAGMENT_SHADER, fragment)};
    glAttachShader(program, shaders[0]);
    glAttachShader(program, shaders[1]);
    glLinkProgram(program);
    for (int i = 0; i < 2; i++) {
        glDetachShader(program, shaders[i]);
        glDeleteShader(shaders[i]);
    }
    glUseProgram(program);
    return program;
}

GLint uniform(const char *name) {
    GLint program = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    return glGetUniformLocation((GLuint)program, name);
}

GLuint bind_buffer(GLenum target, size_t size, const void *data) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, (GLsizeiptr)size, data, GL_DYNAMIC_DRAW);
    return buffer;
}

GLuint bind_texture(GLenum target) {
    GLuint texture;
    glGenTextures(1, &texture);
    glBindTexture(target, texture);
    glTexParameteri(target, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    glTexParameteri(target, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    return texture;
}

GLuint bind_target(GLenum format, GLuint *framebuffer) {
    const GLuint texture = bind_texture(GL_TEXTURE_2D);
    glTexStorage2D(GL_TEXTURE_2D, 1, format, SIDE, SIDE);
    glGenFramebuffers(1, framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, *framebuffer);
    glFramebufferTexture2D(
        GL_FRAMEBUFFER, format == GL_DEPTH_COMPONENT24 ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
        GL_TEXTURE_2D, texture, 0);
    return texture;
}

void bind_screen(void) {
    glBindFramebuffer(GL_FRAMEBUFFER, (GLuint)screen);
}

const uint8_t *noise(void) {
    static uint8_t bytes[1 << 16];
    uint32_t state = 1;
    for (size_t i = 0; i < sizeof bytes; i++) {
        state = state * 1664525 + 1013904223;
        bytes[i] = (uint8_t)(state >> 24);
    }
    return bytes;
}

/* Prints all that the program could notice of being watched. */
static void end_frame(void) {
    static const GLenum names[] = {GL_ACTIVE_TEXTURE,
                                   GL_TEXTURE_BINDING_2D,
                                   GL_DRAW_FRAMEBUFFER_BINDING,
                                   GL_READ_FRAMEBUFFER_BINDING,
                                   GL_RENDERBUFFER_BINDING,
                                   GL_PACK_ALIGNMENT,
                                   GL_SCISSOR_TEST,
                                   GL_ARRAY_BUFFER_BINDING};
    static uint8_t pixels[SIDE * SIDE * 4];
    const GLenum error = glGetError();
    glReadPixels(0, 0, SIDE, SIDE, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    uint32_t sum = 0;
    for (size_t i = 0; i < sizeof pixels; i++) {
        sum = sum * 31 + pixels[i];
    }
    printf("outcome: error %x, pixels %08x, state", error, sum);
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        GLint value = 0;
        glGetIntegerv(names[i], &value);
        printf(" %d", value);
    }
    puts("");
}

static int run(const frame_way *way, int count) {
    api = way->api;
    stage_open(api, SIDE, SIDE);
    glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &screen);
    if (api != STAGE_COMPATIBILITY) {
        GLuint array;
        glGenVertexArrays(1, &array);
        glBindVertexArray(array);
    }
    for (int frame = 0; frame < count; frame++) {
        way->draw(frame);
        end_frame();
    }
    return EXIT_SUCCESS;
}

int main(int argc, char **argv) {
    const frame_way *const lists[] = {call_frames, texture_frames, target_frames, NULL};
    for (size_t i = 0; lists[i]; i++) {
        for (const frame_way *way = lists[i]; way->name; way++) {
            if (argc < 2) {
                puts(way->name);
            } else if (!strcmp(argv[1], way->name)) {
                return run(way, argc > 2 ? (int)strtol(argv[2], NULL, 10) : 2);
            }
        }
    }
    return argc < 2 ? EXIT_SUCCESS : EXIT_FAILURE;
}
