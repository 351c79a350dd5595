/* Programs as they were linked: their sources, and where their uniforms are. */
#ifndef DC_CAPTURE_RECORDER_LINKS_H
#define DC_CAPTURE_RECORDER_LINKS_H

#include "capture/recorder/recorder.h"

typedef struct dc_link_sources {
    dc_outgoing items; /* as DC_EVENT_LINK has them */
    uint32_t stages;   /* a bit for each dc_stage */
    bool reads_fixed_state;
    const char *problem; /* why its draws cannot be redrawn, or NULL */
} dc_link_sources;

/* One element of a uniform, a sampler, or a block. */
typedef struct dc_link_place {
    dc_item_kind kind;
    GLint location; /* or the block's index */
    GLenum scalar;  /* of a uniform; GL_SHADER_STORAGE_BLOCK for such a block */
    uint32_t words;
    dc_surface_kind surface_kind;
} dc_link_place;

typedef struct dc_live_link {
    GLuint name;
    uint32_t id; /* 0 until it is sent */
    dc_link_sources sources;
    dc_link_place *places; /* uniforms, then samplers, then blocks */
    size_t place_count, place_capacity;
    bool stale; /* a later link failed, and GL answers no more questions about this one */
} dc_live_link;

/* What runs in each stage, NULL where nothing does. Returns NULL, or why that cannot be redrawn. */
const char *dc_links_current(dc_context *context, dc_live_link *links[DC_STAGE_COUNT]);

/* Finds its places, and sends it. */
void dc_link_reflect(dc_context *context, dc_live_link *link);

void dc_link_add_item(dc_outgoing *items, dc_item_kind kind, const char *text, uint32_t first,
                      uint32_t second, uint32_t third);

#endif
