/* Follows a frame's surfaces through its actions. One that is only uploaded is known by what it
 * holds. One that is drawn into is known by its place in the frame, since a change to what it holds
 * is found in the pass that draws it. */
#include "compare/manifest/listing.h"

#include "base/memory.h"
#include "ref/canvas.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

uint64_t dc_surface_digest(const dc_surface *surface) {
    uint64_t digest = dc_hash(surface->kind, surface->format->name, strlen(surface->format->name));
    for (uint32_t i = 0; i < surface->level_count; i++) {
        const dc_surface_level *level = &surface->levels[i];
        const uint32_t size[] = {level->width, level->height, level->layers};
        digest = dc_hash(digest, size, sizeof size);
        if (level->stored) {
            digest = dc_hash(digest, level->stored,
                             dc_stored_size(surface->format, size[0], size[1]) * size[2]);
        }
    }
    return digest;
}

static dc_target written_by(const dc_action *action) {
    dc_target target = dc_target_create();
    switch (action->kind) {
    case DC_ACTION_PASS:
        return action->pass.target;
    case DC_ACTION_CLEAR:
        return action->clear.target;
    case DC_ACTION_MIPMAPS:
        target.colors[0] = (dc_attachment){action->mipmaps.surface, 0, 0};
        return target;
    default:
        target.colors[0] = action->kind == DC_ACTION_BLIT ? action->blit.to : action->copy.to;
        return target;
    }
}

static uint32_t source_of(const dc_action *action) {
    return action->kind == DC_ACTION_BLIT   ? action->blit.from.surface
           : action->kind == DC_ACTION_COPY ? action->copy.from.surface
                                            : DC_NO_SURFACE;
}

static void note_read(dc_listing *work, uint32_t surface) {
    if (surface != DC_NO_SURFACE) {
        work->surfaces[surface].ever_read = true;
    }
}

bool dc_list_surfaces(dc_listing *work) {
    const dc_scene *scene = work->scene;
    const dc_frame_passes *passes = scene->passes;
    work->surfaces = dc_allocate(passes->surface_count + 1, sizeof *work->surfaces, work->error);
    work->size_counts = dc_allocate(passes->surface_count + 1, sizeof(uint32_t), work->error);
    if (!work->surfaces || !work->size_counts) {
        return false;
    }
    for (uint32_t i = 0; i < passes->surface_count; i++) {
        work->surfaces[i].digest = dc_surface_digest(&passes->surfaces[i]);
    }
    for (uint32_t i = 0; i < passes->action_count; i++) {
        dc_target target = written_by(&passes->actions[i]);
        for (uint32_t image = 0; image < DC_IMAGE_COUNT; image++) {
            const uint32_t surface = dc_target_attachment(&target, image)->surface;
            if (surface != DC_NO_SURFACE) {
                work->surfaces[surface].last_write = i + 1;
            }
        }
        note_read(work, source_of(&passes->actions[i]));
    }
    for (const dc_draw *draw = scene->draws; draw < scene->draws + scene->draw_count; draw++) {
        for (uint32_t i = 0; draw->shading && i < draw->shading->ir->sampler_count; i++) {
            note_read(work, draw->shading->samplings[i].surface);
        }
    }
    return true;
}

static bool holds_colors(const dc_surface *surface) {
    return !surface->format->depth_bits && !surface->format->stencil_bits;
}

static void print_label(dc_text *text, const dc_listing *work, dc_attachment image) {
    const dc_frame_passes *passes = work->scene->passes;
    const dc_surface *surface = &passes->surfaces[image.surface];
    const dc_listed_surface *listed = &work->surfaces[image.surface];
    if (image.surface == passes->picture.surface) {
        dc_text_print(text, "the picture");
    } else {
        dc_text_print(text, "%ux%u %s image %u", surface->levels[0].width,
                      surface->levels[0].height, holds_colors(surface) ? "colour" : "depth",
                      listed->ordinal);
    }
    const char *const words[] = {"level", "layer", "use"};
    const uint32_t numbers[] = {image.level, image.layer, listed->version};
    for (size_t i = 0; i < DC_COUNT(words); i++) {
        if (numbers[i]) {
            dc_text_print(text, " %s %u", words[i], numbers[i]);
        }
    }
}

static void start_line(dc_listing *work, const char *key, dc_attachment image) {
    dc_text_print(&work->actions, "%s of ", key);
    print_label(&work->actions, work, image);
    dc_text_print(&work->actions, "=");
}

static void start_drawing(dc_listing *work, uint32_t index) {
    const dc_frame_passes *passes = work->scene->passes;
    const dc_surface *surface = &passes->surfaces[index];
    dc_listed_surface *listed = &work->surfaces[index];
    const uint32_t key[] = {surface->levels[0].width, surface->levels[0].height,
                            holds_colors(surface), index == passes->picture.surface};
    uint32_t number = 0;
    work->blobs->failed |= !dc_table_add(&work->sizes, key, sizeof key, &number, work->error);
    listed->ordinal = work->size_counts[number]++;
    listed->drawn = true;
    listed->read = false;
    start_line(work, "format", (dc_attachment){index, 0, 0});
    dc_text_print(&work->actions, "%s%s\n", surface->format->name,
                  surface->samples > 1 ? " with 4 samples" : "");
    if (surface->levels[0].stored || listed->digest != dc_surface_digest(surface)) {
        start_line(work, "contents", (dc_attachment){index, 0, 0});
        dc_text_print(&work->actions, "digest %016" PRIx64 "\n", listed->digest);
    }
}

static void note_write(dc_listing *work, uint32_t surface, bool by_draws) {
    dc_listed_surface *listed = &work->surfaces[surface];
    if (!listed->drawn) {
        start_drawing(work, surface);
    }
    listed->version += listed->read || (listed->has_draws && !by_draws);
    listed->read = false;
    listed->has_draws = by_draws;
}

uint64_t dc_sampled_digest(dc_listing *work, uint32_t surface) {
    if (surface == DC_NO_SURFACE) {
        return 1;
    }
    dc_listed_surface *listed = &work->surfaces[surface];
    listed->read = true;
    if (!listed->drawn) {
        return listed->digest;
    }
    const dc_surface *own = &work->scene->passes->surfaces[surface];
    const uint32_t key[] = {own->levels[0].width, own->levels[0].height, holds_colors(own),
                            listed->ordinal, listed->version};
    return dc_hash(0, key, sizeof key);
}

static void print_area(dc_text *text, dc_window_box area) {
    dc_text_print(text, " in (%d, %d, %d, %d)", area.x, area.y, area.width, area.height);
}

static void list_clear(dc_listing *work, const dc_action_clear *clear, uint32_t image,
                       dc_attachment attachment) {
    const dc_surface_level *level =
        &work->scene->passes->surfaces[attachment.surface].levels[attachment.level];
    dc_text *text = &work->actions;
    if (image == DC_IMAGE_DEPTH) {
        start_line(work, "clear_depth", attachment);
        dc_print_float(text, clear->depth);
    } else if (image == DC_IMAGE_STENCIL) {
        start_line(work, "clear_stencil", attachment);
        dc_text_print(text, "%u with mask %u", clear->stencil, clear->stencil_mask);
    } else {
        start_line(work, "clear_color", attachment);
        for (uint32_t i = 0; i < 4; i++) {
            dc_text_print(text, "%s", i ? ", " : "(");
            if (clear->color_masks[image] >> i & 1) {
                dc_print_float(text, (float)dc_word_number(clear->color[i]));
            } else {
                dc_text_print(text, "masked");
            }
        }
        dc_text_print(text, ")%s", clear->encodes_srgb ? " as sRGB" : "");
    }
    const dc_window_box area = clear->area;
    if (area.x > 0 || area.y > 0 || (int64_t)area.x + area.width < level->width ||
        (int64_t)area.y + area.height < level->height) {
        print_area(text, area);
    }
    dc_text_print(text, "\n");
}

/* A blit, a copy or the making of mipmaps. */
static void list_transfer(dc_listing *work, const dc_action *action, dc_attachment to) {
    const bool is_blit = action->kind == DC_ACTION_BLIT;
    const uint32_t source = source_of(action);
    dc_text text = {0};
    bool draws =
        work->surfaces[to.surface].drawn || to.surface == work->scene->passes->picture.surface;
    if (source == DC_NO_SURFACE) {
        dc_text_print(&text, "levels %u to %u", action->mipmaps.base_level,
                      action->mipmaps.last_level);
    } else {
        const dc_attachment from = is_blit ? action->blit.from : action->copy.from;
        const uint64_t digest = dc_sampled_digest(work, source);
        draws |= work->surfaces[source].drawn;
        if (work->surfaces[source].drawn) {
            print_label(&text, work, from);
        } else {
            dc_text_print(&text, "digest %016" PRIx64 " level %u layer %u", digest, from.level,
                          from.layer);
        }
        dc_text_print(&text, "\n");
        dc_print_fields(&text, dc_action_fields(action->kind), &action->blit);
    }
    for (size_t i = 0; i < text.size; i++) {
        text.data[i] = (char)(text.data[i] == '\n' ? ' ' : text.data[i]);
    }
    if (draws) {
        note_write(work, to.surface, false);
        start_line(work, is_blit ? "blit" : source == DC_NO_SURFACE ? "mipmaps" : "copy", to);
        dc_text_print(&work->actions, "%s\n", text.data ? text.data : "");
    } else {
        uint64_t *digest = &work->surfaces[to.surface].digest;
        *digest = dc_hash(dc_mix(dc_mix(*digest, to.level), to.layer), text.data, text.size);
    }
    work->blobs->failed |= text.failed;
    free(text.data);
}

void dc_list_action(dc_listing *work, const dc_action *action) {
    dc_target target = written_by(action);
    if (action->kind != DC_ACTION_PASS && action->kind != DC_ACTION_CLEAR) {
        list_transfer(work, action, target.colors[0]);
        return;
    }
    dc_text labels = {0};
    work->target = work->color_targets = 0;
    for (uint32_t image = 0; image < DC_IMAGE_COUNT; image++) {
        const dc_attachment attachment = *dc_target_attachment(&target, image);
        if (attachment.surface == DC_NO_SURFACE) {
            continue;
        }
        work->color_targets |= image < DC_MAX_COLOR_TARGETS ? 1U << image : 0;
        note_write(work, attachment.surface, action->kind == DC_ACTION_PASS);
        if (action->kind == DC_ACTION_CLEAR) {
            list_clear(work, &action->clear, image, attachment);
        } else if (image != DC_IMAGE_STENCIL || !labels.size) {
            /* Whether a window has a stencil is up to the driver. */
            dc_text_print(&labels, "%s", labels.size ? " and " : "");
            print_label(&labels, work, attachment);
            work->target =
                work->target ? work->target : dc_blobs_add(work->blobs, labels.data, labels.size);
            work->samples = work->scene->passes->surfaces[attachment.surface].samples;
        }
    }
    work->attachments = dc_blobs_take_text(work->blobs, &labels);
}
