#include "scene/json/variables.h"

#include <stdlib.h>

#include "base/file.h"

const char *dc_add_under_free_key(json_t *object, const char *name, json_t *value) {
    dc_error error;
    char *key = dc_format(&error, "%s", name);
    /* Thousands of surfaces may have one name, so only the first few numbers are tried in turn. */
    for (size_t number = 2; key && json_object_get(object, key);
         number = number < 9 || number >= json_object_size(object) ? number + 1
                                                                   : json_object_size(object)) {
        free(key);
        key = dc_format(&error, "%s#%zu", name, number);
    }
    const char *added = json_object_set_new(object, key, value) == 0
                            ? json_object_iter_key(json_object_iter_at(object, key))
                            : NULL;
    free(key);
    return added;
}

static const char *variable_name(const dc_ir *ir, dc_variable_kind kind, uint32_t number) {
    switch (kind) {
    case DC_VARIABLE_INPUT:
        return number < ir->input_count ? ir->inputs[number].name : NULL;
    case DC_VARIABLE_UNIFORM:
        return number < ir->uniform_count ? ir->uniforms[number].name : NULL;
    case DC_VARIABLE_SAMPLER:
        return number < ir->sampler_count ? ir->samplers[number].name : NULL;
    default:
        return number < ir->block_count ? ir->blocks[number].name : NULL;
    }
}

bool dc_number_variables(const dc_ir *ir, json_t *numbers[DC_VARIABLE_KIND_COUNT]) {
    bool ok = true;
    for (dc_variable_kind kind = 0; kind < DC_VARIABLE_KIND_COUNT; kind++) {
        numbers[kind] = json_object();
        ok = ok && numbers[kind];
        for (uint32_t i = 0; ok && variable_name(ir, kind, i); i++) {
            ok = dc_add_under_free_key(numbers[kind], variable_name(ir, kind, i), json_integer(i));
        }
    }
    return ok;
}

void dc_free_variable_numbers(json_t *numbers[DC_VARIABLE_KIND_COUNT]) {
    for (dc_variable_kind kind = 0; kind < DC_VARIABLE_KIND_COUNT; kind++) {
        json_decref(numbers[kind]);
    }
}
