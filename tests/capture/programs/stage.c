#include "tests/capture/programs/stage.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <stdio.h>
#include <stdlib.h>

void stage_open(stage_api api, int width, int height) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    const EGLint core[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    const EGLint es[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
    const EGLint no_error[] = {EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_OPENGL_NO_ERROR_KHR,
                               EGL_TRUE, EGL_NONE};
    const EGLint *attributes = api == STAGE_NO_ERROR ? no_error
                               : api == STAGE_CORE   ? core
                               : api == STAGE_ES     ? es
                                                     : NULL;
    if (!eglInitialize(display, NULL, NULL) ||
        !eglBindAPI(api == STAGE_ES ? EGL_OPENGL_ES_API : EGL_OPENGL_API) ||
        !eglMakeCurrent(display, NULL, NULL, eglCreateContext(display, NULL, NULL, attributes)) ||
        !eglGetCurrentContext()) {
        fputs("cannot open an EGL context\n", stderr);
        exit(EXIT_FAILURE);
    }
    const GLenum formats[] = {GL_RGBA8, GL_DEPTH_COMPONENT24};
    const GLenum attachments[] = {GL_COLOR_ATTACHMENT0, GL_DEPTH_ATTACHMENT};
    GLuint framebuffer, renderbuffers[2];
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    glGenRenderbuffers(2, renderbuffers);
    for (int i = 0; i < 2; i++) {
        glBindRenderbuffer(GL_RENDERBUFFER, renderbuffers[i]);
        glRenderbufferStorage(GL_RENDERBUFFER, formats[i], width, height);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachments[i], GL_RENDERBUFFER,
                                  renderbuffers[i]);
    }
    glViewport(0, 0, width, height);
}
