#include "gl/shader_source.h"

#include "base/embed.h"
#include "base/memory.h"
#include "base/text.h"

#include <stdio.h>

DC_EMBED(dc_shader_glsl, "gl/shader.glsl");

static bool is_old_dialect(const dc_gl *gl) {
    return gl->version < (gl->es ? 30 : 33);
}

static void print_version(dc_text *text, const dc_gl *gl, dc_gl_feature feature) {
    if (is_old_dialect(gl)) {
        dc_text_print(text, "#version %d\n", gl->es ? 100 : 120);
        return;
    }
    const int least = gl->es ? 30 : 33;
    dc_text_print(text, "#version %d0%s\n", feature == DC_GL_BASIC ? least : gl->version,
                  gl->es ? " es" : "");
    const char *extension = dc_gl_feature_extension(gl, feature);
    if (extension) {
        dc_text_print(text, "#extension %s : require\n", extension);
    }
}

/* Samplers are lowp unless told otherwise, and ES 2 need not have highp in fragment shaders. */
static const char ES_FRAGMENT_PRECISION[] = "#if __VERSION__ >= 300 || "
                                            "defined(GL_FRAGMENT_PRECISION_HIGH)\n"
                                            "precision highp float;\n"
                                            "precision highp sampler2D;\n"
                                            "#else\n"
                                            "precision mediump float;\n"
                                            "precision mediump sampler2D;\n"
                                            "#endif\n";

static void print_dialect(dc_text *text, const dc_gl *gl, bool is_vertex) {
    if (gl->es && !is_vertex) {
        dc_text_print(text, "%s", ES_FRAGMENT_PRECISION);
    }
    if (is_old_dialect(gl)) {
        dc_text_print(text, "#define ATTRIBUTE attribute\n#define VARYING varying\n"
                            "#define SAMPLE texture2D\n#define OUT_COLOR gl_FragColor\n");
    } else if (is_vertex) {
        dc_text_print(text, "#define ATTRIBUTE in\n#define VARYING out\n");
    } else {
        dc_text_print(text, "#define VARYING in\n#define SAMPLE texture\n"
                            "#define OUT_COLOR out_color\n"
                            "layout(location = 0) out vec4 out_color;\n");
    }
}

static void print_flags(dc_text *text, const dc_shader_key *key, bool is_vertex) {
    /* In the order of dc_shader_flag's bits. */
    static const char *const names[] = {"FLAT_COLOR",
                                        "VARYING_COLOR",
                                        "TEXTURE",
                                        "OVERLAY",
                                        "LIT",
                                        "OPAQUE",
                                        "PART_MATRIX",
                                        "CUTOFF",
                                        "POINT_SIZE",
                                        "NORMALS_BY_MODEL",
                                        "ORDER_INSTANCE_VP_PART",
                                        "ORDER_VP_PART_INSTANCE"};
    for (size_t i = 0; i < DC_COUNT(names); i++) {
        dc_text_print(text, "#define %s %u\n", names[i], key->flags >> i & 1);
    }
    dc_text_print(
        text,
        "#define VERTEX_STAGE %d\n#define LIGHTS %u\n#define MORPH_TARGETS %u\n"
        "#define VERTEX_COLOR %u\n#define INSTANCE_COLOR %u\n#define INSTANCE_MATRIX %u\n",
        is_vertex, key->lights, key->morph_targets, key->inputs >> DC_SLOT_COLOR & 1,
        key->inputs >> DC_SLOT_INSTANCE_COLOR & 1, key->inputs >> DC_SLOT_MATRIX & 1);
}

static bool is_column(dc_slot slot) {
    return (DC_SLOT_BIT(slot) & DC_MATRIX_SLOTS) != 0;
}

static bool replaces_matrix(const dc_shader_key *key) {
    return key->part && key->part->matrix_inputs[0];
}

bool dc_shader_input_name(const dc_shader_key *key, dc_slot slot, char name[DC_INPUT_NAME_SIZE]) {
    if (is_column(slot) && replaces_matrix(key)) {
        snprintf(name, DC_INPUT_NAME_SIZE, "%s", key->part->matrix_inputs[slot - DC_SLOT_MATRIX]);
        return true;
    }
    snprintf(name, DC_INPUT_NAME_SIZE, "a_%s", is_column(slot) ? "matrix" : dc_slot_name(slot));
    return !is_column(slot) || slot == DC_SLOT_MATRIX;
}

static void print_inputs(dc_text *text, const dc_shader_key *key) {
    uint32_t in_record = 0;
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        char name[DC_INPUT_NAME_SIZE];
        if (key->tabled & DC_SLOT_BIT(slot)) {
            dc_text_print(text, "#define a_%s TABLE(gl_InstanceID * %u + %u)\n", dc_slot_name(slot),
                          dc_slot_count(key->tabled), in_record++);
        } else if (!(key->inputs & DC_SLOT_BIT(slot))) {
            dc_text_print(text, "#define a_%s vec4(0.0, 0.0, %d.0, 0.0)\n", dc_slot_name(slot),
                          slot == DC_SLOT_NORMAL);
        } else if (dc_shader_input_name(key, slot, name)) {
            dc_text_print(text, "ATTRIBUTE %s %s;\n",
                          is_column(slot) && !replaces_matrix(key) ? "mat4" : "vec4", name);
        }
    }
    if (key->tabled & DC_MATRIX_SLOTS) {
        dc_text_print(text, "#define a_matrix mat4(a_matrix0, a_matrix1, a_matrix2, a_matrix3)\n");
    }
}

static void print_morph_sum(dc_text *text, const char *macro, dc_slot first, uint32_t targets) {
    dc_text_print(text, "#define %s (vec3(0.0)", macro);
    for (uint32_t i = 0; i < targets; i++) {
        dc_text_print(text, " + a_morph_weights[%u] * a_%s.xyz", i, dc_slot_name(first + i));
    }
    dc_text_print(text, ")\n");
}

char *dc_shader_source(const dc_gl *gl, const dc_shader_key *key, GLenum stage, dc_error *error) {
    const bool is_vertex = stage == GL_VERTEX_SHADER;
    const dc_shader_part *part = key->part;
    dc_text text = {0};
    print_version(&text, gl, part ? part->feature : DC_GL_BASIC);
    print_dialect(&text, gl, is_vertex);
    print_flags(&text, key, is_vertex);
    if (is_vertex) {
        print_inputs(&text, key);
        print_morph_sum(&text, "MORPH_POSITION", DC_SLOT_MORPH_POSITION, key->morph_targets);
        print_morph_sum(&text, "MORPH_NORMAL", DC_SLOT_MORPH_NORMAL, key->morph_targets);
    }
    if (is_vertex && part) {
        dc_text_print(&text, "#define TABLE_VECTORS %u\n%s",
                      part->table_vectors ? part->table_vectors(gl) : 0, part->source);
    }
    dc_text_print(&text, "%s", dc_shader_glsl);
    return dc_text_take(&text, error);
}
