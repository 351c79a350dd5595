/* Cameras and lights. */
#include "scene/json/reader.h"

#include <string.h>

#define DEFAULT_FOV_Y 45.0
#define DEFAULT_NEAR 0.1
#define DEFAULT_FAR 1000.0

static bool read_lens(const dc_json_reader *reader, const dc_json *camera, dc_mat4 *lens) {
    const bool flat = dc_json_has(camera, "height");
    const char *extent_key = flat ? "height" : "fov_y";
    double extent = DEFAULT_FOV_Y;
    double near = DEFAULT_NEAR;
    double far = DEFAULT_FAR;
    if (!dc_json_exclude(camera, "height", DC_NAMES("fov_y")) ||
        !dc_json_number(camera, extent_key, &extent) || !dc_json_number(camera, "near", &near) ||
        !dc_json_number(camera, "far", &far)) {
        return false;
    }
    if (extent <= 0 || (!flat && extent >= 180)) {
        return dc_json_fail(camera, extent_key, "must be above 0%s",
                            flat ? "" : " and below 180 degrees");
    }
    if (!flat && near <= 0) {
        return dc_json_fail(camera, "near", "must be above 0");
    }
    if (far <= near) {
        return dc_json_fail(camera, "far", "must be above near, which is %g", near);
    }
    double aspect = (double)reader->scene->width / reader->scene->height;
    if (!dc_json_number(camera, "aspect", &aspect)) {
        return false;
    }
    if (aspect <= 0) {
        return dc_json_fail(camera, "aspect", "must be above 0");
    }
    const double top = extent / 2;
    *lens = flat ? dc_mat4_ortho(-top * aspect, top * aspect, -top, top, near, far)
                 : dc_mat4_perspective(extent, aspect, near, far);
    return true;
}

static bool read_look(dc_json_reader *reader, const dc_json *camera, dc_camera *result) {
    static const char *const KEYS[3] = {"eye", "target", "up"};
    float given[3][3] = {{0}, {0}, {0, 1, 0}};
    double points[3][3];
    for (int i = 0; i < 3; i++) {
        if (!dc_read_vector(reader, camera, KEYS[i], 3, 3, given[i])) {
            return false;
        }
        for (int axis = 0; axis < 3; axis++) {
            points[i][axis] = given[i][axis];
        }
    }
    memcpy(result->eye, given[0], sizeof result->eye);
    return dc_mat4_look_at(points[0], points[1], points[2], &result->view) ||
           dc_json_fail(camera, NULL, "the eye is at the target, or looks along \"up\"");
}

bool dc_read_camera(dc_json_reader *reader, const dc_json *object, const char *key,
                    dc_camera *camera) {
    const dc_json at = dc_json_member(object, key);
    if (!at.value) {
        return true;
    }
    const char *const *keys =
        DC_NAMES("vp", "eye", "target", "up", "fov_y", "height", "aspect", "near", "far");
    if (!dc_json_check_keys(&at, keys) || !dc_json_exclude(&at, "vp", keys + 1)) {
        return false;
    }
    *camera = (dc_camera){.given = true, .has_eye = !dc_json_has(&at, "vp")};
    if (!camera->has_eye) {
        return dc_read_vector(reader, &at, "vp", 16, 16, camera->view_projection.m);
    }
    if (!dc_json_require(&at, "eye") || !read_lens(reader, &at, &camera->projection) ||
        !read_look(reader, &at, camera)) {
        return false;
    }
    camera->view_projection = dc_mat4_multiply(&camera->projection, &camera->view);
    return true;
}

static bool read_direction(dc_json_reader *reader, const dc_json *at, float direction[3]) {
    return dc_read_vector(reader, at, "direction", 3, 3, direction) &&
           (dc_make_unit(direction) ||
            dc_json_fail(at, NULL, "needs a \"position\", or a \"direction\" that has a length"));
}

static bool read_light(dc_json_reader *reader, const dc_json *at, dc_light *light) {
    const bool is_point = dc_json_has(at, "position");
    *light = (dc_light){.position[3] = is_point ? 1 : 0, .color = {1, 1, 1}, .attenuation = {1}};
    return dc_json_check_keys(at, DC_NAMES("direction", "position", "color", "attenuation")) &&
           dc_json_exclude(at, "direction", DC_NAMES("position", "attenuation")) &&
           dc_read_vector(reader, at, "color", 3, 3, light->color) &&
           dc_read_vector(reader, at, "attenuation", 3, 3, light->attenuation) &&
           (is_point ? dc_read_vector(reader, at, "position", 3, 3, light->position)
                     : read_direction(reader, at, light->position));
}

bool dc_read_lights(dc_json_reader *reader, const dc_json *root) {
    dc_scene *scene = reader->scene;
    dc_json lights;
    if (!dc_read_vector(reader, root, "ambient", 3, 3, scene->ambient) ||
        !dc_json_list(root, "lights", &lights)) {
        return false;
    }
    if (json_array_size(lights.value) > DC_MAX_LIGHTS) {
        return dc_json_fail(&lights, NULL, "%zu lights is past the limit of %d",
                            json_array_size(lights.value), DC_MAX_LIGHTS);
    }
    while (scene->light_count < json_array_size(lights.value)) {
        const dc_json light = dc_json_item(&lights, scene->light_count);
        if (!read_light(reader, &light, &scene->lights[scene->light_count++])) {
            return false;
        }
    }
    reader->has_light = scene->light_count > 0 || dc_json_has(root, "ambient");
    return true;
}
