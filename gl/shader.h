/* Shaders by feature flags: made from gl/shader.glsl on demand, and cached in the context. */
#ifndef DC_GL_SHADER_H
#define DC_GL_SHADER_H

#include "gl/context.h"
#include "gl/slots.h"

typedef enum dc_shader_flag {
    /* A shader can do without these, given neutral values. */
    DC_SHADER_FLAT_COLOR = 1 << 0,
    DC_SHADER_VARYING_COLOR = 1 << 1,
    DC_SHADER_TEXTURE = 1 << 2,
    DC_SHADER_OVERLAY = 1 << 3,
    DC_SHADER_LIT = 1 << 4,
    DC_SHADER_OPAQUE = 1 << 5,
    DC_SHADER_OPTIONAL = (1 << 6) - 1,
    /* These could move a vertex or cost the early depth test, so they must match. */
    DC_SHADER_PART_MATRIX = 1 << 6,
    DC_SHADER_CUTOFF = 1 << 7,
    DC_SHADER_POINT_SIZE = 1 << 8,
    DC_SHADER_NORMALS_BY_MODEL = 1 << 9,
    DC_SHADER_ORDER_INSTANCE_VP_PART = 1 << 10,
    DC_SHADER_ORDER_VP_PART_INSTANCE = 1 << 11
} dc_shader_flag;

typedef struct dc_gl_shader dc_gl_shader;

/* What a technique adds to the vertex shader, or has in place of GLSL. */
typedef struct dc_shader_part {
    /* Defines a_matrix if there are `matrix_inputs`; else TABLE(i), the table's ith vec4. */
    const char *source;
    const char *matrix_inputs[4]; /* attributes that stand where the matrix's columns would */
    dc_gl_feature feature;        /* that the source needs, if it came after GLSL 3.30 or ES 3.00 */
    uint32_t (*table_vectors)(const dc_gl *gl); /* TABLE_VECTORS: the most that fit; 0 for none */
    /* For programs that are not GLSL, and so never serve as supersets. */
    bool (*compile)(const dc_gl *gl, dc_gl_shader *shader, dc_error *error);
    uint32_t most_inputs;
} dc_shader_part;

typedef struct dc_shader_key {
    uint32_t flags;
    uint32_t lights; /* a set's size */
    uint32_t morph_targets;
    dc_slots inputs; /* the rest are neutral: vertex colour and instance colour are flags too */
    dc_slots tabled; /* the inputs that are read from the table, a record for each instance */
    const dc_shader_part *part;
} dc_shader_key;

typedef enum dc_uniform {
    DC_UNIFORM_VIEW_PROJECTION,
    DC_UNIFORM_PART,
    DC_UNIFORM_TINT,
    DC_UNIFORM_FLAT_COLOR,
    DC_UNIFORM_OUTPUT,
    DC_UNIFORM_POINT_SIZE,
    DC_UNIFORM_LIGHTS,
    DC_UNIFORM_TABLE,
    DC_UNIFORM_FIRST, /* the table's vec4 at which instance 0's record starts */
    DC_UNIFORM_COUNT
} dc_uniform;

enum {
    DC_TEXTURE_UNIT,
    DC_OVERLAY_UNIT,
    DC_TABLE_UNIT
};

/* The ambient colour, then each light's position, colour and attenuation. */
#define DC_LIGHT_VECTORS(lights) (1 + 3 * (lights))
#define DC_MAX_LIGHT_VECTORS DC_LIGHT_VECTORS(DC_MAX_LIGHTS)

struct dc_gl_shader {
    dc_shader_key key;
    GLuint program;
    GLuint fragment_program; /* only of ARB programs, which come in pairs */
    uint8_t locations[DC_SLOT_COUNT];
    GLint uniforms[DC_UNIFORM_COUNT];
    float values[DC_UNIFORM_LIGHTS * 4 + DC_MAX_LIGHT_VECTORS][4]; /* as last set */
    dc_gl_shader *next;
};

/* Rounds a number of lights up to 0, 1, 2, 4, 8 or 16. */
uint32_t dc_light_set(uint32_t lights);

/* The scene's lights, then spare ones of no intensity. Unlit, they leave a colour as it is. */
void dc_light_vectors(const dc_scene *scene, bool lit, float vectors[DC_MAX_LIGHT_VECTORS][4]);

/* Fails if the shader would have more inputs than the context. */
bool dc_shader_locations(const dc_gl *gl, const dc_shader_key *key,
                         uint8_t locations[DC_SLOT_COUNT], dc_error *error);

/* With `share`, the result may have more features than the key asks for. */
dc_gl_shader *dc_gl_shader_get(dc_gl_context *context, const dc_shader_key *key, bool share,
                               dc_error *error);

/* Sets a uniform up to DC_UNIFORM_LIGHTS, unless it has that value. The shader is in use. */
void dc_gl_shader_set(const dc_gl *gl, dc_gl_shader *shader, dc_uniform uniform,
                      const float *values);

/* Frees memory only: the programs go with their context. */
void dc_gl_shader_cache_free(dc_gl_shader *first);

#endif
