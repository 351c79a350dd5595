#include "gl/arb.h"

#include "base/memory.h"
#include "base/text.h"
#include "gl/arrays.h"
#include "gl/shading.h"
#include "gl/state.h"

#include <stdlib.h>
#include <string.h>

enum {
    FIRST_LIGHT_PARAMETER = 4, /* after the view-projection's columns */
    /* Generic attribute 8 + n may be the same register as texture coordinate n. */
    GENERIC_ATTRIBUTES = 8 + DC_ARB_TINT_UNIT
};

static const char DECLARATIONS[] = "!!ARBvp1.0\n"
                                   "ATTRIB tint = vertex.texcoord[3];\n"
                                   "ATTRIB model0 = vertex.texcoord[4];\n"
                                   "ATTRIB model1 = vertex.texcoord[5];\n"
                                   "ATTRIB model2 = vertex.texcoord[6];\n"
                                   "ATTRIB model3 = vertex.texcoord[7];\n"
                                   "PARAM tiny = 1e-30;\n"
                                   "TEMP local, world, clip, shade, n, x, y, z, sum, l, d, s;\n";

static const char TRANSFORM[] = "MUL world, model0, local.x;\n"
                                "MAD world, model1, local.y, world;\n"
                                "MAD world, model2, local.z, world;\n"
                                "MAD world, model3, local.w, world;\n"
                                "MUL clip, program.env[0], world.x;\n"
                                "MAD clip, program.env[1], world.y, clip;\n"
                                "MAD clip, program.env[2], world.z, clip;\n"
                                "MAD result.position, program.env[3], world.w, clip;\n"
                                "MUL shade, a_color, tint;\n"
                                "MUL shade, shade, a_instance_color;\n";

static const char MODEL_COLUMNS[] = "MOV x, model0;\nMOV y, model1;\nMOV z, model2;\n";

/* The inverse transpose but for its length: the cofactors, negated for a mirror. */
static const char COFACTORS[] = "XPD x.xyz, model1, model2;\n"
                                "XPD y.xyz, model2, model0;\n"
                                "XPD z.xyz, model0, model1;\n"
                                "DP3 s, model0, x;\n"
                                "SLT s, s, 0;\n"
                                "MAD s, s, -2, 1;\n"
                                "MUL local, local, s;\n";

/* Scaled by its largest component first, so that its square cannot underflow. */
static const char UNIT_NORMAL[] = "MUL n.xyz, x, local.x;\n"
                                  "MAD n.xyz, y, local.y, n;\n"
                                  "MAD n.xyz, z, local.z, n;\n"
                                  "ABS l.xyz, n;\n"
                                  "MAX s, l.x, l.y;\n"
                                  "MAX s, s, l.z;\n"
                                  "MAX s, s, tiny;\n"
                                  "RCP s, s.x;\n"
                                  "MUL n.xyz, n, s;\n"
                                  "DP3 s, n, n;\n"
                                  "MAX s, s, tiny;\n"
                                  "RSQ s, s.x;\n"
                                  "MUL n.xyz, n, s;\n"
                                  "MOV d.x, 1;\n";

/* d is 1, the distance, its square and its inverse. */
static void print_light(dc_text *text, uint32_t light) {
    const uint32_t position = FIRST_LIGHT_PARAMETER + DC_LIGHT_VECTORS(light);
    dc_text_print(text,
                  "MAD l.xyz, -world, program.env[%u].w, program.env[%u];\n"
                  "DP3 s, l, l;\n"
                  "MAX d.z, s, tiny;\n"
                  "RSQ d.w, d.z;\n"
                  "MUL d.y, d.z, d.w;\n"
                  "DP3 s.x, d, program.env[%u];\n"
                  "RCP s.x, s.x;\n"
                  "DP3 s.y, n, l;\n"
                  "MUL s.y, s.y, d.w;\n"
                  "MUL s.y, s.y, s.x;\n"
                  "MAX s.y, s.y, 0;\n"
                  "MAD sum, program.env[%u], s.y, sum;\n",
                  position, position, position + 2, position + 1);
}

static void print_inputs(dc_text *text, const dc_gl_shader *shader) {
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        float neutral[4];
        dc_slot_neutral(slot, neutral);
        if (shader->key.inputs & DC_SLOT_BIT(slot)) {
            dc_text_print(text, "ATTRIB a_%s = vertex.attrib[%u];\n", dc_slot_name(slot),
                          shader->locations[slot]);
        } else {
            dc_text_print(text, "PARAM a_%s = {%d, %d, %d, %d};\n", dc_slot_name(slot),
                          (int)neutral[0], (int)neutral[1], (int)neutral[2], (int)neutral[3]);
        }
    }
}

static void print_morphed(dc_text *text, dc_slot base, dc_slot first_target, uint32_t targets) {
    dc_text_print(text, "MOV local, a_%s;\n", dc_slot_name(base));
    for (uint32_t i = 0; i < targets; i++) {
        dc_text_print(text, "MAD local.xyz, a_%s, a_morph_weights.%c, local;\n",
                      dc_slot_name(first_target + i), "xyzw"[i]);
    }
}

static void print_vertex_program(dc_text *text, const dc_gl_shader *shader) {
    const dc_shader_key *key = &shader->key;
    dc_text_print(text, "%s", DECLARATIONS);
    print_inputs(text, shader);
    print_morphed(text, DC_SLOT_POSITION, DC_SLOT_MORPH_POSITION, key->morph_targets);
    dc_text_print(text, "%s", TRANSFORM);
    if (key->flags & DC_SHADER_LIT) {
        print_morphed(text, DC_SLOT_NORMAL, DC_SLOT_MORPH_NORMAL, key->morph_targets);
        dc_text_print(text, "%s%sMOV sum, program.env[%d];\n",
                      key->flags & DC_SHADER_NORMALS_BY_MODEL ? MODEL_COLUMNS : COFACTORS,
                      UNIT_NORMAL, FIRST_LIGHT_PARAMETER);
        for (uint32_t light = 0; light < key->lights; light++) {
            print_light(text, light);
        }
        dc_text_print(text,
                      "MUL shade.xyz, shade, sum;\nMAX shade, shade, 0;\nMIN shade, shade, 1;\n");
    }
    /* result.color would be clamped, and may have few bits. */
    dc_text_print(text, "MOV result.texcoord[0], a_uv;\n"
                        "MOV result.texcoord[1], a_overlay_uv;\n"
                        "MOV result.texcoord[2], shade;\nEND\n");
}

static void print_fragment_program(dc_text *text, const dc_gl_shader *shader) {
    static const struct {
        uint32_t flags; /* all are needed */
        const char *code;
    } steps[] = {
        {0, "!!ARBfp1.0\nOPTION ARB_precision_hint_nicest;\nTEMP texel, other;\nMOV texel, 1;\n"},
        {DC_SHADER_TEXTURE, "TEX texel, fragment.texcoord[0], texture[0], 2D;\n"},
        {DC_SHADER_OVERLAY, "TEX other, fragment.texcoord[1], texture[1], 2D;\n"
                            "LRP texel.xyz, other.w, other, texel;\n"},
        {0, "MUL texel, texel, fragment.texcoord[2];\n"},
        {DC_SHADER_CUTOFF, "SUB other, texel.w, program.env[0].x;\nKIL other;\n"},
        {DC_SHADER_OPAQUE, "MOV texel.w, 1;\n"},
        {0, "MOV result.color, texel;\nEND\n"},
    };
    for (size_t i = 0; i < DC_COUNT(steps); i++) {
        if (!(steps[i].flags & ~shader->key.flags)) {
            dc_text_print(text, "%s", steps[i].code);
        }
    }
}

static bool assemble(const dc_gl *gl, GLenum target, const dc_gl_shader *shader, GLuint *program,
                     dc_error *error) {
    dc_text text = {0};
    (target == GL_VERTEX_PROGRAM_ARB ? print_vertex_program : print_fragment_program)(&text,
                                                                                      shader);
    char *source = dc_text_take(&text, error);
    if (!source) {
        return false;
    }
    gl->GenProgramsARB(1, program);
    gl->BindProgramARB(target, *program);
    gl->ProgramStringARB(target, GL_PROGRAM_FORMAT_ASCII_ARB, (GLsizei)strlen(source), source);
    free(source);
    return dc_gl_check(gl, "loading an ARB program", error) ||
           dc_fail_in(error, "%s", (const char *)gl->GetString(GL_PROGRAM_ERROR_STRING_ARB));
}

static bool compile(const dc_gl *gl, dc_gl_shader *shader, dc_error *error) {
    return assemble(gl, GL_VERTEX_PROGRAM_ARB, shader, &shader->program, error) &&
           assemble(gl, GL_FRAGMENT_PROGRAM_ARB, shader, &shader->fragment_program, error);
}

const dc_shader_part dc_arb_programs = {.compile = compile, .most_inputs = GENERIC_ATTRIBUTES};

static void set_parameters(const dc_gl *gl, uint32_t first, uint32_t count, const float *vectors) {
    for (uint32_t i = 0; i < count; i++) {
        gl->ProgramEnvParameter4fvARB(GL_VERTEX_PROGRAM_ARB, first + i, vectors + (size_t)4 * i);
    }
}

static void switch_programs(const dc_gl *gl, bool on) {
    dc_gl_switch(gl, GL_VERTEX_PROGRAM_ARB, on);
    dc_gl_switch(gl, GL_FRAGMENT_PROGRAM_ARB, on);
}

static void bind(dc_gl_job *job, dc_batch *batch) {
    const dc_gl *gl = &job->gl;
    const dc_draw *draw = &batch->draw;
    if (!job->bound) {
        switch_programs(gl, true);
        set_parameters(gl, FIRST_LIGHT_PARAMETER, DC_MAX_LIGHT_VECTORS,
                       (const float *)job->lights[true]);
    }
    if (!job->bound || job->bound->shader != batch->shader) {
        gl->BindProgramARB(GL_VERTEX_PROGRAM_ARB, batch->shader->program);
        gl->BindProgramARB(GL_FRAGMENT_PROGRAM_ARB, batch->shader->fragment_program);
    }
    set_parameters(gl, 0, 4, draw->view_projection.m);
    gl->ProgramEnvParameter4fvARB(GL_FRAGMENT_PROGRAM_ARB, 0, (const float[4]){draw->alpha_cutoff});
    dc_shading_bind_inputs(job, batch);
}

static void unbind(dc_gl_job *job) {
    dc_arrays_unbind(job);
    switch_programs(&job->gl, false);
}

const dc_gl_pipeline dc_arb_pipeline = {dc_shading_prepare, bind, unbind};
