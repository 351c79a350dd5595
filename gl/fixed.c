#include "gl/fixed.h"

#include "base/memory.h"
#include "gl/repack/vertex.h"
#include "gl/state.h"
#include "gl/textures.h"

enum {
    /* After the overlay is laid over the texture, this unit multiplies by the lit colour. */
    COLORING_UNIT = DC_OVERLAY_UNIT + 1
};

bool dc_fixed_has_color_array(const dc_batch *batch) {
    return ((dc_needed_slots(&batch->draw) & ~batch->folded) & DC_COLOR_SLOTS) != 0;
}

/* GL clamps a vertex's colour, and the fixed shader only clamps that of a lit one. */
static bool check_colors(dc_gl_job *job, const dc_batch *batch, uint32_t instance,
                         dc_error *error) {
    const dc_draw *draw = &batch->draw;
    const uint32_t vertices = dc_fixed_has_color_array(batch) ? batch->vertex_count : 1;
    const bool clamps_alike = vertices == 1 && !draw->texture.enabled && !draw->overlay.enabled;
    for (uint32_t vertex = 0; !clamps_alike && vertex < vertices; vertex++) {
        float values[DC_SLOT_COUNT][4];
        dc_shape_color(job->scene, draw, draw->parts, vertex, instance, values);
        for (int i = 0; i < 4; i++) {
            if (values[DC_SLOT_COLOR][i] < 0 || values[DC_SLOT_COLOR][i] > 1) {
                return dc_skip(job, error,
                               "it has unlit colours outside 0 to 1, which GL 1 clamps");
            }
        }
    }
    return true;
}

/* GL lights with the inverse of the whole matrix. One that leaves nothing to see does no harm. */
static bool check_inverse(dc_gl_job *job, const dc_batch *batch, uint32_t instance,
                          dc_error *error) {
    const dc_mat4 *model = dc_place_instance(job, batch, batch->draw.parts, instance).model;
    const float *m = model->m;
    if (m[3] != 0 || m[7] != 0 || m[11] != 0 || m[15] != 1) {
        return dc_skip(job, error, "it is lit through a matrix that is not affine");
    }
    const dc_mat4 normals = dc_normal_matrix(&batch->draw, model);
    const bool vanishes =
        batch->draw.mode >= DC_TRIANGLES && dc_floats_equal(normals.m, (const float[16]){0}, 16);
    return dc_mat4_determinant3(model) != 0 || vanishes ||
           dc_skip(job, error, "it is lit through a matrix that has no inverse");
}

static bool check_lighting(dc_gl_job *job, const dc_draw *draw, dc_error *error) {
    const uint32_t limit = (uint32_t)dc_gl_integer(&job->gl, GL_MAX_LIGHTS);
    if (job->scene->light_count > limit) {
        return dc_skip(job, error, "it has %u lights, and the driver has %u fixed ones",
                       job->scene->light_count, limit);
    }
    return !draw->normals_by_model ||
           dc_skip(job, error, "fixed lighting always takes the inverse transpose for normals");
}

static bool prepare(dc_gl_job *job, dc_batch *batch, dc_error *error) {
    const dc_draw *draw = &batch->draw;
    if (draw->overlay.enabled && dc_gl_integer(&job->gl, GL_MAX_TEXTURE_UNITS) <= COLORING_UNIT) {
        return dc_skip(job, error, "an overlay takes three texture units");
    }
    const bool colors_differ = dc_per_instance_slots(draw) & DC_COLOR_SLOTS;
    const uint32_t instances = draw->lit || colors_differ ? draw->parts->instance_count : 1;
    bool ok = !draw->lit || check_lighting(job, draw, error);
    for (uint32_t instance = 0; ok && instance < instances; instance++) {
        ok = (draw->lit ? check_inverse : check_colors)(job, batch, instance, error);
    }
    return ok && dc_job_afford(job, batch->vertex_count, sizeof(dc_fixed_vertex), error) &&
           dc_reserve_items(&job->scratch, &job->scratch_capacity, batch->vertex_count,
                            sizeof(dc_fixed_vertex), error);
}

static void switch_lights(const dc_gl_job *job, bool on) {
    const dc_gl *gl = &job->gl;
    dc_gl_switch(gl, GL_LIGHTING, on);
    dc_gl_switch(gl, GL_NORMALIZE, on);
    dc_gl_switch(gl, GL_COLOR_MATERIAL, on);
    for (uint32_t i = 0; i < job->scene->light_count; i++) {
        dc_gl_switch(gl, GL_LIGHT0 + i, on);
    }
}

/* The material's specular colour and each light's ambient colour start as black. */
static void set_lights(const dc_gl_job *job) {
    static const GLenum terms[] = {GL_CONSTANT_ATTENUATION, GL_LINEAR_ATTENUATION,
                                   GL_QUADRATIC_ATTENUATION};
    const dc_gl *gl = &job->gl;
    gl->LoadIdentity();
    gl->LightModelfv(GL_LIGHT_MODEL_AMBIENT, job->lights[true][0]);
    for (uint32_t i = 0; i < job->scene->light_count; i++) {
        const float(*light)[4] = &job->lights[true][DC_LIGHT_VECTORS(i)];
        gl->Lightfv(GL_LIGHT0 + i, GL_POSITION, light[0]);
        gl->Lightfv(GL_LIGHT0 + i, GL_DIFFUSE, light[1]);
        for (size_t term = 0; term < DC_COUNT(terms); term++) {
            gl->Lightf(GL_LIGHT0 + i, terms[term], light[2][term]);
        }
    }
    switch_lights(job, true);
}

static void switch_array(const dc_gl *gl, GLenum array, bool on) {
    (on ? gl->EnableClientState : gl->DisableClientState)(array);
}

/* With no `coordinates` the unit samples one place. */
static void set_unit(const dc_gl *gl, uint32_t unit, bool on, GLint mode,
                     const float *coordinates) {
    gl->ActiveTexture(GL_TEXTURE0 + unit);
    dc_gl_switch(gl, GL_TEXTURE_2D, on);
    gl->TexEnvi(GL_TEXTURE_ENV, GL_TEXTURE_ENV_MODE, on ? mode : GL_MODULATE);
    gl->ClientActiveTexture(GL_TEXTURE0 + unit);
    switch_array(gl, GL_TEXTURE_COORD_ARRAY, on && coordinates);
    if (on && coordinates) {
        gl->TexCoordPointer(2, GL_FLOAT, sizeof(dc_fixed_vertex), coordinates);
    }
}

static void set_overlay(dc_gl_job *job, const dc_sampler *overlay) {
    const dc_gl *gl = &job->gl;
    const dc_fixed_vertex *vertices = job->scratch;
    set_unit(gl, DC_OVERLAY_UNIT, overlay->enabled, GL_DECAL, vertices->overlay_uv);
    set_unit(gl, COLORING_UNIT, overlay->enabled, GL_COMBINE, NULL);
    if (overlay->enabled) {
        /* The combiner starts as texture times previous. It runs only if it has a texture. */
        gl->TexEnvi(GL_TEXTURE_ENV, GL_SRC0_RGB, GL_PRIMARY_COLOR);
        gl->TexEnvi(GL_TEXTURE_ENV, GL_SRC0_ALPHA, GL_PRIMARY_COLOR);
        dc_textures_bind(job, DC_OVERLAY_UNIT, overlay);
        dc_textures_bind(job, COLORING_UNIT, NULL);
    }
}

static void set_textures(dc_gl_job *job, const dc_draw *before, const dc_draw *now) {
    const dc_fixed_vertex *vertices = job->scratch;
    const bool textured = now->texture.enabled || now->overlay.enabled;
    set_unit(&job->gl, DC_TEXTURE_UNIT, textured, now->overlay.enabled ? GL_REPLACE : GL_MODULATE,
             now->texture.enabled ? vertices->uv : NULL);
    if (textured) {
        dc_textures_bind(job, DC_TEXTURE_UNIT, &now->texture);
    }
    if (now->overlay.enabled || before->overlay.enabled) {
        set_overlay(job, &now->overlay);
    }
}

static void apply(dc_gl_job *job, const dc_batch *batch) {
    static const dc_draw nothing;
    const dc_gl *gl = &job->gl;
    const dc_draw *before = job->bound ? &job->bound->draw : &nothing;
    const dc_draw *now = batch ? &batch->draw : &nothing;
    if (now->lit && !before->lit) {
        set_lights(job);
    } else if (before->lit && !now->lit) {
        switch_lights(job, false);
    }
    set_textures(job, before, now);
    dc_gl_switch(gl, GL_ALPHA_TEST, now->alpha_cutoff > 0);
    switch_array(gl, GL_VERTEX_ARRAY, batch != NULL);
    switch_array(gl, GL_NORMAL_ARRAY, now->lit);
    switch_array(gl, GL_COLOR_ARRAY, batch && dc_fixed_has_color_array(batch));
}

static void bind(dc_gl_job *job, dc_batch *batch) {
    const dc_gl *gl = &job->gl;
    const dc_draw *draw = &batch->draw;
    const dc_fixed_vertex *vertices = job->scratch;
    gl->MatrixMode(GL_PROJECTION);
    gl->LoadMatrixf(draw->view_projection.m);
    gl->MatrixMode(GL_MODELVIEW);
    apply(job, batch);
    gl->AlphaFunc(draw->alpha_cutoff > 1 ? GL_NEVER : GL_GEQUAL, draw->alpha_cutoff);
    gl->VertexPointer(4, GL_FLOAT, sizeof *vertices, vertices->position);
    gl->ColorPointer(4, GL_FLOAT, sizeof *vertices, vertices->color);
    gl->NormalPointer(GL_FLOAT, sizeof *vertices, vertices->normal);
}

static void unbind(dc_gl_job *job) {
    if (job->bound) {
        apply(job, NULL);
    }
}

const dc_gl_pipeline dc_fixed_pipeline = {prepare, bind, unbind};
