/* Programs whose numbers change from frame to frame, and so fit a mistake now and then. Where they
 * are `wrong`, they fit it all the time. */
#include "tests/capture/programs/ways.h"

#include <stdint.h>

static void sprite_batch(bool wrong) {
    static const uint16_t quad[] = {0, 1, 2, 2, 3, 0};
    float corners[INSTANCES * 4][3] = {{0}};
    uint16_t indices[INSTANCES * 6];
    for (int i = 0; i < INSTANCES * 6; i++) {
        const int vertex = i / 6 * 4 + quad[i % 6], column = i / 6 + (vertex + 1) % 4 / 2;
        indices[i] = (uint16_t)vertex;
        corners[vertex][0] = (float)column - 6;
        corners[vertex][1] = (float)(vertex % 4 > 1);
    }
    use_shader("", "p");
    bind_mesh();
    glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, sizeof indices, indices, GL_STATIC_DRAW);
    for (int live = 1; live <= INSTANCES; live++) {
        glDrawElementsInstanced(GL_TRIANGLES, wrong ? 4 * INSTANCES : 6 * live, GL_UNSIGNED_SHORT,
                                NULL, 1 + wrong);
        glFinish();
    }
}

static void draw_second_part(int instances) {
    glDrawElementsInstancedBaseVertex(GL_TRIANGLES, SECOND_PART_INDICES, GL_UNSIGNED_SHORT,
                                      (void *)(FIRST_PART_INDICES * sizeof(uint16_t)), instances,
                                      SECOND_PART_BASE);
}

static void drawn_twice(bool wrong) {
    set_up_matrix_attribute(false);
    for (int live = INSTANCES; live > 1; live--) {
        draw_second_part(wrong ? INSTANCES / 2 : live);
        draw_second_part(wrong ? INSTANCES / 2 : live);
        glFinish();
    }
}

static void split_screen(bool wrong) {
    set_up_matrix_attribute(false);
    for (int half = 0; half < 2; half++) {
        glViewport(wrong ? 0 : half * SIDE / 2, 0, SIDE / 2, SIDE);
        draw_second_part(INSTANCES / 2);
    }
}

static void two_eyes(bool wrong) {
    set_up_matrix_attribute(false);
    use_shader("layout(location = 1) in mat4 w;",
               wrong ? "w * p" : "w * p + vec4(gl_InstanceID & 1, 0, 0, 0)");
    for (GLuint column = 0; column < 4; column++) {
        glVertexAttribDivisor(1 + column, 2);
    }
    draw_mesh(INSTANCES);
}

static void draw_bursts(bool wrong, bool new_buffers) {
    float matrices[INSTANCES][16];
    set_up_matrix_attribute(false);
    for (int frame = 0; frame < 4; frame++) {
        for (int i = 0; i < INSTANCES; i++) {
            fill_matrices(matrices + i, 1, false);
            matrices[i][12] += (float)(frame * (wrong ? 1 : i)) / 4;
        }
        if (new_buffers) {
            upload(GL_ARRAY_BUFFER, NULL, sizeof matrices);
            point(1, 4, 4, MATRIX_BYTES, 0);
        }
        glBufferSubData(GL_ARRAY_BUFFER, 0, sizeof matrices, matrices);
        draw_mesh(INSTANCES);
        glFinish();
    }
}

static void burst(bool wrong) {
    draw_bursts(wrong, false);
}

static void burst_in_new_buffers(bool wrong) {
    draw_bursts(wrong, true);
}

static void colours_to_spare(bool wrong) {
    use_shader("layout(location = 1) in mat4 w; layout(location = 0) in vec4 k;",
               "w * (shade = k, p)");
    bind_mesh();
    float matrices[INSTANCES][16];
    fill_matrices(matrices, INSTANCES, false);
    upload(GL_ARRAY_BUFFER, matrices, sizeof matrices);
    point(1, 4, 4, MATRIX_BYTES, 0);
    upload(GL_ARRAY_BUFFER, matrices, sizeof(float[10][4]));
    point(0, 1, 4, 0, 0);
    glVertexAttribDivisor(0, 0);
    for (int live = INSTANCES; live > 1; live--) {
        draw_mesh(wrong ? 10 : live);
        glFinish();
    }
}

const way frame_ways[] = {
    {"sprite-batch", sprite_batch, "count-from-vertices", STAGE_CORE},
    {"drawn-twice", drawn_twice, "base-instance-missing", STAGE_CORE},
    {"split-screen", split_screen, "base-instance-missing", STAGE_CORE},
    {"two-eyes", two_eyes, "divisor-wrong", STAGE_CORE},
    {"burst", burst, "first-transform-repeated", STAGE_CORE},
    {"burst-in-new-buffers", burst_in_new_buffers, "first-transform-repeated", STAGE_CORE},
    {"colours-to-spare", colours_to_spare, "divisor-missing", STAGE_CORE},
    {0},
};
