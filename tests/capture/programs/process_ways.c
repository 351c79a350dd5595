/* Programs that are awkward to watch. Where they are `wrong`, their matrices are transposed. */
#include "tests/capture/programs/ways.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void draw_once(bool wrong) {
    set_up_matrix_attribute(wrong);
    draw_mesh(INSTANCES);
}

static void crashes(bool wrong) {
    draw_once(wrong);
    raise(SIGKILL);
}

static void hangs(bool wrong) {
    draw_once(wrong);
    glFinish();
    pause();
}

static void only_flushes(bool wrong) {
    for (draw_once(wrong);; draw_mesh(INSTANCES)) {
        glFlush();
    }
}

static void draws_nothing(bool wrong) {
    set_up_matrix_attribute(wrong);
}

static void *draw_in_own_context(void *wrong) {
    stage_open(STAGE_CORE, SIDE, SIDE);
    draw_once(wrong != NULL);
    for (int i = 0; i < 200; i++) {
        draw_mesh(INSTANCES);
    }
    return NULL;
}

static void threads(bool wrong) {
    pthread_t others[2];
    pthread_create(&others[0], NULL, draw_in_own_context, NULL);
    pthread_create(&others[1], NULL, draw_in_own_context, wrong ? others : NULL);
    draw_once(false);
    pthread_join(others[0], NULL);
    pthread_join(others[1], NULL);
}

static void GLAPIENTRY print_message(GLenum source, GLenum type, GLuint id, GLenum severity,
                                     GLsizei length, const GLchar *message, const void *user) {
    (void)source, (void)type, (void)id, (void)severity, (void)user;
    printf("outcome: message %.*s\n", length, message);
}

static void has_pending_error(bool wrong) {
    set_up_matrix_attribute(wrong);
    glEnable(GL_DEBUG_OUTPUT);
    glDebugMessageCallback(print_message, NULL);
    glPixelStorei(GL_PACK_ALIGNMENT, 8);
    glLineWidth(-1);
    draw_mesh(INSTANCES);
    glCullFace(GL_NONE);
}

static void counts_primitives(bool wrong) {
    GLuint query, primitives;
    draw_once(wrong);
    glGenQueries(1, &query);
    glBeginQuery(GL_PRIMITIVES_GENERATED, query);
    draw_mesh(INSTANCES);
    glEndQuery(GL_PRIMITIVES_GENERATED);
    glGetQueryObjectuiv(query, GL_QUERY_RESULT, &primitives);
    printf("outcome: %u primitives\n", primitives);
}

static void writes_from_its_shader(bool wrong) {
    GLuint total = 0;
    draw_once(wrong);
    use_shader("layout(binding = 0) buffer B { uint total; }; vec4 count(vec4 p) { total += 1u; "
               "return p; }",
               "count(p)");
    glBindBufferBase(GL_SHADER_STORAGE_BUFFER, 0,
                     upload(GL_SHADER_STORAGE_BUFFER, &total, sizeof total));
    glDrawArrays(GL_POINTS, 0, 1);
    glMemoryBarrier(GL_ALL_BARRIER_BITS);
    glGetBufferSubData(GL_SHADER_STORAGE_BUFFER, 0, sizeof total, &total);
    printf("outcome: total %u\n", total);
}

static void deletes_what_it_uses(bool wrong) {
    GLint array, buffer, program;
    draw_once(wrong);
    glGetIntegerv(GL_VERTEX_ARRAY_BINDING, &array);
    glGetIntegerv(GL_ARRAY_BUFFER_BINDING, &buffer);
    glGetIntegerv(GL_CURRENT_PROGRAM, &program);
    glDeleteProgram((GLuint)program);
    draw_mesh(INSTANCES);
    glBindVertexArray(0);
    glDeleteBuffers(1, &(GLuint){(GLuint)buffer});
    glBindVertexArray((GLuint)array);
    draw_mesh(INSTANCES);
}

static void moves_at_random(bool wrong) {
    draw_once(wrong);
    const GLuint program = use_shader("uniform float x;", "p + vec4(x, 0, 0, 0)");
    glUniform1f(glGetUniformLocation(program, "x"), (float)(getpid() % 4096) / 8);
    draw_mesh(1);
}

static void hides_an_instance(bool wrong) {
    set_up_matrix_attribute(wrong);
    glBufferSubData(GL_ARRAY_BUFFER, (GLintptr)5 * MATRIX_BYTES, sizeof(float[12]), (float[12]){0});
    draw_mesh(INSTANCES);
}

const way process_ways[] = {
    {"hides-an-instance", hides_an_instance, NULL, STAGE_CORE},
    {"crashes", crashes, NULL, STAGE_CORE},
    {"hangs", hangs, NULL, STAGE_CORE},
    {"only-flushes", only_flushes, NULL, STAGE_CORE},
    {"draws-nothing", draws_nothing, NULL, STAGE_CORE},
    {"threads", threads, NULL, STAGE_CORE},
    {"has-pending-error", has_pending_error, NULL, STAGE_CORE},
    {"counts-primitives", counts_primitives, NULL, STAGE_CORE},
    {"writes-from-its-shader", writes_from_its_shader, NULL, STAGE_CORE},
    {"deletes-what-it-uses", deletes_what_it_uses, NULL, STAGE_CORE},
    {"moves-at-random", moves_at_random, NULL, STAGE_CORE},
    {0},
};
