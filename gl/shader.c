#include "gl/shader.h"

#include "base/memory.h"
#include "gl/program.h"
#include "gl/shader_source.h"

#include <stdlib.h>
#include <string.h>

uint32_t dc_light_set(uint32_t lights) {
    uint32_t set = lights ? 1 : 0;
    while (set < lights) {
        set *= 2;
    }
    return set;
}

void dc_light_vectors(const dc_scene *scene, bool lit, float vectors[DC_MAX_LIGHT_VECTORS][4]) {
    static const dc_light spare = {.position = {0, 0, 1, 0}, .attenuation = {1, 0, 0}};
    static const float white[3] = {1, 1, 1};
    memset(vectors, 0, DC_MAX_LIGHT_VECTORS * sizeof *vectors);
    memcpy(vectors[0], lit ? scene->ambient : white, sizeof white);
    vectors[0][3] = lit ? 1 : 0;
    for (uint32_t i = 0; i < DC_MAX_LIGHTS; i++) {
        const dc_light *light = lit && i < scene->light_count ? &scene->lights[i] : &spare;
        float(*own)[4] = &vectors[DC_LIGHT_VECTORS(i)];
        memcpy(own[0], light->position, sizeof light->position);
        memcpy(own[1], light->color, sizeof light->color);
        memcpy(own[2], (light->position[3] != 0 ? light : &spare)->attenuation,
               sizeof light->attenuation);
    }
}

/* How many features a shader has beyond those wanted; -1 if it cannot serve. */
static int surplus(const dc_shader_key *has, const dc_shader_key *wanted) {
    const uint32_t flags = has->flags ^ wanted->flags;
    const dc_slots inputs = has->inputs ^ wanted->inputs;
    const dc_slots moving =
        DC_MATRIX_SLOTS | DC_SLOT_BIT(DC_SLOT_MORPH_WEIGHTS) |
        (DC_SLOT_BIT(DC_SLOT_MORPH_NORMAL) - DC_SLOT_BIT(DC_SLOT_MORPH_POSITION));
    if (has->part != wanted->part || has->tabled != wanted->tabled ||
        has->morph_targets != wanted->morph_targets || has->lights < wanted->lights ||
        flags & (wanted->flags | ~(uint32_t)DC_SHADER_OPTIONAL) ||
        inputs & (wanted->inputs | moving)) {
        return -1;
    }
    return __builtin_popcount(flags) + (int)(dc_slot_count(inputs) + has->lights - wanted->lights);
}

static dc_gl_shader *find(dc_gl_shader *first, const dc_shader_key *key, bool share) {
    dc_gl_shader *best = NULL;
    int least = share ? INT32_MAX : 1;
    for (dc_gl_shader *shader = first; shader; shader = shader->next) {
        const int extra = surplus(&shader->key, key);
        if (extra >= 0 && extra < least) {
            best = shader;
            least = extra;
        }
    }
    return best;
}

static GLuint link_program(const dc_gl *gl, const dc_gl_shader *shader, dc_error *error) {
    const dc_shader_key *key = &shader->key;
    char names[DC_SLOT_COUNT][DC_INPUT_NAME_SIZE];
    const char *inputs[DC_SLOT_COUNT] = {0};
    DC_EACH_SLOT(slot, key->inputs & ~key->tabled) {
        if (dc_shader_input_name(key, slot, names[slot])) {
            inputs[shader->locations[slot]] = names[slot];
        }
    }
    char *vertex = dc_shader_source(gl, key, GL_VERTEX_SHADER, error);
    char *fragment = dc_shader_source(gl, key, GL_FRAGMENT_SHADER, error);
    const GLuint program =
        vertex && fragment ? dc_gl_program_link(gl, vertex, fragment, inputs, DC_SLOT_COUNT, error)
                           : 0;
    free(vertex);
    free(fragment);
    return program;
}

static void find_uniforms(const dc_gl *gl, dc_gl_shader *shader) {
    static const char *const names[DC_UNIFORM_COUNT] = {
        "u_view_projection", "u_part",   "u_tint",  "u_flat_color", "u_output",
        "u_point_size",      "u_lights", "u_table", "u_first"};
    static const char *const samplers[] = {[DC_TEXTURE_UNIT] = "u_texture",
                                           [DC_OVERLAY_UNIT] = "u_overlay",
                                           [DC_TABLE_UNIT] = "u_table_texture"};
    for (dc_uniform uniform = 0; uniform < DC_UNIFORM_COUNT; uniform++) {
        shader->uniforms[uniform] = gl->GetUniformLocation(shader->program, names[uniform]);
    }
    gl->UseProgram(shader->program);
    for (GLint unit = 0; unit < (GLint)DC_COUNT(samplers); unit++) {
        gl->Uniform1i(gl->GetUniformLocation(shader->program, samplers[unit]), unit);
    }
    gl->UseProgram(0);
}

static bool compile_glsl(const dc_gl *gl, dc_gl_shader *shader, dc_error *error) {
    shader->program = link_program(gl, shader, error);
    if (shader->program) {
        find_uniforms(gl, shader);
    }
    return shader->program != 0;
}

static bool is_glsl(const dc_shader_key *key) {
    return !key->part || !key->part->compile;
}

bool dc_shader_locations(const dc_gl *gl, const dc_shader_key *key,
                         uint8_t locations[DC_SLOT_COUNT], dc_error *error) {
    const uint32_t limit =
        is_glsl(key) ? (uint32_t)dc_gl_integer(gl, GL_MAX_VERTEX_ATTRIBS) : key->part->most_inputs;
    return dc_assign_locations(key->inputs & ~key->tabled, limit, locations, error);
}

dc_gl_shader *dc_gl_shader_get(dc_gl_context *context, const dc_shader_key *key, bool share,
                               dc_error *error) {
    const dc_gl *gl = &context->gl;
    share = share && is_glsl(key);
    dc_gl_shader *shader = find(context->shaders, key, share);
    if (shader) {
        return shader;
    }
    shader = dc_allocate(1, sizeof *shader, error);
    if (!shader) {
        return NULL;
    }
    shader->key = *key;
    /* One more choice lets it serve flat colours later. */
    shader->key.flags |= share ? DC_SHADER_FLAT_COLOR : 0;
    if (!dc_shader_locations(gl, key, shader->locations, error) ||
        !(is_glsl(key) ? compile_glsl : key->part->compile)(gl, shader, error)) {
        free(shader);
        return NULL;
    }
    shader->next = context->shaders;
    context->shaders = shader;
    return shader;
}

void dc_gl_shader_set(const dc_gl *gl, dc_gl_shader *shader, dc_uniform uniform,
                      const float *values) {
    const bool is_matrix = uniform <= DC_UNIFORM_PART;
    const uint32_t vectors = uniform == DC_UNIFORM_LIGHTS ? DC_LIGHT_VECTORS(shader->key.lights)
                             : is_matrix                  ? 4
                                                          : 1;
    const GLint location = shader->uniforms[uniform];
    void *last = shader->values[(size_t)uniform * 4];
    const size_t size = vectors * sizeof *shader->values;
    if (location < 0 || memcmp(last, values, size) == 0) {
        return;
    }
    memcpy(last, values, size);
    if (is_matrix) {
        gl->UniformMatrix4fv(location, 1, GL_FALSE, values);
    } else {
        gl->Uniform4fv(location, (GLsizei)vectors, values);
    }
}

void dc_gl_shader_cache_free(dc_gl_shader *first) {
    while (first) {
        dc_gl_shader *next = first->next;
        free(first);
        first = next;
    }
}
