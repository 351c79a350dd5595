#include "gl/state.h"

static bool restarts(const dc_draw *draw) {
    return draw->restart && draw->index_size > 0;
}

uint64_t dc_restart_features(const dc_gl *gl, const dc_draw *draw) {
    if (!restarts(draw)) {
        return 0;
    }
    const bool is_fixed = draw->restart_index == UINT32_MAX >> (32 - 8 * draw->index_size);
    return DC_GL_BIT(is_fixed && !dc_gl_has(gl, DC_GL_RESTART_INDEX) ? DC_GL_RESTART_FIXED_INDEX
                                                                     : DC_GL_RESTART_INDEX);
}

bool dc_state_check(dc_gl_job *job, const dc_draw *draw, dc_error *error) {
    const dc_gl *gl = &job->gl;
    if (draw->mode == DC_POINTS) {
        float range[2] = {1, 1};
        gl->GetFloatv(
            gl->es || gl->compatibility ? GL_ALIASED_POINT_SIZE_RANGE : GL_POINT_SIZE_RANGE, range);
        if (draw->point_size < range[0] || draw->point_size > range[1]) {
            return dc_skip(job, error,
                           "its points are %g pixels wide, and the driver's are %g to %g",
                           (double)draw->point_size, (double)range[0], (double)range[1]);
        }
    }
    return dc_job_require(job, dc_restart_features(gl, draw), error);
}

static void apply_faces(const dc_gl *gl, const dc_draw *before, const dc_draw *now) {
    if (now->cull != before->cull) {
        dc_gl_switch(gl, GL_CULL_FACE, now->cull != DC_CULL_NONE);
        gl->CullFace(now->cull == DC_CULL_FRONT ? GL_FRONT : GL_BACK);
    }
    if (now->clockwise_front != before->clockwise_front) {
        gl->FrontFace(now->clockwise_front ? GL_CW : GL_CCW);
    }
}

static void apply_fragment_tests(const dc_gl *gl, const dc_draw *before, const dc_draw *now) {
    if (now->depth_test != before->depth_test) {
        dc_gl_switch(gl, GL_DEPTH_TEST, now->depth_test != DC_DEPTH_OFF);
        gl->DepthFunc(now->depth_test == DC_DEPTH_LEQUAL ? GL_LEQUAL : GL_LESS);
    }
    if (now->depth_read_only != before->depth_read_only) {
        gl->DepthMask(!now->depth_read_only);
    }
    const bool blends = now->alpha == DC_ALPHA_BLEND;
    if (blends != (before->alpha == DC_ALPHA_BLEND)) {
        const GLenum destination = blends ? GL_ONE_MINUS_SRC_ALPHA : GL_ZERO;
        dc_gl_switch(gl, GL_BLEND, blends);
        gl->BlendFuncSeparate(blends ? GL_SRC_ALPHA : GL_ONE, destination, GL_ONE, destination);
    }
}

static void apply_primitives(const dc_gl *gl, const dc_draw *before, const dc_draw *now) {
    const bool any_index = dc_gl_has(gl, DC_GL_RESTART_INDEX);
    if (restarts(now) != restarts(before)) {
        dc_gl_switch(gl, any_index ? GL_PRIMITIVE_RESTART : GL_PRIMITIVE_RESTART_FIXED_INDEX,
                     restarts(now));
    }
    if (any_index && now->restart_index != before->restart_index) {
        gl->PrimitiveRestartIndex(now->restart_index);
    }
    if (!gl->es && now->point_size != before->point_size && now->point_size > 0) {
        gl->PointSize(now->point_size);
    }
    /* Sprites are the only points of core GL and ES. The older kind snaps to whole pixels. */
    if (gl->compatibility && (now->mode == DC_POINTS) != (before->mode == DC_POINTS)) {
        dc_gl_switch(gl, GL_POINT_SPRITE, now->mode == DC_POINTS);
    }
}

void dc_state_apply(dc_gl_job *job, const dc_draw *draw) {
    static const dc_draw initial = {
        .mode = DC_TRIANGLES, .depth_test = DC_DEPTH_OFF, .point_size = 1};
    const dc_draw *before = job->state ? job->state : &initial;
    const dc_draw *now = draw ? draw : &initial;
    apply_faces(&job->gl, before, now);
    apply_fragment_tests(&job->gl, before, now);
    apply_primitives(&job->gl, before, now);
    job->state = draw;
}
