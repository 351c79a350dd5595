/* JSON scenes. They may name the seeds' files and the goldens' textures. */
#include "tests/fuzz/shared/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    exercise_file("golden/fuzzed.json", data, size);
    return 0;
}
