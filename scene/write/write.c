#include "scene/write.h"

#include "base/output.h"
#include "scene/json/names.h"
#include "scene/validate.h"
#include "scene/write/writer.h"

#include <stdlib.h>
#include <string.h>

static json_t *describe_buffers(dc_writer *writer) {
    json_t *list = json_array();
    for (uint32_t i = 0; i < writer->scene->buffer_count; i++) {
        const dc_bytes *buffer = &writer->scene->buffers[i];
        list = dc_json_append(list, dc_store_data(writer, buffer->data, buffer->size));
    }
    return list;
}

static void print_scene(dc_writer *writer, dc_text *text) {
    const dc_scene *scene = writer->scene;
    dc_text_print(text, "{\n  \"version\": %d,\n  " DC_JSON_MARK " %s\",\n  \"size\": [%u, %u]%s",
                  scene->passes ? DC_SCENE_VERSION : 1, DC_VERSION, scene->width, scene->height,
                  scene->blank ? ",\n  \"blank\": true" : "");
    dc_print_lights(scene, text);
    json_t *buffers = describe_buffers(writer);
    (scene->passes ? dc_print_passes : dc_print_material_scene)(writer, text);
    dc_print_section(text, "buffers", buffers);
    dc_text_print(text, "\n}\n");
}

bool dc_scene_write(const dc_scene *scene, const char *path, dc_error *error) {
    if (scene->passes && !dc_scene_validate(scene, error)) {
        return dc_fail_in(error, "cannot write %s", path);
    }
    const size_t extension = dc_path_has_extension(path, ".json") ? strlen(".json") : 0;
    dc_writer writer = {.scene = scene,
                        .stem = dc_format(error, "%.*s", (int)(strlen(path) - extension), path),
                        .error = error};
    writer.name = writer.stem ? dc_printable(basename(writer.stem), "", error) : NULL;
    dc_text text = {0};
    if (writer.name) {
        print_scene(&writer, &text);
    }
    const bool ok = writer.name && dc_write_files(&writer, path, &text);
    dc_free_stored(&writer);
    free(text.data);
    free(writer.name);
    free(writer.stem);
    return ok;
}
