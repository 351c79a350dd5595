/* What an unlit picture takes from a material: base colour and its texture, alpha, and sides. */
#include "scene/gltf/document.h"

#include <stdlib.h>

#define DEFAULT_ALPHA_CUTOFF 0.5F

/* GL's numbers. The lowest bit of a filter says linear; of a mipmap filter, the next one too. */
enum {
    NEAREST = 0x2600,
    LINEAR = 0x2601,
    NEAREST_MIPMAP_NEAREST = 0x2700,
    LINEAR_MIPMAP_LINEAR = 0x2703,
    REPEAT = 0x2901,
    CLAMP_TO_EDGE = 0x812f,
    MIRRORED_REPEAT = 0x8370
};

static bool read_wrap(const dc_json *at, const char *key, dc_wrap *wrap) {
    uint32_t code = REPEAT;
    if (!dc_json_count(at, key, 0, UINT32_MAX, &code)) {
        return false;
    }
    *wrap = code == CLAMP_TO_EDGE     ? DC_WRAP_CLAMP
            : code == MIRRORED_REPEAT ? DC_WRAP_MIRROR
                                      : DC_WRAP_REPEAT;
    return *wrap != DC_WRAP_REPEAT || code == REPEAT ||
           dc_json_fail(at, key, "%u is not a wrap that glTF has", code);
}

static bool read_sampler(const dc_json *at, dc_sampler *sampler) {
    uint32_t magnify = LINEAR;
    uint32_t minify = LINEAR;
    if (!dc_json_count(at, "magFilter", NEAREST, LINEAR, &magnify) ||
        !dc_json_count(at, "minFilter", NEAREST, LINEAR_MIPMAP_LINEAR, &minify)) {
        return false;
    }
    if (minify > LINEAR && minify < NEAREST_MIPMAP_NEAREST) {
        return dc_json_fail(at, "minFilter", "%u is not a filter that glTF has", minify);
    }
    sampler->magnify = magnify & 1 ? DC_FILTER_LINEAR : DC_FILTER_NEAREST;
    sampler->minify = minify & 1 ? DC_FILTER_LINEAR : DC_FILTER_NEAREST;
    sampler->mipmap = minify <= LINEAR ? DC_MIPMAP_NONE
                      : minify & 2     ? DC_MIPMAP_LINEAR
                                       : DC_MIPMAP_NEAREST;
    return read_wrap(at, "wrapS", &sampler->wrap[0]) && read_wrap(at, "wrapT", &sampler->wrap[1]);
}

static bool read_image(dc_gltf *gltf, const dc_json *image, dc_sampler *sampler) {
    const bool mipmaps = sampler->mipmap != DC_MIPMAP_NONE;
    uint32_t *known = &gltf->textures[image->index][mipmaps];
    if (*known) {
        sampler->texture = *known - 1;
        return true;
    }
    dc_json view;
    dc_bytes file = {0};
    dc_byte_view span = {0};
    bool ok =
        dc_gltf_follow(gltf, image, "bufferView", DC_GLTF_VIEWS, &view) &&
        (view.value ? dc_gltf_read_view(gltf, &view, &span) : dc_gltf_read_uri(gltf, image, &file));
    span = view.value ? span : (dc_byte_view){file.data, file.size};
    ok = ok &&
         (dc_source_add_texture(gltf->source, span.data, span.size, mipmaps, &sampler->texture) ||
          dc_json_blame(image, NULL));
    free(file.data);
    *known = sampler->texture + 1;
    return ok;
}

static bool read_mapping(const dc_json *info, dc_uv_mapping *mapping) {
    dc_json holder;
    const dc_json transform = dc_gltf_extension(info, "KHR_texture_transform", &holder);
    mapping->transformed = transform.value != NULL;
    return dc_json_count(info, "texCoord", 0, UINT32_MAX, &mapping->set) &&
           dc_json_count(&transform, "texCoord", 0, UINT32_MAX, &mapping->set) &&
           dc_json_floats(&transform, "offset", 2, mapping->offset) &&
           dc_json_floats(&transform, "scale", 2, mapping->scale) &&
           dc_json_float(&transform, "rotation", &mapping->rotation);
}

static bool read_texture(dc_gltf *gltf, const dc_json *info, dc_sampler *result) {
    dc_json texture;
    dc_json sampler;
    dc_json image;
    result->enabled = true;
    return dc_json_require(info, "index") &&
           dc_gltf_follow(gltf, info, "index", DC_GLTF_TEXTURES, &texture) &&
           dc_gltf_follow(gltf, &texture, "sampler", DC_GLTF_SAMPLERS, &sampler) &&
           dc_gltf_follow(gltf, &texture, "source", DC_GLTF_IMAGES, &image) &&
           (image.value ||
            (dc_gltf_refuse_extensions(&texture) && dc_json_require(&texture, "source"))) &&
           read_sampler(&sampler, result) && read_image(gltf, &image, result);
}

static bool read_base_color(dc_gltf *gltf, const dc_json *material, dc_draw *draw,
                            dc_uv_mapping *mapping) {
    dc_json holder;
    dc_json model = dc_gltf_extension(material, "KHR_materials_pbrSpecularGlossiness", &holder);
    const bool glossy = model.value != NULL;
    dc_json info;
    return (glossy || dc_json_object(material, "pbrMetallicRoughness", &model)) &&
           dc_json_floats(&model, glossy ? "diffuseFactor" : "baseColorFactor", 4,
                          draw->parts->color) &&
           dc_json_object(&model, glossy ? "diffuseTexture" : "baseColorTexture", &info) &&
           (!info.value ||
            (read_mapping(&info, mapping) && read_texture(gltf, &info, &draw->texture)));
}

bool dc_gltf_read_material(dc_gltf *gltf, const dc_json *primitive, dc_draw *draw,
                           dc_uv_mapping *mapping) {
    enum {
        OPAQUE,
        MASK,
        BLEND
    };
    *mapping = (dc_uv_mapping){.scale = {1, 1}};
    dc_json material;
    unsigned mode = OPAQUE;
    float cutoff = DEFAULT_ALPHA_CUTOFF;
    bool double_sided = false;
    if (!dc_gltf_follow(gltf, primitive, "material", DC_GLTF_MATERIALS, &material) ||
        !dc_json_choice(&material, "alphaMode", DC_NAMES("OPAQUE", "MASK", "BLEND"), &mode) ||
        !dc_json_float(&material, "alphaCutoff", &cutoff) ||
        !dc_json_flag(&material, "doubleSided", &double_sided)) {
        return false;
    }
    draw->alpha = mode == BLEND ? DC_ALPHA_BLEND : DC_ALPHA_OPAQUE;
    draw->depth_read_only = mode == BLEND;
    draw->alpha_cutoff = mode == MASK ? cutoff : 0;
    draw->cull = double_sided || draw->mode < DC_TRIANGLES ? DC_CULL_NONE : DC_CULL_BACK;
    return read_base_color(gltf, &material, draw, mapping);
}
