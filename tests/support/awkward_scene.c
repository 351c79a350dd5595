#include "tests/support/awkward_scene.h"

#include "base/memory.h"
#include "base/random.h"
#include "gl/functions.h"
#include "scene/element.h"
#include "scene/validate.h"
#include "tests/support/drawing.h"
#include "tests/support/testing.h"

enum {
    VERTICES = 10,
    INSTANCES = 6,
    STORED_INSTANCES = 12,
    MOST_RANDOM_ELEMENTS = STORED_INSTANCES
};

static uint8_t *add_bytes(dc_scene *scene, const void *data, size_t size, uint32_t *buffer) {
    dc_error error;
    uint8_t *bytes = dc_scene_add_buffer(scene, data, size, buffer, &error);
    assert_ok(bytes);
    return bytes;
}

static void bind_random(dc_scene *scene, dc_draw *draw, dc_slot slot, uint32_t components,
                        uint32_t divisor, double low, double high) {
    dc_random random = {slot};
    float values[MOST_RANDOM_ELEMENTS * 4];
    for (size_t i = 0; i < DC_COUNT(values); i++) {
        values[i] = (float)dc_random_between(&random, low, high);
    }
    bind_floats(scene, draw, slot, values, MOST_RANDOM_ELEMENTS, components, divisor);
}

static dc_mat4 *instance_matrices(const dc_scene *scene, const dc_draw *draw) {
    return (void *)scene->buffers[draw->attributes[DC_SLOT_MATRIX].buffer].data;
}

static void set_indices(dc_scene *scene, dc_draw *draw, uint32_t size, const void *indices,
                        uint32_t first_count, uint32_t second_count) {
    draw->index_size = size;
    add_bytes(scene, indices, (size_t)size * (first_count + second_count), &draw->index_buffer);
    draw->parts[0].count = first_count;
    draw->parts[1].count = second_count;
    draw->parts[1].index_offset = (uint64_t)size * first_count;
}

static dc_draw *add_base(dc_scene *scene) {
    static const float positions[VERTICES][3] = {
        {-1, -1, 0},      {1, -1, 0.2F},   {-1, 0, 0.1F},      {0.9F, 0, 0},    {-1, 0.2F, 0.3F},
        {-0.8F, 1, 0.5F}, {0, 0.1F, 0.4F}, {0.1F, 0.9F, 0.2F}, {1, 0.2F, 0.3F}, {0.8F, 1, 0.6F}};
    static const uint16_t indices[] = {0, 1, 2, 2, 1, 3, 0, 2, 1, 1, 2, 3, 2, 4, 5};
    dc_error error;
    dc_draw *draw = dc_scene_add_draw(scene, "awkward", &error);
    assert_ok(draw && dc_draw_add_part(draw, 0, &error) && dc_draw_add_part(draw, 0, &error));
    bind_floats(scene, draw, DC_SLOT_POSITION, (const float *)positions, VERTICES, 3, 0);
    set_indices(scene, draw, 2, indices, 6, 9);
    dc_mat4 matrices[STORED_INSTANCES];
    for (int i = 0; i < STORED_INSTANCES; i++) {
        const int row = i / 3;
        const float place[3] = {(float)(i % 3 - 1) * 1.7F, (float)row * 1.1F - 1.6F,
                                -6 - 0.31F * (float)i};
        const float turn[4] = {0.1F, 0.05F * (float)i, 0.09F * (float)i, 1};
        matrices[i] = dc_mat4_compose(place, turn, (const float[3]){1, 0.7F, 1.6F});
    }
    bind_floats(scene, draw, DC_SLOT_MATRIX, (const float *)matrices, STORED_INSTANCES, 16, 1);
    draw->view_projection = dc_mat4_perspective(50, (double)scene->width / scene->height, 1, 20);
    draw->parts[0].instance_count = draw->parts[1].instance_count = INSTANCES;
    draw->parts[1].base_vertex = 4;
    draw->parts[0].color[0] = draw->parts[1].color[2] = 0.5F;
    return draw;
}

static void plain(dc_scene *scene, dc_draw *draw) {
    (void)scene;
    draw->parts[1].color[0] = 0.5F;
    draw->parts[1].color[2] = 1;
}

static void colored(dc_scene *scene, dc_draw *draw) {
    bind_random(scene, draw, DC_SLOT_COLOR, 4, 0, 0.4, 1);
}

static void tinted(dc_scene *scene, dc_draw *draw) {
    bind_random(scene, draw, DC_SLOT_INSTANCE_COLOR, 4, 1, 0.4, 1);
}

static void overbright(dc_scene *scene, dc_draw *draw) {
    bind_random(scene, draw, DC_SLOT_COLOR, 3, 0, -0.5, 2);
}

static void add_sampler(dc_scene *scene, dc_draw *draw, dc_slot slot, dc_sampler *sampler) {
    dc_error error;
    dc_random random = {slot};
    uint8_t texels[4 * 4 * 4];
    for (size_t i = 0; i < sizeof texels; i++) {
        texels[i] = (uint8_t)(40 + dc_random_below(&random, 216));
    }
    sampler->enabled = true;
    assert_ok(
        dc_scene_add_texture(scene, &(dc_image){4, 4, texels}, true, &sampler->texture, &error));
    bind_random(scene, draw, slot, 2, 0, -0.5, 1.5);
}

static void textured(dc_scene *scene, dc_draw *draw) {
    draw->texture = (dc_sampler){.wrap = {DC_WRAP_MIRROR, DC_WRAP_REPEAT}};
    add_sampler(scene, draw, DC_SLOT_UV, &draw->texture);
}

static void overlaid(dc_scene *scene, dc_draw *draw) {
    draw->overlay = (dc_sampler){.magnify = DC_FILTER_LINEAR,
                                 .minify = DC_FILTER_LINEAR,
                                 .mipmap = DC_MIPMAP_LINEAR,
                                 .wrap = {DC_WRAP_CLAMP, DC_WRAP_MIRROR}};
    add_sampler(scene, draw, DC_SLOT_OVERLAY_UV, &draw->overlay);
}

static void masked(dc_scene *scene, dc_draw *draw) {
    textured(scene, draw);
    draw->alpha_cutoff = 0.4F;
    draw->alpha = DC_ALPHA_OPAQUE;
}

static void transparent(dc_scene *scene, dc_draw *draw) {
    (void)draw;
    scene->background[3] = 0.25F;
}

static void blended(dc_scene *scene, dc_draw *draw) {
    tinted(scene, draw);
    draw->alpha = DC_ALPHA_BLEND;
    draw->depth_read_only = true;
}

static void add_lights(dc_scene *scene, dc_draw *draw, uint32_t count) {
    draw->lit = true;
    bind_random(scene, draw, DC_SLOT_NORMAL, 3, 0, -0.3, 1);
    scene->ambient[0] = scene->ambient[2] = 0.2F;
    scene->light_count = count;
    const float share = 1.5F / (float)count;
    scene->lights[0] = (dc_light){{0.6F, 0, 0.8F, 0}, {share, share, 0}, {0}};
    for (uint32_t i = 1; i < count; i++) {
        scene->lights[i] =
            (dc_light){{(float)i - 2, 2, -3, 1}, {0, share, share}, {0.5F, 0.1F, 0.02F}};
    }
}

static void lit(dc_scene *scene, dc_draw *draw) {
    add_lights(scene, draw, 3);
}

static void floodlit(dc_scene *scene, dc_draw *draw) {
    add_lights(scene, draw, 11);
}

static void morphed(dc_scene *scene, dc_draw *draw) {
    draw->morph_targets = 2;
    bind_random(scene, draw, DC_SLOT_MORPH_WEIGHTS, 2, 1, -1, 1);
    for (uint32_t i = 0; i < draw->morph_targets; i++) {
        bind_random(scene, draw, DC_SLOT_MORPH_POSITION + i, 3, 0, -0.3, 0.3);
        bind_random(scene, draw, DC_SLOT_MORPH_NORMAL + i, 3, 0, -0.3, 0.3);
    }
}

static void jointed(dc_scene *scene, dc_draw *draw) {
    (void)scene;
    draw->parts[1].transform =
        dc_mat4_compose((const float[3]){0.2F, 0.1F, 0}, (const float[4]){0, 0, 0.2F, 1},
                        (const float[3]){0.8F, 1, 1});
}

static void sheared(dc_scene *scene, dc_draw *draw) {
    dc_mat4 shear = dc_mat4_identity();
    for (int i = 0; i < STORED_INSTANCES; i++) {
        shear.m[0] = i % 2 ? -1 : 1;
        shear.m[4] = 0.15F * (float)i;
        instance_matrices(scene, draw)[i] =
            dc_mat4_multiply(&instance_matrices(scene, draw)[i], &shear);
    }
}

static void flattened(dc_scene *scene, dc_draw *draw) {
    memset(&instance_matrices(scene, draw)[1].m[8], 0, 3 * sizeof(float));
    memset(&instance_matrices(scene, draw)[2].m[0], 0, 12 * sizeof(float));
}

static void projective(dc_scene *scene, dc_draw *draw) {
    instance_matrices(scene, draw)[1].m[3] = 0.1F;
}

static void culled(dc_scene *scene, dc_draw *draw) {
    (void)scene;
    draw->cull = DC_CULL_FRONT;
    draw->clockwise_front = true;
}

static void batched(dc_scene *scene, dc_draw *draw) {
    (void)scene;
    draw->parts[0].base_instance = 1;
    draw->parts[1].base_instance = 5;
    draw->parts[1].instance_count = 7;
}

static void divided(dc_scene *scene, dc_draw *draw) {
    bind_random(scene, draw, DC_SLOT_INSTANCE_COLOR, 3, 4, 0.3, 1);
    draw->attributes[DC_SLOT_MATRIX].divisor = 2;
}

/* As gltfpack writes them: normalized shorts, padded to eight bytes. */
static void quantized(dc_scene *scene, dc_draw *draw) {
    int16_t positions[1 + VERTICES][4] = {{0}};
    for (int vertex = 0; vertex < VERTICES; vertex++) {
        float value[4];
        dc_element_read(scene, &draw->attributes[DC_SLOT_POSITION], vertex, value);
        for (int i = 0; i < 3; i++) {
            positions[1 + vertex][i] = (int16_t)(value[i] * INT16_MAX);
        }
    }
    dc_attribute *position = &draw->attributes[DC_SLOT_POSITION];
    add_bytes(scene, positions, sizeof positions, &position->buffer);
    position->type = DC_SHORT;
    position->normalized = true;
    position->offset = position->stride = sizeof *positions;
}

static void desktop_types(dc_scene *scene, dc_draw *draw) {
    colored(scene, draw);
    dc_attribute *color = &draw->attributes[DC_SLOT_COLOR];
    color->type = DC_UNSIGNED_BYTE;
    color->bgra = color->normalized = true;
    double tints[STORED_INSTANCES][3];
    for (int i = 0; i < STORED_INSTANCES; i++) {
        tints[i][0] = tints[i][1] = tints[i][2] = 1 - 0.05 * i;
    }
    dc_attribute *tint = &draw->attributes[DC_SLOT_INSTANCE_COLOR];
    *tint = (dc_attribute){
        .enabled = true, .components = 3, .type = DC_DOUBLE, .stride = sizeof *tints, .divisor = 1};
    add_bytes(scene, tints, sizeof tints, &tint->buffer);
}

static void strideless(dc_scene *scene, dc_draw *draw) {
    tinted(scene, draw);
    draw->attributes[DC_SLOT_INSTANCE_COLOR].stride = 0;
}

static void restarted(dc_scene *scene, dc_draw *draw) {
    static const uint8_t indices[] = {0, 1, 2, 3, 0, 2, 1, 3, 255, 2, 4, 5};
    set_indices(scene, draw, 1, indices, 4, 8);
    draw->mode = DC_TRIANGLE_STRIP;
    draw->restart = true;
    draw->restart_index = 255;
}

static void rebased(dc_scene *scene, dc_draw *draw) {
    static const uint32_t indices[] = {70000, 70001, 70003, 70002, 2, 4, 5, 3, 9, 2, 1, 0};
    set_indices(scene, draw, 4, indices, 4, 8);
    draw->parts[0].base_vertex = -70000;
    draw->mode = DC_TRIANGLE_FAN;
    draw->restart = true;
    draw->restart_index = 9;
}

static void unindexed(dc_scene *scene, dc_draw *draw) {
    (void)scene;
    draw->index_size = 0;
    draw->mode = DC_TRIANGLE_STRIP;
    draw->parts[0].count = 4;
    draw->parts[1].count = 6;
    draw->parts[0].base_vertex = 0;
}

static void lines(dc_scene *scene, dc_draw *draw) {
    (void)scene;
    draw->mode = DC_LINE_LOOP;
}

static void points(dc_scene *scene, dc_draw *draw) {
    (void)scene;
    draw->mode = DC_POINTS;
    draw->point_size = 3;
}

static void emptied(dc_scene *scene, dc_draw *draw) {
    (void)scene;
    draw->parts[0].instance_count = 0;
}

static void reordered(dc_scene *scene, dc_draw *draw) {
    jointed(scene, draw);
    draw->order = DC_ORDER_VP_PART_INSTANCE;
}

static void column_disabled(dc_scene *scene, dc_draw *draw) {
    (void)scene;
    draw->attributes[DC_SLOT_MATRIX + 1].enabled = false;
}

static void divisor_missing(dc_scene *scene, dc_draw *draw) {
    (void)scene;
    draw->attributes[DC_SLOT_MATRIX].divisor = 0;
}

static void normals_by_model(dc_scene *scene, dc_draw *draw) {
    lit(scene, draw);
    draw->normals_by_model = true;
}

/* A second draw, in front, with none of the first one's state. This twist comes last. */
static void followed(dc_scene *scene, dc_draw *draw) {
    (void)draw;
    static const float corner[] = {2, 2, -0.9F, 30, 5, -0.9F, 9, 25, -0.9F};
    add_pixel_draw(scene, DC_TRIANGLES, corner, 3)->parts[0].color[1] = 0.25F;
}

const twist *twist_at(size_t index) {
#define TWIST(name, may_skip)                                                                      \
    { #name, name, may_skip }
    static const twist twists[] = {
        TWIST(plain, ""),
        TWIST(colored, ""),
        TWIST(tinted, ""),
        TWIST(overbright, "fixed-function"),
        TWIST(textured, ""),
        TWIST(overlaid, ""),
        TWIST(masked, ""),
        TWIST(transparent, ""),
        TWIST(blended, ""),
        TWIST(lit, ""),
        TWIST(floodlit, "fixed-function"),
        TWIST(morphed, ""),
        TWIST(jointed, ""),
        TWIST(sheared, ""),
        TWIST(flattened, "fixed-function"),
        TWIST(projective, "position-attribute fixed-function"),
        TWIST(culled, ""),
        TWIST(batched, ""),
        TWIST(divided, ""),
        TWIST(quantized, ""),
        TWIST(desktop_types, ""),
        TWIST(strideless, ""),
        TWIST(restarted, ""),
        TWIST(rebased, ""),
        TWIST(unindexed, ""),
        TWIST(lines, ""),
        TWIST(points, ""),
        TWIST(emptied, ""),
        TWIST(reordered, ""),
        TWIST(column_disabled, ""),
        TWIST(divisor_missing,
              "position-attribute uniform uniform-array uniform-block "
              "texture-buffer storage-buffer indirect pseudo merged fixed-function"),
        TWIST(normals_by_model, "fixed-function"),
        TWIST(followed, ""),
    };
    return index < DC_COUNT(twists) ? &twists[index] : NULL;
}

dc_scene *awkward_scene(const char *twists) {
    dc_error error;
    dc_scene *scene = empty_scene(81, 64);
    dc_draw *draw = add_base(scene);
    for (size_t i = 0; twist_at(i); i++) {
        if (dc_lists_word(twists, twist_at(i)->name)) {
            twist_at(i)->apply(scene, draw);
        }
    }
    assert_ok(dc_scene_validate(scene, &error) && dc_scene_check_ranges(scene, &error));
    return scene;
}
