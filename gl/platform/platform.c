#include "gl/platform/platform.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

const char *dc_setting(const char *variable) {
    const char *value = getenv(variable);
    return value && *value ? value : NULL;
}

dc_gl_proc dc_library_function(void *library, const char *name) {
    /* ISO C has no cast from an object pointer to a function pointer. */
    void *address = dlsym(library, name);
    dc_gl_proc function;
    memcpy(&function, &address, sizeof function);
    return function;
}
