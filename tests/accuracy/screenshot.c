/* Draws as other programs do: multisampled, in sRGB, with no alpha or with a 16-bit depth buffer.
 */
#include "base/memory.h"
#include "gl/framebuffer.h"
#include "tests/accuracy/accuracy.h"

#define SAMPLES 4

static const screenshot_kind KINDS[] = {
    {"multisampled", GL_RGBA8, GL_DEPTH_COMPONENT24, {.samples = SAMPLES}},
    {"srgb", GL_SRGB8_ALPHA8, GL_DEPTH_COMPONENT24, {.srgb = true}},
    {"rgb-depth16", GL_RGB8, GL_DEPTH_COMPONENT16, {.depth_bits = 16, .no_alpha = true}},
    {"multisampled-srgb",
     GL_SRGB8_ALPHA8,
     GL_DEPTH_COMPONENT16,
     {.depth_bits = 16, .samples = SAMPLES, .srgb = true}},
};

const screenshot_kind *screenshot_kind_at(uint32_t number) {
    return &KINDS[number % DC_COUNT(KINDS)];
}

typedef struct target {
    GLuint object, buffers[2];
} target;

static target create_target(const dc_gl_context *context, const screenshot_kind *kind,
                            GLsizei samples) {
    const dc_gl *gl = &context->gl;
    const PFNGLRENDERBUFFERSTORAGEMULTISAMPLEPROC allocate =
        (PFNGLRENDERBUFFERSTORAGEMULTISAMPLEPROC)dc_gl_driver_lookup(
            context->driver, "glRenderbufferStorageMultisample");
    target made;
    gl->GenFramebuffers(1, &made.object);
    gl->BindFramebuffer(GL_FRAMEBUFFER, made.object);
    gl->GenRenderbuffers(2, made.buffers);
    for (int i = 0; i < 2; i++) {
        gl->BindRenderbuffer(GL_RENDERBUFFER, made.buffers[i]);
        allocate(GL_RENDERBUFFER, samples, i ? kind->depth_format : kind->color_format,
                 (GLsizei)context->framebuffer.width, (GLsizei)context->framebuffer.height);
        gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, i ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
                                    GL_RENDERBUFFER, made.buffers[i]);
    }
    return made;
}

static void delete_target(const dc_gl *gl, const target *made) {
    gl->DeleteFramebuffers(1, &made->object);
    gl->DeleteRenderbuffers(2, made->buffers);
}

static bool draw_and_resolve(measurement *session, dc_gl_context *context, dc_gl_job *job,
                             const screenshot_kind *kind) {
    const dc_gl *gl = &context->gl;
    const PFNGLBLITFRAMEBUFFERPROC blit =
        (PFNGLBLITFRAMEBUFFERPROC)dc_gl_driver_lookup(context->driver, "glBlitFramebuffer");
    const GLint width = (GLint)context->framebuffer.width;
    const GLint height = (GLint)context->framebuffer.height;
    const GLuint usual = context->framebuffer.object;
    const target drawn = create_target(context, kind, (GLsizei)kind->precision.samples);
    const target resolved = create_target(context, kind, 0);
    if (!gl->es) {
        gl->Enable(GL_FRAMEBUFFER_SRGB);
    }
    context->framebuffer.object = drawn.object;
    bool ok = dc_gl_job_draw(job, &session->error);
    context->framebuffer.object = usual;
    gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, resolved.object);
    blit(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    gl->BindFramebuffer(GL_FRAMEBUFFER, resolved.object);
    ok = ok && dc_gl_job_read(job, &session->image, &session->error);
    if (!gl->es) {
        gl->Disable(GL_FRAMEBUFFER_SRGB);
    }
    delete_target(gl, &drawn);
    delete_target(gl, &resolved);
    return ok;
}

dc_outcome take_screenshot(measurement *session, const dc_scene *scene,
                           const screenshot_kind *kind) {
    const dc_technique *technique = dc_technique_default(session->driver);
    dc_gl_context *context = dc_technique_context(technique, session->driver, &session->error);
    if (!context || context->gl.version < 30 ||
        dc_gl_integer(&context->gl, GL_MAX_SAMPLES) < (GLint)kind->precision.samples) {
        return DC_SKIPPED;
    }
    dc_gl_job *job;
    const dc_outcome outcome =
        dc_gl_job_create(session->driver, technique, scene, NULL, &job, &session->error);
    if (outcome != DC_DONE) {
        return outcome;
    }
    const bool ok = dc_gl_framebuffer_bind(context, scene->width, scene->height, &session->error) &&
                    draw_and_resolve(session, context, job, kind);
    dc_gl_job_destroy(job);
    return ok ? DC_DONE : DC_FAILED;
}
