/* The program's fixed seeds. Each process, thread and library draws from a sequence of its own, so
 * that neither their order nor another's appetite changes what it gets. */
#ifndef DC_CAPTURE_CLOCK_CHANCE_H
#define DC_CAPTURE_CLOCK_CHANCE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* False, and fills nothing, if the caller is to have real chance. */
bool dc_chance_fill(const void *caller, void *bytes, size_t size);

/* The first in the parent, and the second with its result in the new thread. */
uint64_t dc_chance_seed_thread(void);
void dc_chance_start_thread(uint64_t seed);

void dc_chance_start_process(void);

#endif
