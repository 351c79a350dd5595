#include "scene/validate.h"

#include "base/limits.h"
#include "scene/assembly.h"
#include "scene/element.h"
#include "scene/roles.h"
#include "scene/validate_passes.h"

#include <inttypes.h>
#include <math.h>

static bool check_attribute(const dc_scene *scene, const dc_attribute *attribute, dc_error *error) {
    const dc_type type = attribute->type;
    const bool packed = type == DC_INT_2_10_10_10_REV || type == DC_UNSIGNED_INT_2_10_10_10_REV;
    if (attribute->buffer >= scene->buffer_count) {
        return dc_fail(error, "there is no buffer %u", attribute->buffer);
    }
    if ((unsigned)type >= DC_TYPE_COUNT) {
        return dc_fail(error, "its type is unknown");
    }
    if (attribute->components < 1 || attribute->components > 4) {
        return dc_fail(error, "it has %u components, and GL allows 1 to 4", attribute->components);
    }
    if ((packed && attribute->components != 4) ||
        (type == DC_UNSIGNED_INT_10F_11F_11F_REV && attribute->components != 3)) {
        return dc_fail(error, "its packed type has %d components", packed ? 4 : 3);
    }
    if (attribute->bgra && (attribute->components != 4 || !attribute->normalized ||
                            (!packed && type != DC_UNSIGNED_BYTE))) {
        return dc_fail(error,
                       "BGRA order is for four normalized components of u8 or a 2_10_10_10 type");
    }
    if (attribute->integer && (!dc_type_is_integer(type) || attribute->bgra)) {
        return dc_fail(error, "it is read as integers, so it needs a type of whole numbers");
    }
    return attribute->stride <= INT32_MAX || dc_fail(error, "its stride is past 2^31");
}

static bool check_sampler(const dc_scene *scene, const dc_sampler *sampler, dc_error *error) {
    if (!sampler->enabled) {
        return true;
    }
    if (sampler->texture >= scene->texture_count) {
        return dc_fail(error, "there is no texture %u", sampler->texture);
    }
    if ((unsigned)sampler->magnify > DC_FILTER_LINEAR ||
        (unsigned)sampler->minify > DC_FILTER_LINEAR ||
        (unsigned)sampler->mipmap > DC_MIPMAP_LINEAR ||
        (unsigned)sampler->wrap[0] > DC_WRAP_MIRROR ||
        (unsigned)sampler->wrap[1] > DC_WRAP_MIRROR) {
        return dc_fail(error, "a texture's filter or wrap mode is unknown");
    }
    const dc_texture *texture = &scene->textures[sampler->texture];
    return sampler->mipmap == DC_MIPMAP_NONE ||
           dc_image_area(&texture->levels[texture->level_count - 1]) == 1 ||
           dc_fail(error, "texture %u has no mipmaps for its filter", sampler->texture);
}

static bool check_material(const dc_scene *scene, const dc_draw *draw, dc_error *error) {
    if (draw->cull > DC_CULL_FRONT || draw->depth_test > DC_DEPTH_OFF) {
        return dc_fail(error, "its culling or its depth test needs a program");
    }
    if (draw->morph_targets > DC_MAX_MORPH_TARGETS) {
        return dc_fail(error, "%u morph targets is past the limit of %d", draw->morph_targets,
                       DC_MAX_MORPH_TARGETS);
    }
    if (draw->mode == DC_POINTS &&
        !(draw->point_size > 0 && draw->point_size <= DC_MAX_POINT_SIZE)) {
        return dc_fail(error, "the point size must be above 0, and the limit is %d",
                       DC_MAX_POINT_SIZE);
    }
    return check_sampler(scene, &draw->texture, error) &&
           check_sampler(scene, &draw->overlay, error);
}

static bool check_program(const dc_scene *scene, const dc_draw *draw, dc_error *error) {
    if (!scene->passes) {
        return dc_fail(error, "it has a program, and is in no pass");
    }
    /* As for gl_PointSize, the reference clamps it. */
    return ((draw->point_size > 0 && isfinite(draw->point_size)) ||
            dc_fail(error, "the point size must be above 0")) &&
           dc_shading_validate(scene, draw, error);
}

bool dc_draw_validate(const dc_scene *scene, const dc_draw *draw, dc_error *error) {
    if ((unsigned)draw->mode >= DC_MODE_COUNT || (unsigned)draw->cull > DC_CULL_BOTH ||
        (unsigned)draw->depth_test > DC_DEPTH_ALWAYS || (unsigned)draw->alpha > DC_ALPHA_BLEND ||
        (unsigned)draw->order > DC_ORDER_VP_PART_INSTANCE) {
        return dc_fail(error, "its primitive mode or render state is unknown");
    }
    if (draw->index_size > 4 || draw->index_size == 3) {
        return dc_fail(error, "its indices have %u bytes, and GL's have 1, 2 or 4",
                       draw->index_size);
    }
    if (draw->index_size && draw->index_buffer >= scene->buffer_count) {
        return dc_fail(error, "there is no index buffer %u", draw->index_buffer);
    }
    if (!(draw->shading ? check_program : check_material)(scene, draw, error)) {
        return false;
    }
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        if (draw->attributes[slot].enabled &&
            !check_attribute(scene, &draw->attributes[slot], error)) {
            return dc_fail_in(error, "attribute %s", dc_name_input(draw, slot).text);
        }
    }
    return true;
}

bool dc_count_primitives(const dc_draw *draw, uint64_t *primitives, dc_error *error) {
    for (uint32_t p = 0; p < draw->part_count; p++) {
        const dc_part *part = &draw->parts[p];
        if (part->instance_count > DC_MAX_INSTANCES) {
            return dc_fail(error, "part %u: %u instances is past the limit of %u", p,
                           part->instance_count, DC_MAX_INSTANCES);
        }
        *primitives += (uint64_t)dc_primitive_count(draw->mode, part->count) * part->instance_count;
        if (*primitives > DC_MAX_FRAME_PRIMITIVES) {
            return dc_fail(error,
                           "part %u takes the frame to %" PRIu64
                           " triangles, lines and points, past the limit of %" PRIu64,
                           p, *primitives, DC_MAX_FRAME_PRIMITIVES);
        }
    }
    return true;
}

bool dc_scene_validate(const dc_scene *scene, dc_error *error) {
    if (!dc_image_check_size(scene->width, scene->height, error)) {
        return false;
    }
    if (scene->light_count > DC_MAX_LIGHTS) {
        return dc_fail(error, "%u lights is past the limit of %d", scene->light_count,
                       DC_MAX_LIGHTS);
    }
    if (scene->texture_count > DC_MAX_TEXTURES) {
        return dc_fail(error, "%u textures is past the limit of %u", scene->texture_count,
                       DC_MAX_TEXTURES);
    }
    if (scene->passes && !dc_passes_validate(scene, error)) {
        return false;
    }
    uint64_t primitives = 0;
    uint64_t parts = 0;
    for (uint32_t d = 0; d < scene->draw_count; d++) {
        const dc_draw *draw = &scene->draws[d];
        if (!dc_draw_validate(scene, draw, error) ||
            !dc_count_primitives(draw, &primitives, error)) {
            return dc_fail_in(error, "draw %u (\"%s\")", d, draw->name);
        }
        parts += draw->part_count ? draw->part_count : 1;
    }
    return parts <= DC_MAX_FRAME_PARTS ||
           dc_fail(error, "%" PRIu64 " parts in a frame is past the limit of %u", parts,
                   DC_MAX_FRAME_PARTS);
}
