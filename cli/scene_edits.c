#include "cli/scene_edits.h"

#include "base/memory.h"
#include "ref/color_by.h"
#include "scene/isolate.h"
#include "scene/mistakes/mistake.h"

#include <string.h>

bool dc_parse_scope(const char *text, void *field, dc_error *error) {
    uint32_t *scope = field;
    const size_t count = strchr(text, ',') ? 2 : 1;
    scope[1] = 0;
    if (!dc_parse_numbers(text, ",", scope, count) || scope[0] == DC_ALL || scope[1] == DC_ALL) {
        return dc_fail(error, "\"%s\" is not a draw like 0, or a draw and a part like 0,1", text);
    }
    scope[0]++;
    scope[1] += count == 2;
    return true;
}

bool dc_parse_place_index(const char *text, void *field, dc_error *error) {
    uint32_t *number = field;
    if (!dc_parse_between(0, DC_ALL - 1, text, number, error)) {
        return false;
    }
    ++*number;
    return true;
}

bool dc_parse_color_key(const char *text, void *field, dc_error *error) {
    static const char *const names[] = {[DC_COLOR_BY_PART] = "part",
                                        [DC_COLOR_BY_INSTANCE] = "instance",
                                        [DC_COLOR_BY_TRIANGLE] = "triangle"};
    for (dc_color_key key = DC_COLOR_BY_PART; key < DC_COUNT(names); key++) {
        if (!strcmp(text, names[key])) {
            *(dc_color_key *)field = key;
            return true;
        }
    }
    return dc_fail(error, "\"%s\" is not part, instance or triangle", text);
}

static dc_scene *make_mistake(const dc_scene *scene, const dc_scene_edits *edits, dc_error *error) {
    const dc_scope scope = {edits->scope[0] - 1, edits->scope[1] - 1, false};
    dc_mistaken mistaken;
    if (!dc_mistake_make_named(scene, edits->mistake, scope, &mistaken, error)) {
        return NULL;
    }
    fprintf(stderr, "%s: %s\n", mistaken.finding.id, dc_finding_message(&mistaken.finding).text);
    if (mistaken.out_of_range || mistaken.misaligned) {
        fputs("GL leaves some of these fetches undefined, so drivers differ\n", stderr);
    }
    dc_scene *made = mistaken.scene;
    mistaken.scene = NULL;
    dc_mistaken_free(&mistaken);
    return made;
}

dc_scene *dc_edit_scene(const dc_scene *scene, const dc_scene_edits *edits, dc_error *error) {
    if (edits->scope[0] && !edits->mistake) {
        dc_error_set(error, "--in says where a mistake is made: name one with --mistake");
        return NULL;
    }
    dc_scene *edited =
        edits->mistake ? make_mistake(scene, edits, error) : dc_scene_derive(scene, error);
    const dc_place alone = {edits->alone.draw - 1, edits->alone.part - 1,
                            edits->alone.instance - 1};
    if (edited && !dc_scene_isolate(edited, scene, alone, error)) {
        dc_scene_free(edited);
        return NULL;
    }
    return edited;
}
