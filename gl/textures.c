#include "gl/textures.h"

#include "base/memory.h"

/* ES 2 has no sampler objects, so a texture that serves as both base and overlay is two objects.
 * The pair after the scene's textures is the neutral one. */
static size_t object_count(const dc_gl_job *job) {
    return 2 * ((size_t)job->scene->texture_count + 1);
}

static dc_texture_object *object_for(const dc_gl_job *job, uint32_t unit, uint32_t texture) {
    return &job->textures[2 * (size_t)texture + (unit == DC_OVERLAY_UNIT)];
}

static void set_sampler(const dc_gl *gl, dc_texture_object *object, const dc_sampler *sampler) {
    static const GLint filters[][2] = {
        [DC_MIPMAP_NONE] = {GL_NEAREST, GL_LINEAR},
        [DC_MIPMAP_NEAREST] = {GL_NEAREST_MIPMAP_NEAREST, GL_LINEAR_MIPMAP_NEAREST},
        [DC_MIPMAP_LINEAR] = {GL_NEAREST_MIPMAP_LINEAR, GL_LINEAR_MIPMAP_LINEAR}};
    static const GLint wraps[] = {[DC_WRAP_REPEAT] = GL_REPEAT,
                                  [DC_WRAP_CLAMP] = GL_CLAMP_TO_EDGE,
                                  [DC_WRAP_MIRROR] = GL_MIRRORED_REPEAT};
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER,
                      filters[DC_MIPMAP_NONE][sampler->magnify]);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                      filters[sampler->mipmap][sampler->minify]);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, wraps[sampler->wrap[0]]);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, wraps[sampler->wrap[1]]);
    object->sampler = *sampler;
}

static bool same_sampling(const dc_sampler *a, const dc_sampler *b) {
    return a->magnify == b->magnify && a->minify == b->minify && a->mipmap == b->mipmap &&
           a->wrap[0] == b->wrap[0] && a->wrap[1] == b->wrap[1];
}

/* Leaves it bound to the active unit. */
static void create(const dc_gl *gl, dc_texture_object *object, const dc_texture *texture,
                   const dc_sampler *sampler) {
    gl->GenTextures(1, &object->name);
    gl->BindTexture(GL_TEXTURE_2D, object->name);
    for (uint32_t level = 0; level < texture->level_count; level++) {
        const dc_image *image = &texture->levels[level];
        gl->TexImage2D(GL_TEXTURE_2D, (GLint)level, dc_gl_rgba8(gl), (GLsizei)image->width,
                       (GLsizei)image->height, 0, GL_RGBA, GL_UNSIGNED_BYTE, image->pixels);
    }
    set_sampler(gl, object, sampler);
}

static bool needs_any_size(const dc_image *image, const dc_sampler *sampler) {
    const bool powers_of_two =
        !(image->width & (image->width - 1)) && !(image->height & (image->height - 1));
    return !powers_of_two &&
           (sampler->mipmap != DC_MIPMAP_NONE || sampler->wrap[0] != DC_WRAP_CLAMP ||
            sampler->wrap[1] != DC_WRAP_CLAMP);
}

static bool prepare(dc_gl_job *job, uint32_t unit, const dc_sampler *sampler, dc_error *error) {
    const dc_gl *gl = &job->gl;
    if (!sampler->enabled) {
        return true;
    }
    const dc_texture *texture = &job->scene->textures[sampler->texture];
    const dc_image *image = &texture->levels[0];
    if (needs_any_size(image, sampler) &&
        !dc_job_require(job, DC_GL_BIT(DC_GL_ANY_TEXTURE_SIZE), error)) {
        return false;
    }
    dc_texture_object *object = object_for(job, unit, sampler->texture);
    if (object->name) {
        return true;
    }
    const uint32_t limit = (uint32_t)dc_gl_integer(gl, GL_MAX_TEXTURE_SIZE);
    if (image->width > limit || image->height > limit) {
        return dc_skip(job, error, "a texture is %ux%u, and the driver's are at most %ux%u",
                       image->width, image->height, limit, limit);
    }
    create(gl, object, texture, sampler);
    gl->BindTexture(GL_TEXTURE_2D, 0);
    return dc_gl_check(gl, "uploading a texture", error);
}

bool dc_textures_prepare(dc_gl_job *job, const dc_draw *draw, dc_error *error) {
    if (!job->textures) {
        job->textures = dc_allocate(object_count(job), sizeof *job->textures, error);
    }
    return job->textures && prepare(job, DC_TEXTURE_UNIT, &draw->texture, error) &&
           prepare(job, DC_OVERLAY_UNIT, &draw->overlay, error);
}

void dc_textures_bind(dc_gl_job *job, uint32_t unit, const dc_sampler *sampler) {
    const dc_gl *gl = &job->gl;
    const dc_sampler neutral = {.texture = job->scene->texture_count};
    sampler = sampler && sampler->enabled ? sampler : &neutral;
    dc_texture_object *object = object_for(job, unit, sampler->texture);
    const bool sampled_alike = same_sampling(&object->sampler, sampler);
    if (object->name && object->name == job->bound_textures[unit] && sampled_alike) {
        return;
    }
    gl->ActiveTexture(GL_TEXTURE0 + unit);
    if (object->name) {
        gl->BindTexture(GL_TEXTURE_2D, object->name);
    } else {
        uint32_t texel = unit == DC_OVERLAY_UNIT ? 0 : UINT32_MAX;
        create(gl, object, &(dc_texture){.levels = {{1, 1, (uint8_t *)&texel}}, .level_count = 1},
               sampler);
    }
    if (!sampled_alike) {
        set_sampler(gl, object, sampler);
    }
    job->bound_textures[unit] = object->name;
}

void dc_textures_unbind(dc_gl_job *job) {
    for (uint32_t unit = 0; unit < DC_COUNT(job->bound_textures); unit++) {
        if (job->bound_textures[unit]) {
            job->gl.ActiveTexture(GL_TEXTURE0 + unit);
            job->gl.BindTexture(GL_TEXTURE_2D, 0);
            job->bound_textures[unit] = 0;
        }
    }
    job->gl.ActiveTexture(GL_TEXTURE0);
}

void dc_textures_delete(dc_gl_job *job) {
    if (job->table_texture) {
        job->gl.DeleteTextures(1, &job->table_texture);
    }
    for (size_t i = 0; job->textures && i < object_count(job); i++) {
        if (job->textures[i].name) {
            job->gl.DeleteTextures(1, &job->textures[i].name);
        }
    }
}
