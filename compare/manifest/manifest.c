#include "compare/manifest/manifest.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

double dc_word_number(uint32_t word) {
    float value;
    memcpy(&value, &word, sizeof value);
    return isnormal(value) || value == 0 ? (double)value : (int32_t)word;
}

uint32_t dc_call_input_count(const dc_blobs *blobs, const dc_manifest_call *call) {
    return (uint32_t)(dc_blob_bytes(blobs, call->inputs).size / sizeof(dc_blob));
}

const dc_manifest_input *dc_call_input_at(const dc_blobs *blobs, const dc_manifest_call *call,
                                          uint32_t index) {
    static const dc_manifest_input NOTHING = {0};
    const dc_blob *blob = dc_blob_words(blobs, call->inputs, index, 1);
    const dc_bytes bytes = dc_blob_bytes(blobs, blob ? *blob : 0);
    return bytes.size == sizeof NOTHING ? (const dc_manifest_input *)bytes.data : &NOTHING;
}

bool dc_manifest_number_instances(dc_manifest *manifest, dc_error *error) {
    uint32_t *firsts = dc_allocate(manifest->call_count + (size_t)1, sizeof *firsts, error);
    manifest->first_instances = firsts;
    for (uint32_t i = 0; firsts && i < manifest->call_count; i++) {
        if (manifest->calls[i].instance_count > DC_MAX_MANIFEST_INSTANCES - firsts[i]) {
            return dc_fail(error, "a frame that is compared may have at most %u instances",
                           DC_MAX_MANIFEST_INSTANCES);
        }
        firsts[i + 1] = firsts[i] + manifest->calls[i].instance_count;
    }
    return firsts != NULL;
}

void dc_manifest_free(dc_manifest *manifest) {
    free(manifest->calls);
    free(manifest->instances);
    free(manifest->first_instances);
    *manifest = (dc_manifest){0};
}
