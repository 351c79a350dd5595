#include "tests/support/drawing.h"

#include "base/memory.h"
#include "scene/validate.h"
#include "tests/support/testing.h"

dc_scene *empty_scene(uint32_t width, uint32_t height) {
    dc_error error;
    dc_scene *scene = dc_scene_create(width, height, &error);
    assert_ok(scene);
    return scene;
}

void bind_floats(dc_scene *scene, dc_draw *draw, dc_slot slot, const float *values, uint32_t count,
                 uint32_t components, uint32_t divisor) {
    dc_error error;
    uint32_t buffer;
    assert_ok(
        dc_scene_add_buffer(scene, values, sizeof(float) * count * components, &buffer, &error));
    dc_draw_bind_floats(draw, slot, buffer, components, divisor);
}

static dc_draw *add_draw(dc_scene *scene, dc_mode mode, const float *positions, uint32_t count,
                         uint32_t components) {
    dc_error error;
    dc_draw *draw = dc_scene_add_draw(scene, "test", &error);
    assert_ok(draw && dc_draw_add_part(draw, count, &error));
    draw->mode = mode;
    bind_floats(scene, draw, DC_SLOT_POSITION, positions, count, components, 0);
    return draw;
}

dc_draw *add_clip_space_draw(dc_scene *scene, dc_mode mode, const float *positions,
                             uint32_t count) {
    return add_draw(scene, mode, positions, count, 4);
}

dc_draw *add_pixel_draw(dc_scene *scene, dc_mode mode, const float *xyz, uint32_t count) {
    dc_draw *draw = add_draw(scene, mode, xyz, count, 3);
    draw->view_projection = dc_mat4_ortho(0, scene->width, scene->height, 0, 1, -1);
    return draw;
}

dc_image reference_image(const dc_scene *scene, const dc_renderer_options *options,
                         dc_pixel_id *ids) {
    dc_error error;
    dc_image image = {0};
    dc_renderer *renderer = dc_renderer_create(options, &error);
    assert_ok(renderer && dc_scene_validate(scene, &error) &&
              dc_render(renderer, scene, &image, ids, &error));
    dc_renderer_destroy(renderer);
    return image;
}

void assert_same_everywhere(dc_scene *scene) {
    dc_error error;
    const size_t pixels = (size_t)scene->width * scene->height;
    dc_pixel_id *ids = dc_allocate(2 * pixels, sizeof *ids, &error);
    assert_ok(ids);
    dc_image first = reference_image(scene, &(dc_renderer_options){.threads = 1}, ids);
    for (uint32_t isa = 0; dc_isa_name(isa); isa++) {
        dc_image other = reference_image(
            scene, &(dc_renderer_options){2 + 3 * isa, dc_isa_name(isa)}, ids + pixels);
        require(!memcmp(first.pixels, other.pixels, 4 * pixels), "%s has other colours",
                dc_isa_name(isa));
        require(!memcmp(ids, ids + pixels, pixels * sizeof *ids), "%s has other ids",
                dc_isa_name(isa));
        dc_image_free(&other);
    }
    dc_image_free(&first);
    free(ids);
    dc_scene_free(scene);
}
