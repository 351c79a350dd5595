/* The state behind the compatibility profile's built-in uniforms. */
#include "capture/recorder/state.h"

static const GLenum color_names[3] = {GL_AMBIENT, GL_DIFFUSE, GL_SPECULAR};

void dc_query_clip_plane(const dc_context *context, uint32_t plane, float equation[4]) {
    GLdouble exact[4] = {0};
    context->queries.GetClipPlane(GL_CLIP_PLANE0 + plane, exact);
    for (int i = 0; i < 4; i++) {
        equation[i] = (float)exact[i];
    }
}

static void query_light(const dc_queries *queries, GLenum name, struct dc_fixed_light *light) {
    for (GLenum i = 0; i < 3; i++) {
        queries->GetLightfv(name, color_names[i], light->colors[i]);
        queries->GetLightfv(name, GL_CONSTANT_ATTENUATION + i, &light->attenuation[i]);
    }
    queries->GetLightfv(name, GL_POSITION, light->position);
    queries->GetLightfv(name, GL_SPOT_DIRECTION, light->spot_direction);
    queries->GetLightfv(name, GL_SPOT_EXPONENT, &light->spot_exponent);
    queries->GetLightfv(name, GL_SPOT_CUTOFF, &light->spot_cutoff);
}

static void query_material(const dc_queries *queries, GLenum face,
                           struct dc_fixed_material *material) {
    for (int i = 0; i < 3; i++) {
        queries->GetMaterialfv(face, color_names[i], material->colors[i]);
    }
    queries->GetMaterialfv(face, GL_EMISSION, material->emission);
    queries->GetMaterialfv(face, GL_SHININESS, &material->shininess);
}

static void query_textures(const dc_context *context, dc_event_fixed *fixed) {
    const dc_gl *gl = &context->gl;
    const GLenum active = (GLenum)dc_gl_integer(gl, GL_ACTIVE_TEXTURE);
    for (GLenum unit = 0; unit < DC_FIXED_ELEMENTS; unit++) {
        struct dc_fixed_texture *texture = &fixed->textures[unit];
        gl->ActiveTexture(GL_TEXTURE0 + unit);
        gl->GetFloatv(GL_TEXTURE_MATRIX, texture->matrix);
        context->queries.GetTexEnvfv(GL_TEXTURE_ENV, GL_TEXTURE_ENV_COLOR, texture->color);
        for (GLenum i = 0; i < 4; i++) {
            context->queries.GetTexGenfv(GL_S + i, GL_EYE_PLANE, texture->eye_planes[i]);
            context->queries.GetTexGenfv(GL_S + i, GL_OBJECT_PLANE, texture->object_planes[i]);
        }
    }
    gl->ActiveTexture(active);
}

void dc_query_fixed_state(dc_context *context, dc_event_fixed *fixed) {
    const dc_gl *gl = &context->gl;
    assert(gl->compatibility);
    *fixed = (dc_event_fixed){0};
    gl->GetFloatv(GL_MODELVIEW_MATRIX, fixed->modelview);
    gl->GetFloatv(GL_PROJECTION_MATRIX, fixed->projection);
    query_textures(context, fixed);
    for (GLenum i = 0; i < DC_FIXED_ELEMENTS; i++) {
        query_light(&context->queries, GL_LIGHT0 + i, &fixed->lights[i]);
    }
    query_material(&context->queries, GL_FRONT, &fixed->materials[0]);
    query_material(&context->queries, GL_BACK, &fixed->materials[1]);
    gl->GetFloatv(GL_LIGHT_MODEL_AMBIENT, fixed->ambient);
    gl->GetFloatv(GL_FOG_COLOR, fixed->fog_color);
    gl->GetFloatv(GL_FOG_DENSITY, &fixed->fog_density);
    gl->GetFloatv(GL_FOG_START, &fixed->fog_start);
    gl->GetFloatv(GL_FOG_END, &fixed->fog_end);
    gl->GetFloatv(GL_POINT_SIZE_MIN, &fixed->point_size_range[0]);
    gl->GetFloatv(GL_POINT_SIZE_MAX, &fixed->point_size_range[1]);
    gl->GetFloatv(GL_POINT_FADE_THRESHOLD_SIZE, &fixed->point_fade_size);
    gl->GetFloatv(GL_POINT_DISTANCE_ATTENUATION, fixed->point_attenuation);
    for (uint32_t i = 0; i < DC_FIXED_ELEMENTS; i++) {
        dc_query_clip_plane(context, i, fixed->clip_planes[i]);
    }
}
