/* What a saved frame lacks, in words. */
#ifndef DC_SCENE_OMISSIONS_H
#define DC_SCENE_OMISSIONS_H

#include "scene/draw_list.h"

/* Whether the scene has omissions. If so, `note` says how many calls it lacks, and why. */
bool dc_describe_omissions(const dc_scene *scene, dc_error *note);

#endif
