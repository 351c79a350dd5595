/* llvmpipe in Mesa 26.2 corrupts the heap if a new buffer object's driver data is allocated where
 * a freed client array was.
 *
 *     cc client-pointer.c -lEGL -lOpenGL && ./a.out
 *
 * It prints "pass" on a sound driver. On that one it dies, or prints "FAIL". With any argument it
 * keeps its client arrays, and passes there too. */
#define EGL_NO_X11
#define GL_GLEXT_PROTOTYPES
#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GL/gl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    RESOURCE_SIZE = 528, /* of that version's llvmpipe_resource, so that malloc reuses the place */
    CACHED_BLOCKS = 7,   /* glibc keeps so many freed blocks of a size from calloc */
    BLOCKS = 64,         /* enough to use up all other free places of that size */
    ROUNDS = 200
};

static const float TRIANGLE[] = {-1, -1, 3, -1, -1, 3};

static int open_context(void) {
    EGLDisplay display = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    const EGLint wanted[] = {EGL_SURFACE_TYPE, EGL_PBUFFER_BIT, EGL_RENDERABLE_TYPE, EGL_OPENGL_BIT,
                             EGL_NONE};
    const EGLint size[] = {EGL_WIDTH, 1, EGL_HEIGHT, 1, EGL_NONE};
    EGLConfig config;
    EGLint count = 0;
    if (!eglInitialize(display, NULL, NULL) || !eglBindAPI(EGL_OPENGL_API) ||
        !eglChooseConfig(display, wanted, &config, 1, &count) || !count) {
        return 0;
    }
    EGLSurface surface = eglCreatePbufferSurface(display, config, size);
    return eglMakeCurrent(display, surface, surface,
                          eglCreateContext(display, config, NULL, NULL)) == EGL_TRUE;
}

/* Whether the triangle shows. */
static int draw(GLuint buffer, const void *pointer) {
    unsigned char pixel[4];
    glClear(GL_COLOR_BUFFER_BIT);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    glVertexPointer(2, GL_FLOAT, 0, pointer);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    return pixel[0] == 255;
}

static int draw_round(int frees) {
    static void *blocks[BLOCKS];
    for (int i = 0; i < BLOCKS; i++) {
        blocks[i] = malloc(RESOURCE_SIZE);
    }
    GLuint buffer;
    glGenBuffers(1, &buffer);
    int shows = draw(0, memcpy(blocks[BLOCKS - 2], TRIANGLE, sizeof TRIANGLE));
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    for (int i = 0; frees && i <= CACHED_BLOCKS; i++) {
        free(blocks[i < CACHED_BLOCKS ? i : BLOCKS - 2]);
    }
    glBufferData(GL_ARRAY_BUFFER, sizeof TRIANGLE, TRIANGLE, GL_STATIC_DRAW);
    shows &= draw(buffer, NULL); /* the address is the same, so the driver takes no reference */
    shows &= draw(0, TRIANGLE);  /* it drops the references, and so destroys the buffer's data */
    shows &= draw(buffer, NULL);
    glDeleteBuffers(1, &buffer);
    return shows;
}

int main(int argc, char **argv) {
    (void)argv;
    if (!open_context()) {
        puts("no OpenGL context");
        return 2;
    }
    glEnableClientState(GL_VERTEX_ARRAY);
    int shows = 1;
    for (int round = 0; shows && round < ROUNDS; round++) {
        shows = draw_round(argc < 2);
    }
    puts(shows ? "pass" : "FAIL");
    return !shows;
}
