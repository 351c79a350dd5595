/* How this library stands in for the C library's functions, and for whom. */
#ifndef DC_CAPTURE_CLOCK_STAND_IN_H
#define DC_CAPTURE_CLOCK_STAND_IN_H

#include "capture/shared/clock.h"

#include <stdbool.h>

#define DC_THREAD_LOCAL _Thread_local __attribute__((tls_model("initial-exec")))

/* Starts a definition. The C name differs from the symbol, which headers may define inline. */
#define STAND_IN_AS(symbol, type, name, ...)                                                       \
    __attribute__((visibility("default"))) type stand_in_##name(__VA_ARGS__) __asm__(symbol);      \
    __attribute__((unused)) static __typeof__(&stand_in_##name) real_##name(void) {                \
        static void *_Atomic found;                                                                \
        if (!found) {                                                                              \
            found = dc_next_symbol(symbol);                                                        \
        }                                                                                          \
        return (__typeof__(&stand_in_##name))found;                                                \
    }                                                                                              \
    type stand_in_##name(__VA_ARGS__)
#define STAND_IN(type, name, ...) STAND_IN_AS(#name, type, name, __VA_ARGS__)
#define REAL(name) real_##name()

#define CALLER __builtin_return_address(0)

void *dc_next_symbol(const char *name);

/* Null in a process that keeps its real clock and chance. */
dc_clock_header *dc_clock_shared(void);
const char *dc_clock_shared_path(void);

/* The count of processes of the same executable that asked before this one. */
uint32_t dc_process_ordinal(void);

typedef enum dc_code_kind {
    DC_CODE_PROGRAM, /* gets the fixed clock and seeds */
    DC_CODE_DRIVER,  /* or another service, or cryptography: it must not disturb the program's */
    DC_CODE_OUTSIDE, /* any code in a process that is left alone */
} dc_code_kind;

dc_code_kind dc_code_kind_at(const void *caller);

static inline bool dc_is_program(const void *caller) {
    return dc_code_kind_at(caller) == DC_CODE_PROGRAM;
}

/* The same number for all code of one executable or library. */
uintptr_t dc_module_at(const void *caller);

/* Set in the threads that a driver starts, all of whose code counts as the driver's. */
extern DC_THREAD_LOCAL bool dc_is_driver_thread;

#endif
