#include "scene/draw_list.h"

#include "base/memory.h"
#include "scene/shading.h"

#include <stdlib.h>
#include <string.h>

dc_scene *dc_scene_create(uint32_t width, uint32_t height, dc_error *error) {
    dc_scene *scene =
        dc_image_check_size(width, height, error) ? dc_allocate(1, sizeof *scene, error) : NULL;
    if (scene) {
        *scene = (dc_scene){.width = width, .height = height, .background = {0, 0, 0, 1}};
    }
    return scene;
}

void dc_scene_free(dc_scene *scene) {
    if (!scene) {
        return;
    }
    for (uint32_t i = 0; i < scene->draw_count; i++) {
        free(scene->draws[i].parts);
    }
    for (uint32_t i = scene->borrowed_buffers; i < scene->buffer_count; i++) {
        free(scene->buffers[i].data);
    }
    for (uint32_t i = scene->borrowed_textures; i < scene->texture_count; i++) {
        dc_texture_free(&scene->textures[i]);
    }
    for (size_t i = 0; i < scene->kept_count; i++) {
        scene->kept[i].release(scene->kept[i].memory);
    }
    free(scene->kept);
    free(scene->draws);
    free(scene->buffers);
    free(scene->textures);
    free(scene);
}

dc_scene *dc_scene_derive(const dc_scene *original, dc_error *error) {
    dc_scene *scene = dc_duplicate(original, 1, sizeof *scene, error);
    if (!scene) {
        return NULL;
    }
    scene->buffer_capacity = scene->borrowed_buffers = scene->buffer_count;
    scene->texture_capacity = scene->borrowed_textures = scene->texture_count;
    scene->draw_capacity = original->draw_count;
    scene->draw_count = 0;
    scene->kept = NULL;
    scene->kept_count = scene->kept_capacity = 0;
    scene->buffers = dc_duplicate(original->buffers, scene->buffer_count, sizeof(dc_bytes), error);
    scene->textures =
        dc_duplicate(original->textures, scene->texture_count, sizeof(dc_texture), error);
    scene->draws = dc_duplicate(original->draws, original->draw_count, sizeof(dc_draw), error);
    bool ok = scene->buffers && scene->textures && scene->draws;
    while (ok && scene->draw_count < original->draw_count) {
        dc_draw *draw = &scene->draws[scene->draw_count++];
        draw->parts = dc_duplicate(draw->parts, draw->part_count, sizeof(dc_part), error);
        draw->part_capacity = draw->part_count;
        ok = draw->parts != NULL;
    }
    if (!ok) {
        dc_scene_free(scene);
        return NULL;
    }
    return scene;
}

void *dc_scene_keep(dc_scene *scene, void *memory, void (*release)(void *memory), dc_error *error) {
    if (memory && !DC_RESERVE(scene->kept, scene->kept_capacity, scene->kept_count + 1, error)) {
        release(memory);
        return NULL;
    }
    if (memory) {
        scene->kept[scene->kept_count++] = (struct dc_kept){memory, release};
    }
    return memory;
}

bool dc_scene_adopt_buffer(dc_scene *scene, dc_bytes bytes, uint32_t *index, dc_error *error) {
    if (!DC_RESERVE(scene->buffers, scene->buffer_capacity, scene->buffer_count + 1, error)) {
        free(bytes.data);
        return false;
    }
    *index = scene->buffer_count++;
    scene->buffers[*index] = bytes;
    return true;
}

uint8_t *dc_scene_add_buffer(dc_scene *scene, const void *data, uint64_t size, uint32_t *index,
                             dc_error *error) {
    dc_bytes bytes;
    if (!dc_bytes_create(&bytes, size, error) ||
        !dc_scene_adopt_buffer(scene, bytes, index, error)) {
        return NULL;
    }
    return data ? memcpy(bytes.data, data, size) : bytes.data;
}

bool dc_scene_add_texture(dc_scene *scene, const dc_image *image, bool mipmaps, uint32_t *index,
                          dc_error *error) {
    if (!DC_RESERVE(scene->textures, scene->texture_capacity, scene->texture_count + 1, error) ||
        !dc_texture_create(&scene->textures[scene->texture_count], image, mipmaps, error)) {
        return false;
    }
    *index = scene->texture_count++;
    return true;
}

static void copy_name(char *name, size_t room, const char *text) {
    size_t length = strnlen(text, room - 1);
    while (length > 0 && (text[length] & 0xc0) == 0x80) {
        length--;
    }
    memcpy(name, text, length);
    name[length] = '\0';
}

dc_draw dc_draw_create(const char *name) {
    dc_draw draw = {.mode = DC_TRIANGLES, .view_projection = dc_mat4_identity(), .point_size = 1};
    copy_name(draw.name, sizeof draw.name, name);
    draw.attributes[DC_SLOT_POSITION].constant[3] = 1;
    draw.attributes[DC_SLOT_NORMAL].constant[2] = 1;
    for (int i = 0; i < 4; i++) {
        draw.attributes[DC_SLOT_COLOR].constant[i] = 1;
        draw.attributes[DC_SLOT_INSTANCE_COLOR].constant[i] = 1;
        draw.attributes[DC_SLOT_MATRIX + i].constant[i] = 1;
    }
    return draw;
}

dc_draw *dc_scene_add_draw(dc_scene *scene, const char *name, dc_error *error) {
    if (!DC_RESERVE(scene->draws, scene->draw_capacity, scene->draw_count + 1, error)) {
        return NULL;
    }
    dc_draw *draw = &scene->draws[scene->draw_count++];
    *draw = dc_draw_create(name);
    return draw;
}

dc_part *dc_draw_add_part(dc_draw *draw, uint32_t count, dc_error *error) {
    if (!DC_RESERVE(draw->parts, draw->part_capacity, draw->part_count + 1, error)) {
        return NULL;
    }
    dc_part *part = &draw->parts[draw->part_count++];
    *part = (dc_part){.count = count,
                      .instance_count = 1,
                      .transform = dc_mat4_identity(),
                      .color = {1, 1, 1, 1}};
    return part;
}

void dc_draw_bind_floats(dc_draw *draw, dc_slot slot, uint32_t buffer, uint32_t components,
                         uint32_t divisor) {
    for (uint32_t first = 0; first < components; first += 4) {
        dc_attribute *attribute = &draw->attributes[slot + first / 4];
        attribute->enabled = true;
        attribute->normalized = attribute->bgra = false;
        attribute->components = (uint8_t)DC_MIN(components, 4);
        attribute->type = DC_FLOAT;
        attribute->buffer = buffer;
        attribute->stride = components * (uint32_t)sizeof(float);
        attribute->divisor = divisor;
        attribute->offset = first * sizeof(float);
    }
}

bool dc_draw_reads(const dc_draw *draw, dc_slot slot) {
    if (draw->shading) {
        return draw->shading->inputs[slot].input != DC_NOT_FOUND;
    }
    if (slot >= DC_SLOT_MORPH_NORMAL) {
        return draw->lit && (uint32_t)(slot - DC_SLOT_MORPH_NORMAL) < draw->morph_targets;
    }
    if (slot >= DC_SLOT_MORPH_POSITION) {
        return (uint32_t)(slot - DC_SLOT_MORPH_POSITION) < draw->morph_targets;
    }
    switch (slot) {
    case DC_SLOT_UV:
        return draw->texture.enabled;
    case DC_SLOT_OVERLAY_UV:
        return draw->overlay.enabled;
    case DC_SLOT_NORMAL:
        return draw->lit;
    case DC_SLOT_MORPH_WEIGHTS:
        return draw->morph_targets > 0;
    default:
        return true;
    }
}

const char *dc_slot_name(dc_slot slot) {
    static const char *const names[DC_SLOT_COUNT] = {"position",        "uv",
                                                     "color",           "matrix0",
                                                     "matrix1",         "matrix2",
                                                     "matrix3",         "instance_color",
                                                     "normal",          "overlay_uv",
                                                     "morph_weights",   "morph_position0",
                                                     "morph_position1", "morph_position2",
                                                     "morph_position3", "morph_normal0",
                                                     "morph_normal1",   "morph_normal2",
                                                     "morph_normal3"};
    return names[slot];
}
