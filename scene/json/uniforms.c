/* A program's uniforms: numbers, or what the camera and the part give. */
#include "base/memory.h"
#include "base/nearest.h"
#include "scene/json/program.h"

#include <stdlib.h>
#include <string.h>

enum {
    SOURCE_VIEW_PROJECTION,
    SOURCE_MODEL_VIEW_PROJECTION,
    SOURCE_VIEW,
    SOURCE_MODEL_VIEW,
    SOURCE_PROJECTION,
    SOURCE_EYE,
    SOURCE_PART_COLOR,
    SOURCE_PART_TRANSFORM
};

static const char *const SOURCES[] = {
    "view_projection", "model_view_projection", "view", "model_view", "projection", "eye",
    "part_color",      "part_transform",        NULL};

static void drop_source(dc_json_program *program, uint32_t uniform) {
    for (size_t i = 0; i < program->source_count; i++) {
        if (program->sources[i].uniform == uniform) {
            program->sources[i] = program->sources[--program->source_count];
        }
    }
}

static bool read_named_camera(dc_json_reader *reader, const dc_json *at, const char *name,
                              dc_camera *camera) {
    dc_json cameras;
    return dc_json_object(reader->root, "cameras", &cameras) &&
           (dc_json_has(&cameras, name) ? dc_read_camera(reader, &cameras, name, camera)
                                        : dc_json_fail_unknown(at, name, cameras.value, "camera"));
}

/* Such as "view_projection", or "sun.view_projection" for a named camera's. */
static bool read_source(dc_json_reader *reader, dc_json_program *program, const dc_json *at,
                        uint32_t number) {
    const char *text = json_string_value(at->value);
    const char *dot = strrchr(text, '.');
    dc_uniform_source source = {.uniform = number, .named = dot != NULL};
    if (!dc_choose(dot ? dot + 1 : text, SOURCES, &source.kind, reader->error)) {
        return dc_json_blame(at, NULL);
    }
    const dc_shader_variable *uniform = &program->ir->uniforms[number];
    const bool is_matrix = source.kind != SOURCE_EYE && source.kind != SOURCE_PART_COLOR;
    if (uniform->scalar != DC_SCALAR_FLOAT || uniform->length > 1 || uniform->rows < 3 ||
        is_matrix != (uniform->columns > 1)) {
        return dc_json_fail(at, NULL, "\"%s\" needs a uniform that is %s", text,
                            is_matrix ? "a mat4 or a mat3" : "a vec4 or a vec3");
    }
    char *name = dot ? dc_format(reader->error, "%.*s", (int)(dot - text), text) : NULL;
    const bool ok = (!dot || (name && read_named_camera(reader, at, name, &source.camera))) &&
                    DC_RESERVE(program->sources, program->source_capacity,
                               program->source_count + 1, reader->error);
    free(name);
    if (ok) {
        program->sources[program->source_count++] = source;
    }
    return ok;
}

static bool read_numbers(dc_json_reader *reader, const dc_json *at,
                         const dc_shader_variable *uniform, size_t element, uint32_t *words) {
    const size_t each = (size_t)uniform->rows * uniform->columns;
    if (element >= uniform->length) {
        return dc_json_fail(at, NULL, "the array has only %u elements", uniform->length);
    }
    const size_t room = (uniform->length - element) * each;
    uint32_t *first = words + uniform->first + element * each;
    if (each == 1 && !json_is_array(at->value) && !json_is_object(at->value)) {
        return dc_json_word(at, uniform->scalar, first);
    }
    dc_bytes given;
    if (!dc_read_words(reader, at, uniform->scalar, &given)) {
        return false;
    }
    const size_t count = given.size / sizeof *words;
    const bool fits = count > 0 && count <= room && count % each == 0;
    memcpy(first, given.data, fits ? given.size : 0);
    free(given.data);
    return fits ||
           (room == each
                ? dc_json_fail(at, NULL, "needs %zu numbers, not %zu", each, count)
                : dc_json_fail(at, NULL,
                               "has %zu numbers, but needs %zu for each of up to %zu elements",
                               count, each, room / each));
}

/* "bones[3]" starts at that element of "bones". */
static uint32_t find_array(const dc_json_program *program, const char *key, size_t *element) {
    const char *bracket = strrchr(key, '[');
    const size_t digits = bracket ? strspn(bracket + 1, "0123456789") : 0;
    if (!digits || strcmp(bracket + 1 + digits, "]") != 0) {
        return DC_NOT_FOUND;
    }
    const json_t *found =
        json_object_getn(program->numbers[DC_VARIABLE_UNIFORM], key, (size_t)(bracket - key));
    *element = found ? strtoul(bracket + 1, NULL, 10) : 0;
    return found ? (uint32_t)json_integer_value(found) : DC_NOT_FOUND;
}

static bool is_source(const dc_json *at) {
    return json_is_string(at->value) && !dc_json_is_special_number(at->value);
}

bool dc_read_uniforms(dc_json_reader *reader, dc_json_program *program, const dc_json *object) {
    dc_json uniforms;
    bool ok = dc_json_object(object, "uniforms", &uniforms);
    for (void *entry = json_object_iter(uniforms.value); ok && entry;
         entry = json_object_iter_next(uniforms.value, entry)) {
        const dc_json at = dc_json_member(&uniforms, json_object_iter_key(entry));
        size_t element = 0;
        uint32_t number = json_object_get(program->numbers[DC_VARIABLE_UNIFORM], at.key)
                              ? DC_NOT_FOUND
                              : find_array(program, at.key, &element);
        ok = number != DC_NOT_FOUND || dc_find_variable(program, DC_VARIABLE_UNIFORM, &at, &number);
        if (ok && number != DC_NOT_FOUND && at.value) {
            drop_source(program, number);
            ok = is_source(&at) ? read_source(reader, program, &at, number)
                                : read_numbers(reader, &at, &program->ir->uniforms[number], element,
                                               program->words);
        }
    }
    return ok;
}

/* A vector is the first column. */
static dc_mat4 value_of(unsigned kind, const dc_camera *camera, const dc_part *part) {
    switch (kind) {
    case SOURCE_VIEW_PROJECTION:
        return camera->view_projection;
    case SOURCE_MODEL_VIEW_PROJECTION:
        return dc_mat4_multiply(&camera->view_projection, &part->transform);
    case SOURCE_VIEW:
        return camera->view;
    case SOURCE_MODEL_VIEW:
        return dc_mat4_multiply(&camera->view, &part->transform);
    case SOURCE_PROJECTION:
        return camera->projection;
    case SOURCE_EYE:
        return (dc_mat4){{camera->eye[0], camera->eye[1], camera->eye[2], 1}};
    case SOURCE_PART_COLOR:
        return (dc_mat4){{part->color[0], part->color[1], part->color[2], part->color[3]}};
    default:
        return part->transform;
    }
}

static bool follow_source(dc_json_program *program, const dc_uniform_source *source,
                          const dc_camera *camera, const dc_part *part, dc_error *error) {
    const dc_shader_variable *uniform = &program->ir->uniforms[source->uniform];
    if (source->kind <= SOURCE_EYE &&
        !(source->kind <= SOURCE_MODEL_VIEW_PROJECTION ? camera->given : camera->has_eye)) {
        return dc_fail(error, "the uniform \"%s\" takes \"%s\", which needs a \"camera\"%s",
                       uniform->name, SOURCES[source->kind],
                       camera->given ? " with an \"eye\"" : "");
    }
    const dc_mat4 value = value_of(source->kind, camera, part);
    for (size_t column = 0; column < uniform->columns; column++) {
        memcpy(program->words + uniform->first + column * uniform->rows, value.m + 4 * column,
               uniform->rows * sizeof(float));
    }
    return true;
}

bool dc_give_uniforms(dc_json_reader *reader, dc_json_program *program, const dc_camera *camera,
                      dc_part *part) {
    for (size_t i = 0; i < program->source_count; i++) {
        const dc_uniform_source *source = &program->sources[i];
        if (!follow_source(program, source, source->named ? &source->camera : camera, part,
                           reader->error)) {
            return false;
        }
    }
    const size_t size = program->ir->uniform_words * sizeof(uint32_t);
    if (!program->drawn || memcmp(program->drawn, program->words, size) != 0) {
        program->drawn = dc_reader_keep(reader, program->words, size);
    }
    part->uniforms = program->drawn;
    part->transform = dc_mat4_identity();
    memcpy(part->color, (float[4]){1, 1, 1, 1}, sizeof part->color);
    return part->uniforms != NULL;
}
