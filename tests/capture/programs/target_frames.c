/* Framebuffers, raster state, and what one frame leaves for the next. */
#include "tests/capture/programs/frames.h"

#include <EGL/egl.h>

static GLuint painter, copier;

/* Frame 0 makes the two programs. */
static void start(int frame) {
    if (!frame) {
        copier =
            use_program(covering_shader, "uniform sampler2D image; in vec2 uv; out vec4 color;\n"
                                         "void main() { color = texture(image, uv); }");
        painter = use_program(
            "uniform vec3 place; void main() {\n"
            "  gl_Position = vec4(place + vec3(gl_VertexID & 1, gl_VertexID >> 1, 0), 1); }",
            "uniform vec4 paint; layout(location = 0) out vec4 color;\n"
            "layout(location = 1) out vec4 other; void main() { color = paint; other = paint.gbra; "
            "}");
    }
}

/* A triangle whose place and colour follow from its number. */
static void paint(int number) {
    const uint8_t *bytes = noise() + (ptrdiff_t)number * 8;
    glUseProgram(painter);
    glUniform3f(uniform("place"), (float)(bytes[0] % 16) / -16,
                (float)(bytes[1] % 16) / -16 + 1.0F / 128, (float)bytes[2] / 256);
    glUniform4f(uniform("paint"), (float)bytes[3] / 255, (float)bytes[4] / 255,
                (float)bytes[5] / 255, 0.5F);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void copy(GLuint texture) {
    glUseProgram(copier);
    glBindTexture(GL_TEXTURE_2D, texture);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void clear(void) {
    glClearColor(0.25F, 0.5F, 0.125F, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT);
}

/* Drawn once, through a texture that is then deleted, and mipmapped. */
static void baked(int frame) {
    static GLuint sky;
    start(frame);
    if (frame == 1) {
        GLuint framebuffer;
        const GLuint scratch = bind_target(GL_RGBA8, &framebuffer);
        clear();
        paint(0);
        sky = bind_texture(GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, SIDE, SIDE, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
        glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, sky, 0);
        copy(scratch);
        glDeleteTextures(1, &scratch);
        glBindTexture(GL_TEXTURE_2D, sky);
        glGenerateMipmap(GL_TEXTURE_2D);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, 2);
    }
    bind_screen();
    copy(sky);
    paint(frame);
}

/* Never cleared: each frame shows all before it. */
static void trail(int frame) {
    static GLuint texture, framebuffer;
    start(frame);
    if (!frame) {
        texture = bind_target(GL_RGBA8, &framebuffer);
        clear();
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    paint(frame);
    bind_screen();
    copy(texture);
}

/* Never cleared either, but for the first pass; each later one covers what was there. */
static void chain(int frame) {
    static GLuint textures[2], framebuffers[2];
    start(frame);
    for (int i = 0; i < 2 && !frame; i++) {
        textures[i] = bind_target(GL_RGBA8, &framebuffers[i]);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[0]);
    clear();
    paint(frame);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffers[1]);
    copy(textures[0]);
    bind_screen();
    copy(textures[1]);
}

static void attach_renderbuffer(GLenum attachment, GLenum format, GLsizei samples) {
    GLuint renderbuffer;
    glGenRenderbuffers(1, &renderbuffer);
    glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, samples, format, SIDE, SIDE);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, renderbuffer);
}

static void paint_in_many_states(int frame) {
    glClearBufferfi(GL_DEPTH_STENCIL, 0, 0.25F, 3);
    glEnable(GL_DEPTH_TEST);
    glDepthFunc(GL_GREATER);
    glEnable(GL_STENCIL_TEST);
    glStencilFunc(GL_EQUAL, 3, 255);
    glStencilOp(GL_KEEP, GL_KEEP, GL_INCR);
    paint(frame);
    paint(frame + 1);
    glDisable(GL_STENCIL_TEST);
    paint(frame + 2);
    glDisable(GL_DEPTH_TEST);
    glEnable(GL_BLEND);
    glBlendFuncSeparate(GL_CONSTANT_COLOR, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ZERO);
    glBlendColor(1, 0.5F, 0.25F, 1);
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 38, 32);
    glColorMask(GL_TRUE, GL_FALSE, GL_TRUE, GL_TRUE);
    paint(frame + 3);
    glScissor(50, 50, 30, 8);
    glClearBufferfv(GL_COLOR, 0, (float[]){1, 1, 1, 1});
    glColorMask(GL_TRUE, GL_TRUE, GL_TRUE, GL_TRUE);
    glDisable(GL_SCISSOR_TEST);
    glDisable(GL_BLEND);
}

/* Two multisampled targets, resolved side by side. */
static void resolved(int frame) {
    static GLuint framebuffer;
    start(frame);
    if (!frame) {
        glGenFramebuffers(1, &framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
        attach_renderbuffer(GL_COLOR_ATTACHMENT0, GL_RGBA8, 4);
        attach_renderbuffer(GL_COLOR_ATTACHMENT1, GL_RGBA8, 4);
        attach_renderbuffer(GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8, 4);
        glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    clear();
    paint_in_many_states(frame);
    bind_screen();
    glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer);
    for (GLint i = 0; i < 2; i++) {
        const GLint left = i * SIDE / 2, right = left + SIDE / 2;
        glReadBuffer(GL_COLOR_ATTACHMENT0 + (GLenum)i);
        glBlitFramebuffer(left, 0, right, SIDE, left, 0, right, SIDE, GL_COLOR_BUFFER_BIT,
                          GL_NEAREST);
    }
    bind_screen();
}

static void shadow(int frame) {
    static GLuint map, framebuffer, program;
    start(frame);
    if (!frame) {
        program = use_program(covering_shader,
                              "uniform highp sampler2DShadow map; in vec2 uv; out vec4 color;\n"
                              "void main() { color = vec4(uv, texture(map, vec3(uv, 0.99)), 1); }");
        map = bind_target(GL_DEPTH_COMPONENT24, &framebuffer);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    clear();
    glEnable(GL_DEPTH_TEST);
    paint(frame);
    glDisable(GL_DEPTH_TEST);
    bind_screen();
    glUseProgram(program);
    glBindTexture(GL_TEXTURE_2D, map);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

static void make_context_current(EGLSurface surface, EGLConfig config) {
    EGLDisplay display = eglGetCurrentDisplay();
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    eglMakeCurrent(display, surface, surface,
                   eglCreateContext(display, config, eglGetCurrentContext(), version));
    GLuint array;
    glGenVertexArrays(1, &array);
    glBindVertexArray(array);
    glViewport(0, 0, SIDE, SIDE);
}

/* Another context makes the programs and a texture. */
static void shared(int frame) {
    static GLuint texture;
    if (!frame) {
        EGLContext first = eglGetCurrentContext();
        make_context_current(NULL, NULL);
        start(frame);
        texture = bind_target(GL_RGBA16F, &(GLuint){0});
        clear();
        paint(0);
        glFinish();
        eglMakeCurrent(eglGetCurrentDisplay(), NULL, NULL, first);
    }
    copy(texture);
    paint(frame + 1);
}

/* The default framebuffer, with depth, stencil and sRGB. */
static void window(int frame) {
    if (!frame) {
        const EGLint wanted[] = {EGL_SURFACE_TYPE,
                                 EGL_PBUFFER_BIT,
                                 EGL_RENDERABLE_TYPE,
                                 EGL_OPENGL_BIT,
                                 EGL_ALPHA_SIZE,
                                 8,
                                 EGL_DEPTH_SIZE,
                                 24,
                                 EGL_STENCIL_SIZE,
                                 8,
                                 EGL_NONE};
        const EGLint size[] = {
            EGL_WIDTH, SIDE, EGL_HEIGHT, SIDE, EGL_GL_COLORSPACE, EGL_GL_COLORSPACE_SRGB, EGL_NONE};
        EGLConfig config = NULL;
        eglChooseConfig(eglGetCurrentDisplay(), wanted, &config, 1, &(EGLint){0});
        make_context_current(eglCreatePbufferSurface(eglGetCurrentDisplay(), config, size), config);
        glEnable(GL_FRAMEBUFFER_SRGB);
    }
    start(frame);
    clear();
    paint_in_many_states(frame);
}

/* Each call's state is a step away from one that the reference has. */
static void omitted_state(int frame) {
    static GLuint framebuffer, source;
    if (!frame) {
        bind_target(GL_RGBA16F, &framebuffer);
        source = bind_texture(GL_TEXTURE_2D);
        glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 4, 4, 0, GL_RGBA, GL_UNSIGNED_BYTE, noise());
        use_program(covering_shader, "uniform sampler2D image; in vec2 uv; out vec4 color;\n"
                                     "void main() { color = 2.0 * texture(image, 4.0 * uv); }");
    }
    glBindTexture(GL_TEXTURE_2D, source);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_REPEAT);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glClampColor(GL_CLAMP_FRAGMENT_COLOR, GL_TRUE);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    bind_screen();
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_MIRROR_CLAMP_TO_BORDER_EXT);
    glDrawArrays(GL_TRIANGLES, 0, 3);
}

const frame_way target_frames[] = {
    {"omitted-state", STAGE_COMPATIBILITY, omitted_state},
    {"baked", STAGE_CORE, baked},
    {"es-baked", STAGE_ES, baked},
    {"trail", STAGE_CORE, trail},
    {"es-trail", STAGE_ES, trail},
    {"chain", STAGE_ES, chain},
    {"resolved", STAGE_CORE, resolved},
    {"shadow", STAGE_ES, shadow},
    {"shared", STAGE_CORE, shared},
    {"window", STAGE_CORE, window},
    {0},
};
