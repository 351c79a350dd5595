/* Seeded scenes whose programs draw with every kind of state. Needs the scratch folder. */
#ifndef DC_TESTS_RANDOM_PASSES_H
#define DC_TESTS_RANDOM_PASSES_H

#include <stdbool.h>
#include <stdint.h>

/* Writes the scene, and returns its path. Its picture shows the two colour targets, the depths and
 * the stencil side by side. A `portable` one has nothing on which right drivers may differ by more
 * than a few pixels. */
const char *write_random_passes(uint64_t seed, bool portable);

#endif
