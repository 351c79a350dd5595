/* The table of techniques, and which of them a driver can run. */
#include "base/memory.h"
#include "base/nearest.h"
#include "gl/techniques/techniques.h"

const dc_technique *dc_technique_at(size_t index) {
    static const dc_technique *const techniques[] = {
        &dc_attribute_technique,
        &dc_position_attribute_technique,
        &dc_uniform_technique,
        &dc_uniform_array_technique,
        &dc_uniform_block_technique,
        &dc_texture_buffer_technique,
        &dc_storage_buffer_technique,
        &dc_indirect_technique,
        &dc_split_parts_technique,
        &dc_pseudo_technique,
        &dc_merged_technique,
        &dc_fixed_function_technique,
        &dc_es2_technique,
        &dc_es3_technique,
    };
    return index < DC_COUNT(techniques) ? techniques[index] : NULL;
}

const dc_technique *dc_technique_find(const char *name, dc_error *error) {
    dc_nearest nearest = {.word = name};
    for (size_t i = 0; dc_technique_at(i); i++) {
        if (dc_nearest_offer(&nearest, dc_technique_at(i)->name)) {
            return dc_technique_at(i);
        }
    }
    dc_error_set(
        error,
        "\"%s\" is not a technique; the nearest is \"%s\", and `drawcheck drivers` lists all", name,
        nearest.name);
    return NULL;
}

const char *dc_technique_name(const dc_technique *technique) {
    return technique->name;
}

const char *dc_technique_summary(const dc_technique *technique) {
    return technique->summary;
}

static bool runs_in(const dc_technique *technique, const dc_gl *gl, dc_error *error) {
    const dc_shader_part *part = technique->shader_part;
    if (!dc_gl_require(gl, technique->needs, error)) {
        return false;
    }
    return !part || !part->table_vectors || part->table_vectors(gl) > 0 ||
           dc_fail(error, "the driver's vertex shaders have no room for the table");
}

dc_gl_context *dc_technique_context(const dc_technique *technique, dc_gl_driver *driver,
                                    dc_error *error) {
    /* The reason given is that of the first context there is, or else of the first API. */
    bool has_reason = false;
    bool had_context = false;
    for (dc_gl_api api = 0; api < DC_GL_API_COUNT; api++) {
        if (!(technique->apis & DC_API_BIT(api))) {
            continue;
        }
        dc_error reason;
        dc_gl_context *context = dc_gl_driver_context(driver, api, &reason);
        if (context && runs_in(technique, &context->gl, &reason)) {
            return context;
        }
        if (!has_reason || (context && !had_context)) {
            *error = reason;
        }
        has_reason = true;
        had_context = had_context || context;
    }
    return NULL;
}

const dc_technique *dc_technique_default(dc_gl_driver *driver) {
    const dc_technique *const choices[] = {&dc_attribute_technique, &dc_es3_technique,
                                           &dc_es2_technique};
    for (size_t i = 0; i < DC_COUNT(choices); i++) {
        dc_error ignored;
        if (dc_technique_context(choices[i], driver, &ignored)) {
            return choices[i];
        }
    }
    return &dc_uniform_technique;
}
