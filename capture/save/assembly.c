#include "capture/save/assembly.h"

#include "capture/save/state.h"
#include "scene/validate.h"

#include <stdlib.h>

#define FARTHEST_CORNER (1 << 24)

static void take_layer(dc_event_image *image, uint32_t layer) {
    *image = image->surface && layer < image->layers
                 ? (dc_event_image){image->surface, image->level, image->layer + layer, 1}
                 : (dc_event_image){0};
}

/* A layered attachment is cleared one layer at a time. */
static bool add_clear(dc_scene_assembly *work, const dc_event *event, dc_error *error) {
    const dc_event_clear *recorded = &event->clear;
    dc_action_clear clear = {.area = dc_box_of(recorded->area),
                             .depth = recorded->depth,
                             .stencil = (uint8_t)recorded->stencil,
                             .stencil_mask = (uint8_t)recorded->stencil_mask,
                             .encodes_srgb = recorded->encodes_srgb};
    memcpy(clear.color, recorded->color, sizeof clear.color);
    uint32_t layers = 0;
    for (size_t i = 0; i < event->use_count; i++) {
        layers = DC_MAX(layers, event->uses[i].layers);
    }
    for (uint32_t layer = 0; layer < layers; layer++) {
        dc_event_target target = recorded->target;
        for (size_t i = 0; i < DC_MAX_COLOR_TARGETS; i++) {
            take_layer(&target.colors[i], layer);
            clear.color_masks[i] = target.colors[i].surface ? recorded->color_masks[i] & 15 : 15;
        }
        take_layer(&target.depth, layer);
        take_layer(&target.stencil, layer);
        dc_action *action = dc_assemble_target(work, &target, &clear.target, error)
                                ? dc_scene_add_action(work->scene, DC_ACTION_CLEAR, error)
                                : NULL;
        if (!action) {
            return false;
        }
        action->clear = clear;
    }
    return true;
}

static bool add_blit(dc_scene_assembly *work, const dc_event_blit *recorded, dc_error *error) {
    dc_action *action = dc_scene_add_action(work->scene, DC_ACTION_BLIT, error);
    if (!action) {
        return false;
    }
    dc_action_blit *blit = &action->blit;
    *blit = (dc_action_blit){.area = dc_box_of(recorded->area),
                             .filter = recorded->linear ? DC_FILTER_LINEAR : DC_FILTER_NEAREST,
                             .color = recorded->color,
                             .depth = recorded->depth,
                             .stencil = recorded->stencil,
                             .converts_srgb = recorded->converts_srgb};
    for (int i = 0; i < 4; i++) {
        blit->source[i] = DC_MAX(-FARTHEST_CORNER, DC_MIN(recorded->source[i], FARTHEST_CORNER));
        blit->destination[i] =
            DC_MAX(-FARTHEST_CORNER, DC_MIN(recorded->destination[i], FARTHEST_CORNER));
    }
    return dc_assemble_attachment(work, recorded->from, &blit->from, error) &&
           dc_assemble_attachment(work, recorded->to, &blit->to, error);
}

static bool add_copy(dc_scene_assembly *work, const dc_event_copy *recorded, dc_error *error) {
    dc_action *action = dc_scene_add_action(work->scene, DC_ACTION_COPY, error);
    if (!action) {
        return false;
    }
    action->copy =
        (dc_action_copy){.source = {recorded->source[0], recorded->source[1]},
                         .destination = {recorded->destination[0], recorded->destination[1]},
                         .width = recorded->width,
                         .height = recorded->height,
                         .layers = recorded->to.layers};
    return dc_assemble_attachment(work, recorded->from, &action->copy.from, error) &&
           dc_assemble_attachment(work, recorded->to, &action->copy.to, error);
}

static bool add_mipmaps(dc_scene_assembly *work, const dc_event_mipmaps *recorded,
                        dc_error *error) {
    dc_action *action = dc_scene_add_action(work->scene, DC_ACTION_MIPMAPS, error);
    if (!action) {
        return false;
    }
    action->mipmaps = (dc_action_mipmaps){0, recorded->base_level, recorded->last_level};
    return dc_assemble_surface(work, recorded->surface, &action->mipmaps.surface, error);
}

static bool add_event(dc_scene_assembly *work, const dc_event *event, dc_error *error) {
    if (event->kind == DC_EVENT_TEXELS) {
        return dc_assemble_texels(work, event, error);
    }
    for (size_t i = 0; i < event->use_count; i++) {
        work->surfaces[event->uses[i].surface].used |= event->uses[i].levels;
    }
    switch (event->kind) {
    case DC_EVENT_CLEAR:
        return add_clear(work, event, error);
    case DC_EVENT_BLIT:
        return add_blit(work, &event->blit, error);
    case DC_EVENT_COPY:
        return add_copy(work, &event->copy, error);
    case DC_EVENT_MIPMAPS:
        return add_mipmaps(work, &event->mipmaps, error);
    default:
        return dc_assemble_call(work, event, error);
    }
}

static bool add_all(dc_scene_assembly *work, const bool *needed, dc_error *error) {
    const dc_recording *recording = work->recording;
    dc_attachment picture;
    bool ok = dc_assemble_attachment(work, recording->picture, &picture, error);
    for (size_t i = 0; ok && i < recording->events.count; i++) {
        ok = !needed[i] || add_event(work, recording->events.items[i], error);
    }
    if (ok) {
        work->scene->passes->picture = picture;
        work->scene->passes->opaque = true;
    }
    return ok;
}

static bool decode_surfaces(dc_scene *scene, dc_error *error) {
    bool ok = true;
    for (uint32_t i = 0; ok && i < scene->passes->surface_count; i++) {
        ok = dc_surface_decode(scene, &scene->passes->surfaces[i], error);
    }
    return ok;
}

dc_assembled dc_recording_assemble(const dc_recording *recording, const bool *needed,
                                   dc_programs *programs, bool fills_unreadable, dc_error *error) {
    assert(recording->picture.surface);
    const uint32_t *size = dc_history_size(recording->history, recording->picture);
    dc_scene_assembly work = {
        .recording = recording,
        .programs = programs,
        .scene = dc_scene_create(size[0], size[1], error),
        .fills_unreadable = fills_unreadable,
        .surfaces =
            dc_allocate(recording->history->surface_count + 1, sizeof *work.surfaces, error),
    };
    const bool ok = work.scene && work.surfaces && add_all(&work, needed, error) &&
                    decode_surfaces(work.scene, error) && dc_scene_validate(work.scene, error);
    const dc_site *sites =
        ok ? dc_assembly_keep(&work, work.sites, work.site_count * sizeof *sites, error) : NULL;
    if (!sites) {
        dc_scene_free(work.scene);
    }
    free(work.sites);
    free(work.surfaces);
    dc_table_free(&work.sources);
    dc_table_free(&work.digests);
    dc_table_free(&work.buffer_textures);
    free(work.source_buffers);
    free(work.digest_buffers);
    free(work.buffer_surfaces);
    return (dc_assembled){sites ? work.scene : NULL, sites};
}
