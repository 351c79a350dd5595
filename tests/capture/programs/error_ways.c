/* Programs whose calls GL rejects. Where they are right, the errors are harmless or meant. */
#include "tests/capture/programs/ways.h"

static GLuint bound(GLenum name) {
    GLint value = 0;
    glGetIntegerv(name, &value);
    return (GLuint)value;
}

static void only_draw(bool wrong) {
    set_up_matrix_attribute(false);
    glDrawArraysInstanced(GL_TRIANGLES, 0, 9, wrong ? -1 : 1);
}

static void no_vertex_array(bool wrong) {
    set_up_matrix_attribute(false);
    glBindVertexArray(wrong ? 0 : bound(GL_VERTEX_ARRAY_BINDING));
    glDrawElementsInstanced(GL_TRIANGLES, FIRST_PART_INDICES + SECOND_PART_INDICES,
                            GL_UNSIGNED_SHORT, NULL, 2);
}

static void samplers_share_a_unit(bool wrong) {
    const GLuint program = use_shader("uniform sampler2D a; uniform samplerCube b;",
                                      "p + texture(a, p.xy) * texture(b, p.xyz)");
    glUniform1i(glGetUniformLocation(program, "b"), !wrong);
    bind_mesh();
    glDrawArrays(GL_TRIANGLES, 0, 9);
}

static void tries_a_program(bool wrong) {
    const char *source = "#version 430\nvoid main() { gl_Position = misspelt; }";
    const GLuint shader = glCreateShader(GL_VERTEX_SHADER), program = glCreateProgram();
    glShaderSource(shader, 1, &source, NULL);
    glCompileShader(shader);
    glAttachShader(program, shader);
    glLinkProgram(program);
    set_up_matrix_attribute(false);
    const GLuint fallback = bound(GL_CURRENT_PROGRAM);
    glUseProgram(program);
    glUniform1i(0, 0);
    glEnableVertexAttribArray((GLuint)glGetAttribLocation(program, "w"));
    if (!wrong) {
        glUseProgram(fallback);
        glUniformMatrix4fv(0, 1, GL_FALSE, (float[16]){1, [5] = 1, [10] = 1, [15] = 9});
    }
    draw_mesh(INSTANCES);
}

static void tries_a_format(bool wrong) {
    set_up_matrix_attribute(false);
    bind_mesh();
    upload(GL_ARRAY_BUFFER, (float[16]){1, [5] = 1, [10] = 1, [15] = 1}, MATRIX_BYTES);
    glVertexAttribPointer(1, 16, GL_FLOAT, GL_FALSE, 0, NULL);
    if (!wrong) {
        point(1, 4, 4, MATRIX_BYTES, 0);
    }
    for (int frame = 0; frame < 3; frame++) {
        draw_mesh(1 + wrong);
        glFinish();
    }
}

static void overfills_a_buffer(bool wrong) {
    float matrices[2 * INSTANCES][16];
    fill_matrices(matrices, 2 * INSTANCES, false);
    set_up_matrix_attribute(false);
    glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof matrices, matrices);
    if (!wrong) {
        glBufferData(GL_ARRAY_BUFFER, sizeof matrices, matrices, GL_STREAM_DRAW);
    }
    draw_mesh(2 * INSTANCES);
}

static void tries_to_map(bool wrong) {
    float matrices[INSTANCES][16];
    fill_matrices(matrices, INSTANCES, false);
    set_up_matrix_attribute(false);
    if (!glMapBufferRange(GL_ARRAY_BUFFER, 0, 2 * sizeof matrices, GL_MAP_WRITE_BIT) && !wrong) {
        glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof matrices, matrices);
    }
    draw_mesh(INSTANCES);
}

static void uniform_type(bool wrong) {
    const GLuint program = use_shader("uniform float x;", "p + vec4(x, 0, 0, 0)");
    glUniform1i(glGetUniformLocation(program, "x"), 1);
    if (!wrong) {
        glUniform1f(glGetUniformLocation(program, "x"), 1.5F);
    }
    bind_mesh();
    draw_mesh(1);
}

static void misaligned_block(bool wrong) {
    use_shader("layout(std140, binding = 1) uniform B { vec4 q; };", "p + q");
    bind_mesh();
    const GLuint buffer = upload(GL_UNIFORM_BUFFER, (float[8]){0}, sizeof(float[8]));
    glBindBufferRange(GL_UNIFORM_BUFFER, 1, buffer, wrong, sizeof(float[4]));
    glBindBufferRange(GL_UNIFORM_BUFFER, 2, buffer, 1, sizeof(float[4]));
    draw_mesh(1);
}

static void tries_a_texture(bool wrong) {
    use_shader("uniform sampler2D a;", "p * texture(a, p.xy).a");
    GLuint textures[2];
    glGenTextures(2, textures);
    for (int i = 0; i < 2; i++) {
        glBindTexture(GL_TEXTURE_2D, textures[i]);
        glTexImage2D(GL_TEXTURE_2D, 0, i && !wrong ? GL_RGBA8 : 5, 1, 1, 0, GL_RGBA, GL_FLOAT,
                     NULL);
    }
    bind_mesh();
    draw_mesh(1);
}

static void probes_features(bool wrong) {
    set_up_matrix_attribute(false);
    const GLuint instances = bound(GL_ARRAY_BUFFER_BINDING);
    glEnable(GL_LIGHTING);
    bound(GL_MAX_LIGHTS);
    glBindBuffer(GL_LIGHT0, 0);
    glBufferData(GL_LIGHT0, 4, NULL, GL_STATIC_DRAW);
    glEnableVertexAttribArray((GLuint)-1);
    upload(GL_ARRAY_BUFFER, NULL, (size_t)-1);
    glBindBuffer(GL_ARRAY_BUFFER, instances);
    glBlendEquation(GL_LIGHT0);
    if (!wrong) {
        glGetError();
    }
    draw_mesh(INSTANCES);
}

const way error_ways[] = {
    {"only-draw", only_draw, "gl-error", STAGE_CORE},
    {"only-draw-es", only_draw, "gl-error", STAGE_ES},
    {"only-draw-no-error", only_draw, "gl-error", STAGE_NO_ERROR},
    {"no-vertex-array", no_vertex_array, "gl-error", STAGE_CORE},
    {"samplers-share-a-unit", samplers_share_a_unit, "gl-error", STAGE_CORE},
    {"tries-a-program", tries_a_program, "program-not-linked", STAGE_CORE},
    {"tries-a-format", tries_a_format, "gl-error", STAGE_CORE},
    {"overfills-a-buffer", overfills_a_buffer, "gl-error", STAGE_CORE},
    {"tries-to-map", tries_to_map, "gl-error", STAGE_CORE},
    {"uniform-type", uniform_type, "gl-error", STAGE_CORE},
    {"misaligned-block", misaligned_block, "gl-error", STAGE_CORE},
    {"tries-a-texture", tries_a_texture, "gl-error", STAGE_CORE},
    {"probes-features", probes_features, "gl-error", STAGE_CORE},
    {0},
};
