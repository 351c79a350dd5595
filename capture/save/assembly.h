/* The state of making one scene from a recording, and the steps of that. */
#ifndef DC_CAPTURE_SAVE_ASSEMBLY_H
#define DC_CAPTURE_SAVE_ASSEMBLY_H

#include "base/table.h"
#include "capture/analysis/log.h"
#include "capture/history/history.h"
#include "capture/save/programs.h"
#include "scene/passes.h"

/* One of the recording's surfaces, in the scene. */
typedef struct dc_placed_surface {
    bool placed;
    uint32_t index;
    uint32_t used; /* a bit for each level that an action has read or written */
    uint8_t *stored[DC_MAX_TEXTURE_LEVELS];
} dc_placed_surface;

typedef struct dc_scene_assembly {
    const dc_recording *recording;
    dc_programs *programs;
    dc_scene *scene;
    bool fills_unreadable;       /* with a pattern, not zeros, to see whether the picture changes */
    dc_placed_surface *surfaces; /* by their numbers */
    uint64_t stored_bytes;

    dc_table sources, digests, buffer_textures; /* of buffers: where from, and what they hold */
    uint32_t *source_buffers, *digest_buffers, *buffer_surfaces;
    size_t source_capacity, digest_capacity, buffer_surface_capacity;

    dc_site *sites; /* of each part */
    size_t site_count, site_capacity;

    const dc_recorded_call *last_call; /* of the last draw, while that can take more parts */
    const dc_call_part *last_part;
    const uint32_t *last_uniforms;
    size_t last_uniform_count;
} dc_scene_assembly;

typedef struct dc_assembled {
    dc_scene *scene;      /* NULL on failure */
    const dc_site *sites; /* the scene keeps them */
} dc_assembled;

/* The scene of the events that are `needed`. The programs must outlive it. */
dc_assembled dc_recording_assemble(const dc_recording *recording, const bool *needed,
                                   dc_programs *programs, bool fills_unreadable, dc_error *error);

/* surfaces.c */
bool dc_assemble_surface(dc_scene_assembly *work, uint32_t id, uint32_t *index, dc_error *error);
bool dc_assemble_attachment(dc_scene_assembly *work, dc_event_image image,
                            dc_attachment *attachment, dc_error *error);
bool dc_assemble_target(dc_scene_assembly *work, const dc_event_target *recorded, dc_target *target,
                        dc_error *error);
bool dc_assemble_texels(dc_scene_assembly *work, const dc_event *upload, dc_error *error);
bool dc_assemble_buffer_texture(dc_scene_assembly *work, const dc_binding *binding, uint32_t *index,
                                dc_error *error);

/* buffers.c: a buffer with these bytes, and zeros up to `least`. Equal ones are added once. */
bool dc_assemble_buffer(dc_scene_assembly *work, const dc_contents *contents, uint64_t least,
                        uint32_t *index, dc_error *error);
bool dc_assemble_bytes(dc_scene_assembly *work, const void *bytes, size_t size, uint64_t least,
                       uint32_t *index, dc_error *error);

/* draws.c */
bool dc_assemble_call(dc_scene_assembly *work, const dc_event *event, dc_error *error);

/* Counts bytes of buffers or texels, and fails past the limit. */
bool dc_assembly_count(dc_scene_assembly *work, uint64_t bytes, dc_error *error);

/* A copy that the scene keeps; zeros if `bytes` is NULL. */
void *dc_assembly_keep(dc_scene_assembly *work, const void *bytes, size_t size, dc_error *error);

#endif
