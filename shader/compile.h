/* GLSL, through glslang, to a linked program in the IR. This header has what its users need: the
 * program's interface, and what depends on what. shader/ir.h has the code. */
#ifndef DC_SHADER_COMPILE_H
#define DC_SHADER_COMPILE_H

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

#define DC_MAX_COLOR_TARGETS 8
#define DC_MAX_CLIP_DISTANCES 8
#define DC_NOT_FOUND UINT32_MAX

typedef enum dc_stage {
    DC_STAGE_VERTEX,
    DC_STAGE_FRAGMENT,
    DC_STAGE_COUNT
} dc_stage;

/* One shader object. A stage may have several, and the fragment stage may have none. */
typedef struct dc_shader_text {
    dc_stage stage;
    const char *name; /* for messages: a file's, or "vertex shader" */
    const char *text;
} dc_shader_text;

/* As glBindFragDataLocationIndexed gave it. */
typedef struct dc_output_location {
    const char *name;
    uint32_t location, index;
} dc_output_location;

/* Where a driver put a member of a block whose layout is `shared` or `packed`, by GL's name for it.
 * A block with no such entries is laid out as std140. */
typedef struct dc_member_layout {
    const char *name;
    uint32_t offset, array_stride, matrix_stride;
} dc_member_layout;

typedef struct dc_program_text {
    const dc_shader_text *shaders;
    const dc_output_location *outputs;
    const dc_member_layout *members;
    /* The extensions' macros that the driver defines, with spaces between them. Only those that the
     * shaders mention matter. With NULL, they are glslang's. */
    const char *macros;
    uint32_t shader_count, output_count, member_count;
    bool es;        /* of the context: it decides what a shader with no #version is */
    bool separable; /* the stages come from a program pipeline, and each has uniforms of its own */
    bool for_study; /* it will not run, and keeps the code of all that its vertex shader writes */
} dc_program_text;

typedef enum dc_scalar {
    DC_SCALAR_FLOAT,
    DC_SCALAR_INT,
    DC_SCALAR_UINT,
    DC_SCALAR_BOOL /* a word that is 0 or not */
} dc_scalar;

/* What a variable has a say in. */
enum {
    DC_AFFECTS_POSITION = 1,
    DC_AFFECTS_FRAGMENTS = 2
};

/* What the code does with an input. */
enum {
    DC_PURPOSE_COORDINATES = 1, /* it flows into those of a texture lookup */
    DC_PURPOSE_DIRECTION = 2,   /* it flows into what is normalized */
    DC_PURPOSE_COLOR = 4,       /* its x, y and z flow into red, green and blue, and only so */
    DC_PURPOSE_COLUMN = 8 /* it is a mat4's first column; the next three bits are the others */
};

/* A scalar, vector or matrix, or an array of those, as GL's reflection lists it: "lights[1].color",
 * "bones" (with no "[0]"), "gl_ModelViewMatrix", "gl_MultiTexCoord4". */
typedef struct dc_shader_variable {
    const char *name;
    dc_scalar scalar;
    uint32_t rows, columns, length; /* `length` is 1 unless it is an array */
    /* Of its first 32-bit word among those of its kind. Its words follow with no padding, element
     * by element and column by column. */
    uint32_t first;
    uint32_t location; /* from a layout qualifier, or DC_NOT_FOUND */
    uint32_t stages;   /* a bit for each dc_stage that reads it */
    uint32_t affects, purposes;
} dc_shader_variable;

/* GL's texture targets. */
typedef enum dc_surface_kind {
    DC_SURFACE_1D,
    DC_SURFACE_2D,
    DC_SURFACE_3D,
    DC_SURFACE_CUBE,
    DC_SURFACE_RECTANGLE,
    DC_SURFACE_1D_ARRAY,
    DC_SURFACE_2D_ARRAY,
    DC_SURFACE_CUBE_ARRAY,
    DC_SURFACE_BUFFER,
    DC_SURFACE_MULTISAMPLE,
    DC_SURFACE_MULTISAMPLE_ARRAY,
    DC_SURFACE_KIND_COUNT
} dc_surface_kind;

/* Each element of an array of samplers is one: "shadows[2]". */
typedef struct dc_sampler_variable {
    const char *name;
    dc_surface_kind kind;
    dc_scalar scalar;
    bool shadow;
    uint32_t stages, affects;
} dc_sampler_variable;

/* A uniform or storage block. Each element of an array of blocks is one: "Lights[1]". */
typedef struct dc_block_variable {
    const char *name;
    bool storage;
    uint32_t size; /* in bytes, without a last array of no stated length */
    uint32_t stages, affects;
    const struct dc_block_part *parts; /* for dc_block_member */
    uint32_t part_count;
} dc_block_variable;

typedef enum dc_interpolation {
    DC_INTERPOLATION_SMOOTH,
    DC_INTERPOLATION_LINEAR, /* noperspective */
    DC_INTERPOLATION_FLAT
} dc_interpolation;

/* One word that the fragment shader reads from the vertex shader. */
typedef struct dc_varying {
    const char *name;
    uint32_t word; /* within that variable */
    dc_interpolation interpolation;
    bool centroid;
    bool
        is_color; /* gl_Color or gl_SecondaryColor, which glShadeModel and colour clamping affect */
    bool is_qualified; /* for those, the shader states the interpolation, and overrides glShadeModel
                        */
    uint32_t back;     /* for those, the varying with the back face's value, or DC_NOT_FOUND */
} dc_varying;

/* A linked program. It lists only what the code reads, and never changes once it is made. */
typedef struct dc_ir {
    dc_program_text text; /* its own copy */
    uint64_t hash;        /* of all of that */
    const dc_shader_variable *inputs, *uniforms;
    const dc_sampler_variable *samplers;
    const dc_block_variable *blocks;
    const dc_varying *varyings;
    uint32_t input_count, uniform_count, sampler_count, block_count, varying_count;
    uint32_t input_words, uniform_words;
    const uint32_t *initial_uniforms; /* their initializers, or zeros */
    const struct dc_ir_code *code;
} dc_ir;

/* Errors name the shader and its line. A shader that crashes glslang, or keeps it past a time
 * limit, is such an error too. Safe to call from any thread. */
dc_ir *dc_compile(const dc_program_text *text, dc_error *error);
void dc_ir_free(dc_ir *ir);

/* The member at that byte of a block, with no indices: "instances.tint". For padding it is "", and
 * the scalar is left alone. */
const char *dc_block_member(const dc_ir *ir, uint32_t block, uint32_t byte, dc_scalar *scalar);

#endif
