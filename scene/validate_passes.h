/* The part of dc_scene_validate that is about programs and passes. A reader calls the first two as
 * it goes, so that its errors have a place. */
#ifndef DC_SCENE_VALIDATE_PASSES_H
#define DC_SCENE_VALIDATE_PASSES_H

#include "base/limits.h"
#include "scene/passes.h"

#define DC_MAX_SURFACES 65536U
#define DC_MAX_ACTIONS 1000000U
#define DC_MAX_PROGRAMS 4096U
#define DC_MAX_DRAW_ID DC_MAX_FRAME_PARTS
#define DC_MAX_LAYERS 2048U
#define DC_MAX_BUFFER_TEXELS (1U << 27)
#define DC_MAX_VIEWPORT 32768
#define DC_MAX_BLIT_CORNER (1 << 24)
#define DC_MAX_LINE_WIDTH 256

/* Its kind, format and sizes, whatever it holds. */
bool dc_surface_validate(const dc_surface *surface, dc_error *error);

/* These need valid surfaces. */
bool dc_attachment_validate(const dc_scene *scene, dc_attachment attachment, dc_error *error);
bool dc_action_validate(const dc_scene *scene, const dc_action *action, dc_error *error);
bool dc_shading_validate(const dc_scene *scene, const dc_draw *draw, dc_error *error);

/* The surfaces, the actions and the picture of a scene that has passes. */
bool dc_passes_validate(const dc_scene *scene, dc_error *error);

#endif
