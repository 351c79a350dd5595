#include "renderer.h"

#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/glcorearb.h>
#include <stdlib.h>

/* clang-format off */
const float positions[] = {-0.1F, 0, 0,  0.1F, 0, 0,  0.1F, 1, 0,  -0.1F, 1, 0, /* trunk */
                           -0.6F, 0.8F, -0.1F,  0.6F, 0.8F, -0.1F,  0, 2.2F, -0.1F}; /* crown */
const float colors[] = {0.5F, 0.3F, 0.2F, 1,  0.5F, 0.3F, 0.2F, 1,  0.4F, 0.2F, 0.1F, 1,
                        0.4F, 0.2F, 0.1F, 1,  0, 0.5F, 0.2F, 1,  0, 0.5F, 0.2F, 1,  0.5F, 1, 0.3F, 1};
const uint16_t indices[] = {0, 1, 2, 2, 3, 0,  0, 1, 2};
const float transforms[] = {1, 0, 0, 0,  0, 1, 0, 0,     0, 0, 1, 0,  -1.5F, 0, 0, 1,
                            1, 0, 0, 0,  0, 1.3F, 0, 0,  0, 0, 1, 0,  0, 0, 0, 1,
                            1, 0, 0, 0,  0.2F, 1, 0, 0,  0, 0, 1, 0,  1.4F, 0, 0, 1};
const float view_projection[] = {0.37F, 0, 0, 0,  0, 0.59F, 0, 0,  0, 0, 1, 0,  0, -0.83F, 0, 1};
/* clang-format on */

static const char *const VERTEX_SHADER =
    "#version 330\n"
    "layout(location = 0) in vec4 position;\n"
    "layout(location = 1) in vec4 color;\n"
    "layout(location = 2) in mat4 transform;\n"
    "uniform mat4 vp;\n"
    "out vec4 shade;\n"
    "void main() { shade = color; gl_Position = vp * transform * position; }\n";
static const char *const FRAGMENT_SHADER = "#version 330\n"
                                           "in vec4 shade;\n"
                                           "out vec4 result;\n"
                                           "void main() { result = shade; }\n";

static bool open_context(EGLDisplay display) {
    const EGLint wanted[] = {EGL_SURFACE_TYPE,
                             EGL_PBUFFER_BIT,
                             EGL_RENDERABLE_TYPE,
                             EGL_OPENGL_BIT,
                             EGL_ALPHA_SIZE,
                             8,
                             EGL_DEPTH_SIZE,
                             24,
                             EGL_NONE};
    const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, WIDTH, EGL_HEIGHT, HEIGHT, EGL_NONE};
    EGLConfig config;
    EGLint found;
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API) ||
        !eglChooseConfig(display, wanted, &config, 1, &found) || !found) {
        return false;
    }
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    return eglMakeCurrent(display, surface, surface,
                          eglCreateContext(display, config, EGL_NO_CONTEXT, version));
}

static void attach(GLuint program, GLenum stage, const char *source) {
    const GLuint shader = glCreateShader(stage);
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
}

static void upload(GLenum target, const void *data, GLsizeiptr size) {
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, size, data, GL_STATIC_DRAW);
}

static void point(GLuint location, GLint components, GLsizei stride, size_t offset,
                  GLuint divisor) {
    glEnableVertexAttribArray(location);
    glVertexAttribPointer(location, components, GL_FLOAT, GL_FALSE, stride, (void *)offset);
    glVertexAttribDivisor(location, divisor);
}

static void prepare(void) {
    const GLuint program = glCreateProgram();
    attach(program, GL_VERTEX_SHADER, VERTEX_SHADER);
    attach(program, GL_FRAGMENT_SHADER, FRAGMENT_SHADER);
    glLinkProgram(program);
    glUseProgram(program);
    glUniformMatrix4fv(glGetUniformLocation(program, "vp"), 1, GL_FALSE, view_projection);

    GLuint vertex_array;
    glGenVertexArrays(1, &vertex_array);
    glBindVertexArray(vertex_array);
    upload(GL_ELEMENT_ARRAY_BUFFER, indices, sizeof indices);
    upload(GL_ARRAY_BUFFER, positions, sizeof positions);
    point(0, 3, 0, 0, 0);
    upload(GL_ARRAY_BUFFER, colors, sizeof colors);
    point(1, 4, 0, 0, 0);
    upload(GL_ARRAY_BUFFER, transforms, sizeof transforms);
    for (GLuint column = 0; column < 4; column++) {
        point(2 + column, 4, sizeof(float[16]), column * sizeof(float[4]), 1);
    }
}

bool draw_frame(uint8_t pixels[WIDTH * HEIGHT * 4]) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (!open_context(display)) {
        return false;
    }
    prepare();
    glEnable(GL_DEPTH_TEST);
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    /* Set this variable to see the test fail, and name the bug. */
    const GLint crown_base = getenv("FORGET_BASE_VERTEX") ? 0 : 4;
    glDrawElementsInstancedBaseVertex(GL_TRIANGLES, 6, GL_UNSIGNED_SHORT, NULL, INSTANCES, 0);
    glDrawElementsInstancedBaseVertex(GL_TRIANGLES, 3, GL_UNSIGNED_SHORT,
                                      (void *)(6 * sizeof(uint16_t)), INSTANCES, crown_base);
    glReadPixels(0, 0, WIDTH, HEIGHT, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    const bool ok = glGetError() == GL_NO_ERROR;
    eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglTerminate(display);
    return ok;
}
