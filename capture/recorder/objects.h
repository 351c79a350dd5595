/* Finds the surface behind one of GL's names or binding points. */
#ifndef DC_CAPTURE_RECORDER_OBJECTS_H
#define DC_CAPTURE_RECORDER_OBJECTS_H

#include "capture/recorder/borrowing.h"

#define DC_ALL_FACES 63U

/* NULL for a kind that the context lacks. */
dc_live_surface *dc_texture_in_unit(dc_context *context, dc_surface_kind kind);

dc_live_surface *dc_texture_named(dc_context *context, GLuint name);
dc_live_surface *dc_renderbuffer_named(dc_context *context, GLuint name);

/* Asks GL about a bound texture that we have not seen specified, such as a view or an import. */
void dc_texture_discover(dc_context *context, dc_live_surface *texture);

/* The part of a texture that a call's arguments name. A cube's faces and the rows of a 1D array
 * are layers. */
typedef struct dc_texture_box {
    dc_live_image image;
    uint32_t x, y, width, height;
    uint8_t faces;
} dc_texture_box;

/* False for a proxy, or a level past the reference's. */
bool dc_texture_box_of(const dc_hooked_call *call, dc_texture_box *box);

/* Specifies the box as its level. True if that was there already. */
bool dc_texture_box_define(const dc_texture_box *box, const dc_texel_format *format);

static inline bool dc_texture_box_covers(const dc_texture_box *box) {
    const uint32_t *size = box->image.surface->levels[box->image.level].size;
    return box->width == size[0] && box->height == size[1];
}

/* The size of the level `steps` below one of this size. False if the chain has ended before it. */
bool dc_level_size(dc_surface_kind kind, const uint32_t base[3], uint32_t steps, uint32_t size[3]);

#endif
