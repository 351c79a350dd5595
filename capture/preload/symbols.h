/* Finds the functions that the program would have got without this library. */
#ifndef DC_CAPTURE_PRELOAD_SYMBOLS_H
#define DC_CAPTURE_PRELOAD_SYMBOLS_H

#include <stdbool.h>

typedef void *dc_dlsym_function(void *handle, const char *name);
typedef void *dc_dlopen_function(const char *file, int mode);

dc_dlsym_function *dc_real_dlsym(void);
dc_dlopen_function *dc_real_dlopen(void);

/* Whether the address lies in this library. */
bool dc_symbol_is_ours(const void *address);

/* The symbol as the library that holds `address` would find it, and never a stand-in. */
void *dc_symbol_near(const void *address, const char *name);

/* What an exported stand-in calls. A plug-in's GL library may be outside the global scope. */
void *dc_symbol_exported(const char *name, const void *caller);

/* Loads a library that exports GL's core functions, for a program that has not done so yet. */
void dc_symbol_load_core(void);

#endif
