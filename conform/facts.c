#include "conform/facts.h"

#include "base/json.h"
#include "base/memory.h"
#include "gl/render.h"
#include "results/report/report.h"

#define LIMIT(name, feature)                                                                       \
    { #name, name, feature }

static const struct {
    const char *name;
    GLenum query;
    dc_gl_feature feature;
} limits[] = {
    LIMIT(GL_SUBPIXEL_BITS, DC_GL_BASIC),
    LIMIT(GL_MAX_TEXTURE_SIZE, DC_GL_BASIC),
    LIMIT(GL_MAX_RENDERBUFFER_SIZE, DC_GL_FRAMEBUFFER),
    LIMIT(GL_MAX_VERTEX_ATTRIBS, DC_GL_BASIC),
    LIMIT(GL_MAX_VERTEX_ATTRIB_BINDINGS, DC_GL_ATTRIBUTE_BINDING),
    LIMIT(GL_MAX_VERTEX_ATTRIB_RELATIVE_OFFSET, DC_GL_ATTRIBUTE_BINDING),
    LIMIT(GL_MAX_UNIFORM_BLOCK_SIZE, DC_GL_UNIFORM_BLOCK),
    LIMIT(GL_MAX_TEXTURE_BUFFER_SIZE, DC_GL_TEXTURE_BUFFER),
    LIMIT(GL_MAX_VERTEX_SHADER_STORAGE_BLOCKS, DC_GL_STORAGE_BUFFER),
};

bool dc_driver_facts(dc_gl_driver *driver, json_t *facts, dc_error *error) {
    const dc_gl_context *context =
        dc_technique_context(dc_technique_default(driver), driver, error);
    if (!context) {
        return false;
    }
    json_t *values = json_object();
    for (size_t i = 0; i < DC_COUNT(limits); i++) {
        if (dc_gl_has(&context->gl, limits[i].feature)) {
            values = dc_json_with(values, limits[i].name,
                                  json_integer(dc_gl_integer(&context->gl, limits[i].query)));
        }
    }
    json_t *all = json_pack("{ss so so so so}", "driver", dc_gl_driver_name(driver), "vendor",
                            dc_json_printable(context->vendor), "renderer",
                            dc_json_printable(context->renderer), "version",
                            dc_json_printable(context->version), "limits", values);
    return json_object_update_new(facts, all) == 0 || dc_fail_memory(error);
}
