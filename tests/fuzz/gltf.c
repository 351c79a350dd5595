/* glTF and GLB. */
#include "tests/fuzz/shared/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    exercise_file("golden/fuzzed.gltf", data, size);
    return 0;
}
