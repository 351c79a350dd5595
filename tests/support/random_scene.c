/* No two calls for random numbers share an expression: C leaves their order to the compiler. */
#include "tests/support/random_scene.h"

#include "base/memory.h"
#include "tests/support/random_mesh.h"

#include <math.h>
#include <string.h>

/* Instances stand within this distance of the origin. */
#define FIELD 6.0

typedef struct maker {
    dc_scene *scene;
    dc_random random;
    unsigned features;
    dc_mat4 view_projection;
    float origin[3]; /* of the field, in the world */
    dc_error *error;
} maker;

static bool chance(maker *make, unsigned feature, uint32_t one_time_in) {
    return one_in(&make->random, one_time_in) && make->features & feature;
}

static void fill(maker *make, float *values, size_t count, double low, double high) {
    for (size_t i = 0; i < count; i++) {
        values[i] = random_float(&make->random, low, high);
    }
}

/* Returns the floats of a new buffer, which is bound to the slot. */
static float *bind_new(maker *make, dc_draw *draw, dc_slot slot, uint32_t components,
                       uint32_t count, uint32_t divisor, const void *data) {
    uint32_t buffer;
    void *bytes = dc_scene_add_buffer(
        make->scene, data, (uint64_t)count * components * sizeof(float), &buffer, make->error);
    if (bytes) {
        dc_draw_bind_floats(draw, slot, buffer, components, divisor);
    }
    return bytes;
}

static bool bind_random(maker *make, dc_draw *draw, dc_slot slot, uint32_t components,
                        uint32_t count, uint32_t divisor, double low, double high) {
    float *values = bind_new(make, draw, slot, components, count, divisor, NULL);
    if (values) {
        fill(make, values, (size_t)count * components, low, high);
    }
    return values;
}

static void aim_camera(maker *make) {
    dc_random *random = &make->random;
    const bool inside = chance(make, RANDOM_NASTY, 2);
    const double distance =
        inside ? dc_random_between(random, 0.5, 5) : dc_random_between(random, 8, 16);
    double direction[2];
    dc_sin_cos_degrees(one_in(random, 5) ? 0 : dc_random_between(random, 0, 360), direction,
                       direction + 1);
    const double height = distance * dc_random_between(random, inside ? 0.02 : 0.2, 1);
    const double target[3] = {make->origin[0], make->origin[1], make->origin[2]};
    const double eye[3] = {target[0] + distance * direction[0], target[1] + height,
                           target[2] + distance * direction[1]};
    const double roll = chance(make, RANDOM_NASTY, 3) ? dc_random_between(random, -1, 1) : 0;
    dc_mat4 view;
    dc_mat4_look_at(eye, target, (double[3]){roll * direction[1], 1, -roll * direction[0]}, &view);

    const double nears[] = {0.1, 0.5, 1, 0.01, 3};
    const double fars[] = {100, 1000, 14, 1e5, INFINITY};
    const bool nasty = make->features & RANDOM_NASTY;
    const double near = nears[dc_random_below(random, nasty ? 5 : 3)];
    const double far = fars[dc_random_below(random, nasty ? 5 : 2)];
    const double aspect = (double)make->scene->width / make->scene->height;
    const dc_mat4 projection =
        one_in(random, 8)
            ? dc_mat4_ortho(-FIELD * aspect, FIELD * aspect, -FIELD, FIELD, near, fmin(far, 100))
            : dc_mat4_perspective(dc_random_between(random, 30, nasty ? 120 : 70), aspect, near,
                                  far);
    make->view_projection = dc_mat4_multiply(&projection, &view);
}

static void add_lights(maker *make) {
    dc_scene *scene = make->scene;
    fill(make, scene->ambient, 3, 0, 0.4);
    const uint32_t most = one_in(&make->random, 4) ? DC_MAX_LIGHTS : 3;
    scene->light_count = dc_random_below(&make->random, most + 1);
    for (dc_light *light = scene->lights; light < scene->lights + scene->light_count; light++) {
        float *at = light->position;
        fill(make, at, 3, -FIELD, FIELD);
        fill(make, light->color, 3, 0, 1.5 / scene->light_count);
        fill(make, light->attenuation, 3, 0, 0.05);
        light->attenuation[0] = 1;
        at[3] = one_in(&make->random, 2) ? 1 : 0;
        const float length = sqrtf(at[0] * at[0] + at[1] * at[1] + at[2] * at[2]);
        for (int i = 0; i < 3; i++) {
            at[i] = at[3] == 0 ? at[i] / length : at[i] + make->origin[i];
        }
    }
}

static dc_draw *add_mesh(maker *make, const test_mesh *mesh, uint32_t instances) {
    dc_draw *draw = dc_scene_add_draw(make->scene, "random", make->error);
    bool ok = draw &&
              bind_new(make, draw, DC_SLOT_POSITION, 3, mesh->vertex_count, 0, mesh->positions) &&
              dc_scene_add_buffer(make->scene, mesh->indices, mesh->index_count * sizeof(uint16_t),
                                  &draw->index_buffer, make->error);
    for (uint32_t i = 0; ok && i < mesh->part_count; i++) {
        dc_part *part = dc_draw_add_part(draw, mesh->parts[i].index_count, make->error);
        ok = part;
        if (ok) {
            part->index_offset = mesh->parts[i].first_index * sizeof(uint16_t);
            part->base_vertex = (int32_t)mesh->parts[i].base_vertex;
            part->instance_count = instances;
        }
    }
    if (!ok) {
        return NULL;
    }
    draw->mode = mesh->mode;
    draw->index_size = sizeof(uint16_t);
    draw->view_projection = make->view_projection;
    return draw;
}

static bool add_sampler(maker *make, dc_draw *draw, dc_slot slot, const test_mesh *mesh,
                        float repeats) {
    dc_random *random = &make->random;
    dc_sampler *sampler = slot == DC_SLOT_UV ? &draw->texture : &draw->overlay;
    sampler->enabled = true;
    sampler->magnify = (dc_filter)dc_random_below(random, 2);
    sampler->minify = one_in(random, 3) ? (dc_filter)dc_random_below(random, 2) : sampler->magnify;
    sampler->mipmap = one_in(random, 2) ? (dc_mipmap)dc_random_below(random, 3) : DC_MIPMAP_NONE;
    sampler->wrap[0] = (dc_wrap)dc_random_below(random, 3);
    sampler->wrap[1] = one_in(random, 2) ? sampler->wrap[0] : (dc_wrap)dc_random_below(random, 3);
    const float shift = one_in(random, 2) ? 0 : random_float(random, -2, 1);
    const float scale = repeats * (one_in(random, 2) ? 1 : random_float(random, 0.1, 3));
    float *uvs = bind_new(make, draw, slot, 2, mesh->vertex_count, 0, mesh->uvs);
    for (uint32_t i = 0; uvs && i < 2 * mesh->vertex_count; i++) {
        uvs[i] = uvs[i] * scale + shift;
    }
    return uvs && add_random_texture(make->scene, random, &sampler->texture, make->error);
}

static bool add_morphs(maker *make, dc_draw *draw, uint32_t vertices, uint32_t instances) {
    draw->morph_targets = 1 + dc_random_below(&make->random, 2);
    bool ok = bind_random(make, draw, DC_SLOT_MORPH_WEIGHTS, 4, instances, 1, -1, 1);
    for (uint32_t i = 0; ok && i < draw->morph_targets; i++) {
        ok = bind_random(make, draw, DC_SLOT_MORPH_POSITION + i, 3, vertices, 0, -0.2, 0.2) &&
             (!draw->lit ||
              bind_random(make, draw, DC_SLOT_MORPH_NORMAL + i, 3, vertices, 0, -0.3, 0.3));
    }
    return ok;
}

static void choose_state(maker *make, dc_draw *draw) {
    dc_random *random = &make->random;
    draw->cull = one_in(random, 3) ? DC_CULL_BACK : DC_CULL_NONE;
    draw->alpha = chance(make, RANDOM_BLENDING, 4) ? DC_ALPHA_BLEND
                  : one_in(random, 2)              ? DC_ALPHA_OPAQUE
                                                   : DC_ALPHA_KEEP;
    draw->depth_read_only = draw->alpha == DC_ALPHA_BLEND && one_in(random, 2);
    if (chance(make, RANDOM_STATES, 4)) {
        draw->cull = (dc_cull)dc_random_below(random, 3);
        draw->clockwise_front = one_in(random, 2);
        draw->depth_test = (dc_depth_test)dc_random_below(random, 3);
        draw->depth_read_only = one_in(random, 3);
    }
}

static bool dress(maker *make, dc_draw *draw, const test_mesh *mesh, float repeats) {
    const uint32_t vertices = mesh->vertex_count;
    choose_state(make, draw);
    for (uint32_t i = 0; i < draw->part_count; i++) {
        fill(make, draw->parts[i].color, draw->alpha == DC_ALPHA_BLEND ? 4 : 3, 0.3, 1);
    }
    draw->lit = chance(make, RANDOM_LIGHTS, 2);
    const bool textured = chance(make, RANDOM_TEXTURES, 2);
    draw->alpha_cutoff =
        textured && one_in(&make->random, 3) ? random_float(&make->random, 0.1, 0.7) : 0;
    return (!one_in(&make->random, 2) ||
            bind_random(make, draw, DC_SLOT_COLOR, 4, vertices, 0, 0.3, 1)) &&
           (!draw->lit || bind_new(make, draw, DC_SLOT_NORMAL, 3, vertices, 0, mesh->normals)) &&
           (!textured || add_sampler(make, draw, DC_SLOT_UV, mesh, repeats)) &&
           (!chance(make, RANDOM_TEXTURES, textured ? 4 : 20) ||
            add_sampler(make, draw, DC_SLOT_OVERLAY_UV, mesh, repeats));
}

static bool add_ground(maker *make) {
    test_mesh mesh = {0};
    const bool huge = chance(make, RANDOM_NASTY, 2);
    mesh_add_shape(&mesh, huge || one_in(&make->random, 2) ? SHAPE_QUAD : SHAPE_TERRAIN,
                   &make->random);
    const float size =
        huge ? ldexpf(1.1F, 5 + (int)dc_random_below(&make->random, 10)) : 1.5F * (float)FIELD;
    dc_draw *draw = add_mesh(make, &mesh, 1);
    if (!draw) {
        return false;
    }
    const float below[3] = {make->origin[0], make->origin[1] - 0.5F, make->origin[2]};
    draw->parts[0].transform =
        dc_mat4_compose(below, (float[4]){0, 0, 0, 1}, (float[3]){size, 6, size});
    return dress(make, draw, &mesh, size / 4);
}

typedef enum arrangement {
    SCATTERED,
    UPRIGHT,
    STRETCHED, /* and mirrored */
    SHEARED,
    COPLANAR, /* from here on they are nasty */
    TILED,
    ARRANGEMENT_COUNT
} arrangement;

static dc_mat4 random_placement(maker *make, arrangement kind, uint32_t index, float size) {
    float place[3];
    float turn[4];
    float scale[3];
    fill(make, place, 3, -FIELD, FIELD);
    fill(make, turn, 4, -1, 1);
    fill(make, scale, 3, 0.5 * size, 1.5 * size);
    place[1] = kind == SCATTERED || kind == SHEARED ? fabsf(place[1]) / 2 : 0;
    if (kind == UPRIGHT || kind >= COPLANAR) {
        turn[0] = turn[2] = 0;
    }
    if (kind == STRETCHED) {
        scale[index % 3] *= random_float(&make->random, -3, 3);
    } else if (kind == TILED) {
        const uint32_t row = index / 8;
        place[0] = (float)(index % 8) - 4;
        place[2] = (float)(row % 8) - 4;
        turn[1] = 0;
        scale[0] = scale[1] = scale[2] = 1;
    } else {
        scale[1] = scale[2] = scale[0] = kind == COPLANAR ? 1 : scale[0];
    }
    for (int i = 0; i < 3; i++) {
        place[i] += make->origin[i];
    }
    dc_mat4 matrix = dc_mat4_compose(place, turn, scale);
    if (kind == SHEARED) {
        matrix.m[4] += random_float(&make->random, -size, size);
    }
    return matrix;
}

/* The buffers have an element for each instance and for each vertex, so any divisor is in range. */
static void make_mistake(maker *make, dc_draw *draw) {
    dc_random *random = &make->random;
    const uint32_t column = dc_random_below(random, 4);
    switch (dc_random_below(random, 5)) {
    case 0:
        draw->order = (dc_order)(1 + dc_random_below(random, 2));
        break;
    case 1:
        draw->attributes[DC_SLOT_MATRIX + column].divisor = 0;
        break;
    case 2:
        draw->attributes[DC_SLOT_MATRIX + column].divisor = 2 + dc_random_below(random, 3);
        break;
    case 3:
        draw->attributes[DC_SLOT_INSTANCE_COLOR].divisor = 0;
        break;
    default:
        draw->normals_by_model = draw->lit;
        break;
    }
}

static void choose_shapes(maker *make, test_mesh *mesh) {
    dc_random *random = &make->random;
    const uint32_t shapes = make->features & RANDOM_NASTY ? SHAPE_COUNT : SHAPE_SOUP;
    mesh_add_shape(mesh, (shape)dc_random_below(random, shapes), random);
    while (mesh->mode == DC_TRIANGLES && mesh->part_count < MESH_PARTS && one_in(random, 2)) {
        mesh_add_shape(mesh, (shape)dc_random_below(random, SHAPE_FAN), random);
    }
    if (chance(make, RANDOM_LINES, 6)) {
        mesh->mode = (dc_mode)dc_random_below(random, DC_TRIANGLES);
    }
}

static bool add_instances(maker *make) {
    dc_random *random = &make->random;
    test_mesh mesh = {0};
    choose_shapes(make, &mesh);
    const uint32_t most = one_in(random, 4) && mesh.mode >= DC_TRIANGLES ? 200 : 20;
    const uint32_t instances = 1 + dc_random_below(random, most);
    const uint32_t elements = DC_MAX(instances, mesh.vertex_count);
    const float size = random_float(random, 0.5, 3) / sqrtf(sqrtf((float)instances));
    const arrangement kind = (arrangement)dc_random_below(
        random, make->features & RANDOM_NASTY ? ARRANGEMENT_COUNT : COPLANAR);
    dc_draw *draw = add_mesh(make, &mesh, instances);
    float *matrices = draw ? bind_new(make, draw, DC_SLOT_MATRIX, 16, elements, 1, NULL) : NULL;
    if (!matrices || !bind_random(make, draw, DC_SLOT_INSTANCE_COLOR, 4, elements, 1, 0.4, 1) ||
        !dress(make, draw, &mesh, 1) ||
        (chance(make, RANDOM_MORPHS, 5) && !add_morphs(make, draw, mesh.vertex_count, instances))) {
        return false;
    }
    for (uint32_t i = 0; i < elements; i++) {
        const dc_mat4 matrix = random_placement(make, kind, i, size);
        memcpy(matrices + 16 * (size_t)i, matrix.m, sizeof matrix.m);
    }
    for (uint32_t i = 1; i < draw->part_count; i++) {
        float pose[10];
        fill(make, pose, DC_COUNT(pose), 0.3, 0.9);
        draw->parts[i].transform = dc_mat4_compose(pose, pose + 3, pose + 7);
    }
    draw->point_size =
        one_in(random, 3) ? random_float(random, 1, 8) : (float)(1 + dc_random_below(random, 6));
    if (chance(make, RANDOM_MISTAKES, 10)) {
        make_mistake(make, draw);
    }
    return true;
}

static dc_scene *finish(maker *make, bool ok) {
    if (!ok) {
        dc_scene_free(make->scene);
    }
    return ok ? make->scene : NULL;
}

dc_scene *random_scene(uint64_t seed, unsigned features, dc_error *error) {
    maker make = {.random = {seed}, .features = features, .error = error};
    const uint32_t width = 96 + dc_random_below(&make.random, 161);
    make.scene = dc_scene_create(width, 96 + dc_random_below(&make.random, 161), error);
    if (!make.scene) {
        return NULL;
    }
    fill(&make, make.scene->background, one_in(&make.random, 4) ? 4 : 3, 0, 0.4);
    if (chance(&make, RANDOM_NASTY, 10)) {
        fill(&make, make.origin, 3, -300, 300);
    }
    aim_camera(&make);
    if (features & RANDOM_LIGHTS) {
        add_lights(&make);
    }
    bool ok = one_in(&make.random, 3) || add_ground(&make);
    for (uint32_t draws = 1 + dc_random_below(&make.random, 3); ok && draws > 0; draws--) {
        ok = add_instances(&make);
    }
    return finish(&make, ok);
}

static void fill_crowd(maker *make, uint32_t side, float *matrices, float *colors) {
    for (uint32_t i = 0; i < side * side; i++) {
        const uint32_t row = i / side;
        float place[3];
        float turn[4];
        fill(make, place, 3, -0.4, 0.4);
        fill(make, turn, 4, -1, 1);
        place[0] += (float)(i % side) - (float)side / 2;
        place[1] += (float)row - (float)side / 2;
        place[2] *= 10;
        const dc_mat4 matrix = dc_mat4_compose(place, turn, (float[3]){0.55F, 0.55F, 0.55F});
        memcpy(matrices + 16 * (size_t)i, matrix.m, sizeof matrix.m);
        fill(make, colors + 4 * (size_t)i, 3, 0.2, 0.95);
        colors[4 * (size_t)i + 3] = 1;
    }
}

dc_scene *crowd_scene(uint64_t seed, uint32_t side, dc_error *error) {
    maker make = {.scene = dc_scene_create(512, 512, error), .random = {seed}, .error = error};
    dc_mat4 view;
    dc_mat4_look_at((double[3]){0, -0.3 * side, 1.3 * side}, (double[3]){0}, (double[3]){0, 1, 0},
                    &view);
    const dc_mat4 projection = dc_mat4_perspective(45, 1, 0.1 * side, 4.0 * side);
    make.view_projection = dc_mat4_multiply(&projection, &view);
    test_mesh mesh = {0};
    mesh_add_shape(&mesh, SHAPE_CUBE, &make.random);
    dc_draw *draw = make.scene ? add_mesh(&make, &mesh, side * side) : NULL;
    float *matrices = draw ? bind_new(&make, draw, DC_SLOT_MATRIX, 16, side * side, 1, NULL) : NULL;
    float *colors =
        matrices ? bind_new(&make, draw, DC_SLOT_INSTANCE_COLOR, 4, side * side, 1, NULL) : NULL;
    if (colors) {
        fill_crowd(&make, side, matrices, colors);
    }
    return finish(&make, colors);
}
