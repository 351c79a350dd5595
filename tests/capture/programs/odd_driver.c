/* Preloaded, it makes EGL do one thing that is allowed and unusual, as $ODD says: `extensions-only`
 * gives no core function by eglGetProcAddress, and `locations` spreads uniforms' locations out. */
#include "tests/capture/programs/stage.h"

#include <EGL/egl.h>
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#define EXPORTED __attribute__((visibility("default")))
#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))
#define SPREAD 3

static GLint get_location(GLuint program, const GLchar *name) {
    const GLint location = REAL(glGetUniformLocation)(program, name);
    return location < 0 ? location : location * SPREAD;
}

static void get_uniform(GLuint program, GLint location, GLfloat *values) {
    if (location % SPREAD == 0) {
        REAL(glGetUniformfv)(program, location / SPREAD, values);
    }
}

EXPORTED __eglMustCastToProperFunctionPointerType eglGetProcAddress(const char *procname) {
    const char *odd = getenv("ODD");
    if (odd && !strcmp(odd, "extensions-only")) {
        return strstr(procname, "EXT") ? REAL(eglGetProcAddress)(procname) : NULL;
    }
    return !strcmp(procname, "glGetUniformLocation") ? (void (*)(void))get_location
           : !strcmp(procname, "glGetUniformfv")     ? (void (*)(void))get_uniform
                                                     : REAL(eglGetProcAddress)(procname);
}

EXPORTED EGLBoolean eglMakeCurrent(EGLDisplay dpy, EGLSurface draw, EGLSurface read,
                                   EGLContext ctx) {
    /* Straight to the driver, past any library that is preloaded after this one. */
    void *(*plain_dlsym)(void *, const char *) = dlsym(dlopen("libc.so.6", RTLD_LAZY), "dlsym");
    return ((__typeof__(eglMakeCurrent) *)plain_dlsym(dlopen("libEGL.so.1", RTLD_LAZY),
                                                      "eglMakeCurrent"))(dpy, draw, read, ctx);
}
