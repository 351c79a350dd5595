/* A frame of several passes. A scene that has these takes its actions in order, and its picture is
 * what one surface then holds. A scene that has none is one pass, onto its background. */
#ifndef DC_SCENE_PASSES_H
#define DC_SCENE_PASSES_H

#include "scene/shading.h"

typedef struct dc_attachment {
    uint32_t surface; /* or DC_NO_SURFACE */
    uint32_t level, layer;
} dc_attachment;

/* A framebuffer, with glDrawBuffers applied: colors[i] takes the fragment shader's location i. */
typedef struct dc_target {
    dc_attachment colors[DC_MAX_COLOR_TARGETS], depth, stencil;
} dc_target;

/* With nothing attached. */
dc_target dc_target_create(void);

/* What all of its attachments have room for. */
void dc_target_size(const dc_scene *scene, const dc_target *target, uint32_t size[2]);

typedef enum dc_action_kind {
    DC_ACTION_PASS,
    DC_ACTION_CLEAR,
    DC_ACTION_BLIT,
    DC_ACTION_COPY,
    DC_ACTION_MIPMAPS,
    DC_ACTION_KIND_COUNT
} dc_action_kind;

/* A run of the scene's draws. Each draw is in one pass, and passes take them in order. */
typedef struct dc_action_pass {
    dc_target target;
    uint32_t first_draw, draw_count;
} dc_action_pass;

/* Clears everything that is attached to its target. */
typedef struct dc_action_clear {
    dc_target target;
    dc_window_box area;
    uint32_t color[4]; /* floats' bits, or integers for an integer format */
    float depth;
    uint8_t stencil, stencil_mask, color_masks[DC_MAX_COLOR_TARGETS];
    bool encodes_srgb;
} dc_action_clear;

/* glBlitFramebuffer for one attachment, which resolves samples too; and glCopyTexImage. */
typedef struct dc_action_blit {
    dc_attachment from, to;
    int32_t source[4], destination[4]; /* x0, y0, x1, y1 */
    dc_window_box area;                /* nothing outside it is written */
    dc_filter filter;
    bool color, depth, stencil, converts_srgb;
} dc_action_blit;

/* Texels as they are, between surfaces of one format. An upload in the middle of a frame is a copy
 * from a surface that holds just what was uploaded. */
typedef struct dc_action_copy {
    dc_attachment from, to; /* with the first layer */
    uint32_t source[2], destination[2];
    uint32_t width, height, layers;
} dc_action_copy;

/* Makes each level after the base one from the level before. */
typedef struct dc_action_mipmaps {
    uint32_t surface, base_level, last_level;
} dc_action_mipmaps;

typedef struct dc_action {
    dc_action_kind kind;
    union {
        dc_action_pass pass;
        dc_action_clear clear;
        dc_action_blit blit;
        dc_action_copy copy;
        dc_action_mipmaps mipmaps;
    };
} dc_action;

/* Calls of a captured frame that the scene lacks, because the reference cannot draw them. */
typedef struct dc_omission {
    uint32_t first_call, call_count; /* as `run` numbers them in the frame */
    const char *reason;
} dc_omission;

/* Derived scenes share it with their original. */
struct dc_frame_passes {
    dc_surface *surfaces;
    dc_action *actions;
    dc_omission *omissions;
    uint32_t surface_count, action_count, omission_count;
    size_t surface_capacity, action_capacity, omission_capacity;
    dc_attachment picture; /* of the scene's size; it is resolved if it has several samples */
    bool opaque;           /* the picture's alpha is 1 whatever was drawn, as in a window */
};

/* These give the scene its passes if it has none. The pointer holds until the next of its kind is
 * added. A new surface has one sample and no levels. */
dc_surface *dc_scene_add_surface(dc_scene *scene, uint32_t *index, dc_error *error);
dc_action *dc_scene_add_action(dc_scene *scene, dc_action_kind kind, dc_error *error);
bool dc_scene_add_omission(dc_scene *scene, dc_omission omission, dc_error *error);

/* Gives a derived scene actions that it may change, but not add to. */
dc_frame_passes *dc_scene_own_actions(dc_scene *derived, dc_error *error);

/* Compiles a program that the scene keeps. */
const dc_ir *dc_scene_add_program(dc_scene *scene, const dc_program_text *text, dc_error *error);

#endif
