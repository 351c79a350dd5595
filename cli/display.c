#include "cli/display.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

void dc_hold_display(void) {
    const char *name = getenv("DISPLAY");
    void *xcb = name && name[0] == ':' ? dlopen("libxcb.so.1", RTLD_NOW | RTLD_LOCAL) : NULL;
    void *address = xcb ? dlsym(xcb, "xcb_connect") : NULL;
    if (address) {
        void *(*connect_to)(const char *display, int *screen);
        memcpy(&connect_to, &address, sizeof address);
        /* Closing it any earlier than exit would start the reset that this puts off. */
        static void *volatile connection;
        connection = connection ? connection : connect_to(name, NULL);
    }
}
