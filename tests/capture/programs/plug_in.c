/* A library that draws three times, each by another way to GL; the last is out of range. */
#include "tests/capture/programs/stage.h"

#include <dlfcn.h>

static __typeof__(glDrawArrays) *volatile stored = glDrawArrays;

__attribute__((visibility("default"))) void plug_in_draw(void);

void plug_in_draw(void) {
    stored(GL_TRIANGLES, 0, 9);
    ((__typeof__(glDrawArrays) *)dlsym(RTLD_DEFAULT, "glDrawArrays"))(GL_TRIANGLES, 0, 9);
    glDrawArraysInstanced(GL_TRIANGLES, 0, 90, 2);
}
