/* An OSMesa program that is linked to no GL library, and gets each function as loaders do. */
#include <GL/osmesa.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

int main(void) {
    static unsigned char pixels[16 * 16 * 4];
    static const float corners[] = {0, 0, 1, 0, 1, 1};
    /* Loaders pick an API by whether its functions are there already. */
    if (dlsym(RTLD_DEFAULT, "glXGetProcAddress") ||
        dlsym(dlopen(NULL, RTLD_LAZY), "eglMakeCurrent")) {
        fputs("found an API that is not loaded\n", stderr);
        return EXIT_FAILURE;
    }
    void *library = dlopen("libOSMesa.so.8", RTLD_LAZY | RTLD_LOCAL);
    __typeof__(OSMesaGetProcAddress) *get = dlsym(library, "OSMesaGetProcAddress");
#define GET(name) ((__typeof__(name) *)(void *)get(#name))
#define SYMBOL(name) ((__typeof__(name) *)dlsym(library, #name))
    GET(OSMesaMakeCurrent)
    (SYMBOL(OSMesaCreateContext)(OSMESA_RGBA, NULL), pixels, GL_UNSIGNED_BYTE, 16, 16);
    GET(glEnableClientState)(GL_VERTEX_ARRAY);
    GET(glVertexPointer)(2, GL_FLOAT, 0, corners);
    GET(glDrawArrays)(GL_TRIANGLES, 0, 3);
    SYMBOL(glDrawArrays)(GL_TRIANGLES, 0, 3);
    GET(glFinish)();
    return EXIT_SUCCESS;
}
