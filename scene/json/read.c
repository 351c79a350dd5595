/* The top level of a scene file, and its list of draws. */
#include "base/limits.h"
#include "scene/json/names.h"
#include "scene/json/reader.h"
#include "scene/source/framing.h"
#include "scene/validate.h"

static bool check_version(const dc_json *root) {
    uint32_t version = DC_SCENE_VERSION;
    return dc_json_count(root, "version", 1, UINT32_MAX, &version) &&
           (version == DC_SCENE_VERSION ||
            dc_json_fail(root, "version",
                         "is %u, and this drawcheck reads version %d: get a newer one", version,
                         DC_SCENE_VERSION));
}

static bool create_scene(dc_json_reader *reader, const dc_json *root) {
    float size[2] = {DC_DEFAULT_SIDE, DC_DEFAULT_SIDE};
    if (!dc_read_vector(reader, root, "size", 2, 2, size)) {
        return false;
    }
    uint32_t sides[2];
    for (int i = 0; i < 2; i++) {
        sides[i] = size[i] >= 0 && size[i] < (float)INT32_MAX ? (uint32_t)size[i] : 0;
        if ((float)sides[i] != size[i]) {
            return dc_json_fail(root, "size", "%g is not a whole number from 1 to the limit of %u",
                                size[i], DC_MAX_IMAGE_SIDE);
        }
    }
    if (!dc_source_create_scene(reader->source, sides[0], sides[1])) {
        return dc_json_blame(root, "size");
    }
    reader->scene = reader->source->scene;
    return dc_read_vector(reader, root, "background", 3, 4, reader->scene->background) &&
           dc_json_flag(root, "blank", &reader->scene->blank);
}

static bool tint_parts(dc_json_reader *reader, const dc_json *at, const dc_draw *draw) {
    float color[4] = {1, 1, 1, 1};
    const bool ok = dc_read_vector(reader, at, "color", 3, 4, color);
    for (uint32_t i = 0; i < draw->part_count; i++) {
        for (int channel = 0; channel < 4; channel++) {
            draw->parts[i].color[channel] *= color[channel];
        }
    }
    return ok;
}

static bool read_draw(dc_json_reader *reader, const dc_json *at, const dc_mat4 *view_projection) {
    const dc_json mesh = dc_json_member(at, "mesh");
    const dc_json instances = dc_json_member(at, "instances");
    const char *name = json_is_string(mesh.value) ? json_string_value(mesh.value) : "";
    if (!dc_json_check_keys(at, DC_NAMES("mesh", "instances", "texture", "alpha_cutoff", "cull",
                                         "overlay", "alpha", "color", "lit", "point_size",
                                         "front_face", "depth_test", "depth_write", "camera",
                                         "name", "multiply_order", "normals_by_model")) ||
        !dc_json_require(at, "mesh") || !dc_json_text(at, "name", &name)) {
        return false;
    }
    const dc_json_mesh *model = dc_find_mesh(reader, &mesh);
    dc_draw *draw = model ? dc_source_add_draw(reader->source, &model->draw, name) : NULL;
    if (!draw || !dc_read_state(reader, at, draw)) {
        return false;
    }
    if (draw->overlay.enabled && !model->raw && !draw->attributes[DC_SLOT_OVERLAY_UV].enabled) {
        draw->attributes[DC_SLOT_OVERLAY_UV] = draw->attributes[DC_SLOT_UV];
    }
    draw->view_projection = *view_projection;
    return dc_read_camera(reader, at, &draw->view_projection) && tint_parts(reader, at, draw) &&
           dc_read_instances(reader, &instances, draw);
}

static bool frame_draws_without_camera(const dc_json_reader *reader, const dc_json *draws) {
    dc_mat4 view_projection;
    bool framed = false;
    for (uint32_t i = 0; i < reader->scene->draw_count; i++) {
        const dc_json draw = dc_json_item(draws, i);
        if (dc_json_has(&draw, "camera")) {
            continue;
        }
        if (!framed && !dc_fit_camera(reader->scene, &view_projection, reader->error)) {
            return false;
        }
        framed = true;
        reader->scene->draws[i].view_projection = view_projection;
    }
    return true;
}

static bool read_draws(dc_json_reader *reader, const dc_json *root) {
    dc_mat4 view_projection = dc_mat4_identity();
    dc_json draws;
    bool ok = dc_read_camera(reader, root, &view_projection) && dc_json_list(root, "draws", &draws);
    for (size_t i = 0; ok && i < json_array_size(draws.value); i++) {
        const dc_json draw = dc_json_item(&draws, i);
        ok = read_draw(reader, &draw, &view_projection);
    }
    if (!ok || !dc_scene_validate(reader->scene, reader->error)) {
        return false;
    }
    dc_generate_instances(reader);
    return dc_json_has(root, "camera") || frame_draws_without_camera(reader, &draws);
}

bool dc_read_json_scene(dc_source *source, const dc_json *root) {
    dc_json_reader reader = {.source = source,
                             .error = source->error,
                             .mesh_numbers = json_object(),
                             .texture_numbers = {json_object(), json_object()}};
    /* The version comes first: a newer file's keys are unknown here, but not mistakes. */
    const bool ok =
        check_version(root) &&
        dc_json_check_keys(root, DC_NAMES("version", "size", "background", "camera", "meshes",
                                          "draws", "ambient", "lights", "buffers", "blank",
                                          "description", "$schema")) &&
        dc_json_require(root, "draws") && create_scene(&reader, root) &&
        dc_read_lights(&reader, root) && dc_read_buffers(&reader, root) &&
        dc_read_meshes(&reader, root) && read_draws(&reader, root);
    dc_free_generated(&reader);
    dc_free_meshes(&reader);
    json_decref(reader.mesh_numbers);
    json_decref(reader.texture_numbers[0]);
    json_decref(reader.texture_numbers[1]);
    return ok;
}
