/* Sets up the vertex arrays, by pointer calls or by separate formats and bindings. */
#include "conform/compose/composer.h"

#include "base/memory.h"
#include "conform/cases/shader.h"

/* GL allows at least 2047, and an interleaved partner lies a little further on. */
#define LARGEST_RELATIVE_OFFSET 2000

typedef struct input {
    uint32_t location, binding;
    dc_input_format format;
    dc_input_source source;
    int64_t divisor;
} input;

static dc_argument type_argument(const dc_input_format *format) {
    static const char *const names[DC_TYPE_COUNT] = {
        [DC_FLOAT] = "GL_FLOAT",
        [DC_BYTE] = "GL_BYTE",
        [DC_UNSIGNED_BYTE] = "GL_UNSIGNED_BYTE",
        [DC_SHORT] = "GL_SHORT",
        [DC_UNSIGNED_SHORT] = "GL_UNSIGNED_SHORT",
        [DC_INT] = "GL_INT",
        [DC_UNSIGNED_INT] = "GL_UNSIGNED_INT",
        [DC_HALF_FLOAT] = "GL_HALF_FLOAT",
        [DC_DOUBLE] = "GL_DOUBLE",
        [DC_FIXED] = "GL_FIXED",
        [DC_INT_2_10_10_10_REV] = "GL_INT_2_10_10_10_REV",
        [DC_UNSIGNED_INT_2_10_10_10_REV] = "GL_UNSIGNED_INT_2_10_10_10_REV",
        [DC_UNSIGNED_INT_10F_11F_11F_REV] = "GL_UNSIGNED_INT_10F_11F_11F_REV"};
    return (dc_argument){.value = dc_gl_type((dc_type)format->type), .text = names[format->type]};
}

static dc_argument size_argument(const dc_input_format *format) {
    return format->components == DC_COMPONENTS_BGRA
               ? DC_NAMED(GL_BGRA)
               : dc_number(format->components == DC_COMPONENTS_FOUR ? 4 : format->components);
}

static dc_argument normalized_argument(const dc_input_format *format) {
    return format->conversion == DC_NORMALIZED ? DC_NAMED(GL_TRUE) : DC_NAMED(GL_FALSE);
}

static bool is_fixed_function(const dc_composer *self) {
    return self->test->technique == DC_BY_FIXED_FUNCTION;
}

/* Makes a call on the bound vertex array, or its twin that names the array first. */
static void call_on_array(dc_composer *self, dc_call_id bound, dc_call_id direct, size_t count,
                          const dc_argument *arguments) {
    dc_argument all[DC_MOST_ARGUMENTS] = {self->vertex_state->object};
    for (size_t i = 0; i < count; i++) {
        all[i + 1] = arguments[i];
    }
    if (self->test->binding == DC_BINDING_DIRECT) {
        dc_script_add(self->script, direct, all, count + 1);
    } else {
        dc_script_add(self->script, bound, arguments, count);
    }
}

#define ON_ARRAY(bound, direct, ...)                                                               \
    call_on_array(self, DC_CALL_##bound, DC_CALL_##direct,                                         \
                  DC_COUNT(((const dc_argument[]){__VA_ARGS__})),                                  \
                  (const dc_argument[]){__VA_ARGS__})

static void set_enabled(dc_composer *self, uint32_t location, bool enabled) {
    if (self->vertex_state->inputs[location].enabled == enabled) {
        return;
    }
    self->vertex_state->inputs[location].enabled = enabled;
    if (is_fixed_function(self)) {
        const dc_argument array = location ? DC_NAMED(GL_COLOR_ARRAY) : DC_NAMED(GL_VERTEX_ARRAY);
        dc_script_add(self->script,
                      enabled ? DC_CALL_EnableClientState : DC_CALL_DisableClientState, &array, 1);
    } else if (enabled) {
        ON_ARRAY(EnableVertexAttribArray, EnableVertexArrayAttrib, dc_number(location));
    } else {
        ON_ARRAY(DisableVertexAttribArray, DisableVertexArrayAttrib, dc_number(location));
    }
}

static void set_divisor(dc_composer *self, uint32_t binding, int64_t divisor) {
    if (self->vertex_state->bindings[binding].divisor == divisor) {
        return;
    }
    self->vertex_state->bindings[binding].divisor = divisor;
    if (self->test->binding == DC_BINDING_POINTER) {
        DC_CALL(self->script, VertexAttribDivisor, dc_number(binding), dc_number(divisor));
    } else {
        ON_ARRAY(VertexBindingDivisor, VertexArrayBindingDivisor, dc_number(binding),
                 dc_number(divisor));
    }
}

static void set_pointer(dc_composer *self, const input *wanted) {
    dc_script *script = self->script;
    const dc_argument location = dc_number(wanted->location);
    const dc_argument size = size_argument(&wanted->format);
    const dc_argument type = type_argument(&wanted->format);
    const dc_argument stride = dc_number(wanted->source.stride);
    const dc_argument pointer = wanted->source.pointer;
    DC_CALL(script, BindBuffer, DC_NAMED(GL_ARRAY_BUFFER), wanted->source.object);
    if (is_fixed_function(self)) {
        dc_script_add(script, wanted->location ? DC_CALL_ColorPointer : DC_CALL_VertexPointer,
                      (const dc_argument[]){size, type, stride, pointer}, 4);
    } else if (wanted->format.conversion == DC_AS_INTEGER) {
        DC_CALL(script, VertexAttribIPointer, location, size, type, stride, pointer);
    } else if (wanted->format.conversion == DC_AS_DOUBLE) {
        DC_CALL(script, VertexAttribLPointer, location, size, type, stride, pointer);
    } else {
        DC_CALL(script, VertexAttribPointer, location, size, type,
                normalized_argument(&wanted->format), stride, pointer);
    }
}

static void set_format(dc_composer *self, const input *wanted) {
    const dc_input_format *format = &wanted->format;
    const dc_argument location = dc_number(wanted->location);
    const dc_argument offset = dc_number((int64_t)format->relative_offset);
    if (format->conversion == DC_AS_INTEGER) {
        ON_ARRAY(VertexAttribIFormat, VertexArrayAttribIFormat, location, size_argument(format),
                 type_argument(format), offset);
    } else {
        ON_ARRAY(VertexAttribFormat, VertexArrayAttribFormat, location, size_argument(format),
                 type_argument(format), normalized_argument(format), offset);
    }
}

static void set_buffer(dc_composer *self, const input *wanted) {
    dc_script *script = self->script;
    const dc_input_source *source = &wanted->source;
    if (self->test->binding != DC_BINDING_MULTI) {
        ON_ARRAY(BindVertexBuffer, VertexArrayVertexBuffer, dc_number(wanted->binding),
                 source->object, source->pointer, dc_number(source->stride));
        return;
    }
    const int32_t stride = (int32_t)source->stride;
    const dc_argument offsets =
        dc_script_pointers(script, NULL, source->pointer, &(intptr_t){0}, 1);
    const dc_argument strides = dc_script_block(script, NULL, DC_BLOCK_I32, &stride, sizeof stride);
    DC_CALL(script, BindVertexBuffers, dc_number(wanted->binding), dc_number(1),
            dc_address_of(source->object), offsets, strides);
}

static void set_input(dc_composer *self, const input *wanted) {
    __typeof__(self->vertex_state->inputs[0]) *state =
        &self->vertex_state->inputs[wanted->location];
    dc_input_source *source = &self->vertex_state->bindings[wanted->binding].source;
    const dc_input_format *format = &wanted->format;
    const bool new_format = !state->described || state->format.type != format->type ||
                            state->format.components != format->components ||
                            state->format.conversion != format->conversion ||
                            state->format.relative_offset != format->relative_offset;
    const bool new_source = !dc_arguments_equal(source->object, wanted->source.object) ||
                            !dc_arguments_equal(source->pointer, wanted->source.pointer) ||
                            source->stride != wanted->source.stride;
    if (self->test->binding == DC_BINDING_POINTER) {
        if (new_format || new_source) {
            set_pointer(self, wanted);
        }
    } else {
        if (new_format) {
            set_format(self, wanted);
        }
        if (!state->described || state->binding != wanted->binding) {
            ON_ARRAY(VertexAttribBinding, VertexArrayAttribBinding, dc_number(wanted->location),
                     dc_number(wanted->binding));
        }
        if (new_source) {
            set_buffer(self, wanted);
        }
    }
    state->described = true;
    state->format = *format;
    state->binding = wanted->binding;
    *source = wanted->source;
    set_divisor(self, wanted->binding, wanted->divisor);
    set_enabled(self, wanted->location, true);
}

/* A separate binding never has its attribute's number, so that mixing them up shows. */
static input input_of(const dc_composer *self, dc_role role, uint32_t location, int64_t components,
                      int64_t divisor) {
    return (input){.location = location,
                   .binding = self->test->binding ? DC_SCRIPT_LOCATIONS - 1 - location : location,
                   .format = {.type = DC_FLOAT, .components = components},
                   .source = {dc_store_of(self, role)->object, dc_start_of(self, role),
                              self->data->arrays[role].stride},
                   .divisor = divisor};
}

static input tint_input(const dc_composer *self) {
    const dc_case *test = self->test;
    input tint =
        input_of(self, DC_ROLE_TINTS, (uint32_t)test->location, test->components, test->divisor);
    tint.format.type = test->type;
    tint.format.conversion = test->conversion;
    tint.source.pointer.value += self->pass->skipped * tint.source.stride;
    if (test->binding == DC_BINDING_POINTER && test->stride == DC_STRIDE_PACKED) {
        tint.source.stride = 0;
    }
    if (test->binding == DC_BINDING_RELATIVE) {
        const int64_t moved = DC_MIN(tint.source.pointer.value, LARGEST_RELATIVE_OFFSET);
        tint.source.pointer.value -= moved;
        tint.format.relative_offset = (uint64_t)moved;
    }
    return tint;
}

/* Sets `wanted`, on the binding of `host` if they step through one buffer together. */
static void set_beside(dc_composer *self, input wanted, const input *host) {
    const int64_t distance = wanted.source.pointer.value - host->source.pointer.value;
    const bool together = dc_arguments_equal(wanted.source.object, host->source.object) &&
                          wanted.source.stride == host->source.stride &&
                          wanted.divisor == host->divisor && distance >= 0 &&
                          distance - (int64_t)host->format.relative_offset < host->source.stride;
    if (self->test->binding && together) {
        wanted.binding = host->binding;
        wanted.source = host->source;
        wanted.format.relative_offset = (uint64_t)distance;
    }
    set_input(self, &wanted);
}

static void set_places(dc_composer *self, const input *tint) {
    const uint32_t location = dc_place_location(self->test);
    if (self->test->technique == DC_BY_POSITION) {
        set_beside(self, input_of(self, DC_ROLE_PLACES, location, 2, 1), tint);
        return;
    }
    const input first = input_of(self, DC_ROLE_PLACES, location, DC_COMPONENTS_FOUR, 1);
    for (uint32_t i = 0; i < 4; i++) {
        input column = input_of(self, DC_ROLE_PLACES, location + i, DC_COMPONENTS_FOUR, 1);
        column.source.pointer = dc_plus(column.source.pointer, sizeof(float[4]) * i);
        set_beside(self, column, &first);
    }
}

void dc_compose_inputs(dc_composer *self) {
    const dc_case_pass *pass = self->pass;
    const input tint = tint_input(self);
    if (pass->constant) {
        const float *value = self->data->tints.values[dc_tint_level(pass->constant, pass->version)];
        const dc_argument constant = dc_compose_floats(self, value, 4);
        set_enabled(self, tint.location, false);
        DC_CALL(self->script, VertexAttrib4fv, dc_number(tint.location), constant);
    } else {
        set_input(self, &tint);
    }
    set_beside(self, input_of(self, DC_ROLE_CORNERS, dc_corner_location(self->test), 2, 0), &tint);
    if (dc_case_places_by_array(self->test)) {
        set_places(self, &tint);
    }
    const dc_argument indices = dc_store_of(self, DC_ROLE_INDICES)->object;
    if (dc_case_takes(self->test, DC_TAKES_INDICES) &&
        !dc_arguments_equal(self->vertex_state->index_buffer, indices)) {
        self->vertex_state->index_buffer = indices;
        DC_CALL(self->script, BindBuffer, DC_NAMED(GL_ELEMENT_ARRAY_BUFFER), indices);
    }
}

void dc_compose_inputs_undone(dc_composer *self) {
    for (uint32_t i = 0; i < DC_SCRIPT_LOCATIONS; i++) {
        set_enabled(self, i, false);
        set_divisor(self, i, 0);
    }
}
