/* Contexts from OSMesa. Its header is not needed to build, since Mesa 25.1 dropped it. */
#include "gl/platform/platform.h"

#include "base/memory.h"

#include <dlfcn.h>

enum {
    OSMESA_PROFILE = 0x33,
    OSMESA_CORE_PROFILE = 0x34,
    OSMESA_CONTEXT_MAJOR_VERSION = 0x36,
    OSMESA_CONTEXT_MINOR_VERSION = 0x37
};

typedef struct osmesa {
    dc_platform platform;
    void *(*CreateContextAttribs)(const int *attributes, void *share);
    GLboolean (*MakeCurrent)(void *context, void *pixels, GLenum type, GLsizei width,
                             GLsizei height);
    void (*DestroyContext)(void *context);
    dc_gl_proc (*GetProcAddress)(const char *name);
    uint8_t window[4]; /* one pixel, unused: all drawing goes to a framebuffer object */
} osmesa;

static void *create(dc_platform *platform, dc_gl_api api, dc_error *error) {
    static const int core[] = {OSMESA_PROFILE,
                               OSMESA_CORE_PROFILE,
                               OSMESA_CONTEXT_MAJOR_VERSION,
                               3,
                               OSMESA_CONTEXT_MINOR_VERSION,
                               3,
                               0};
    static const int compatibility[] = {0};
    if (api == DC_GL_ES3 || api == DC_GL_ES2) {
        dc_error_set(error, "OSMesa has no OpenGL ES; --driver egl may");
        return NULL;
    }
    return ((osmesa *)platform)
        ->CreateContextAttribs(api == DC_GL_CORE ? core : compatibility, NULL);
}

static bool make_current(dc_platform *platform, void *handle) {
    osmesa *self = (osmesa *)platform;
    return self->MakeCurrent(handle, handle ? self->window : NULL, GL_UNSIGNED_BYTE, 1, 1);
}

static void destroy(dc_platform *platform, void *handle) {
    ((osmesa *)platform)->DestroyContext(handle);
}

static dc_gl_proc lookup(void *platform, const char *name) {
    return ((osmesa *)platform)->GetProcAddress(name);
}

dc_platform *dc_osmesa_open(dc_error *error) {
    void *library = dlopen("libOSMesa.so.8", RTLD_LAZY | RTLD_LOCAL);
    if (!library) {
        dc_error_set(error, "%s (Debian's package is libosmesa6)", dlerror());
        return NULL;
    }
    osmesa self = {.platform = {create, make_current, destroy, lookup, false}};
#define LOAD(name) (self.name = (__typeof__(self.name))dc_library_function(library, "OSMesa" #name))
    if (!LOAD(CreateContextAttribs) || !LOAD(MakeCurrent) || !LOAD(DestroyContext) ||
        !LOAD(GetProcAddress)) {
        dc_error_set(error, "%s", dlerror());
        return NULL;
    }
    return dc_duplicate(&self, 1, sizeof self, error);
}
