#include "capture/save/save.h"

#include "base/limits.h"
#include "base/memory.h"
#include "base/png.h"
#include "capture/analysis/roles.h"
#include "capture/save/fit.h"
#include "ref/render.h"
#include "scene/validate.h"
#include "scene/write.h"

#include <stdlib.h>
#include <unistd.h>

/* Up to this error, such as wind makes, the program's own layout is worth more than a better fit.
 */
#define CLOSE_FIT 0.02

typedef struct saving {
    const dc_frame *frame;
    dc_mapped_frame mapped;
    dc_saved_frame *saved;
    uint32_t *buffers;  /* each of the mapped scene's in the saved one, counted from 1 */
    uint32_t open_draw; /* the captured draw that the last saved draw can take more parts of */
} saving;

/* The call with the most vertices is in the scene itself, not in a later pass over it. Of two
 * alike the later is taken, since shadow maps come first. */
static const dc_record_draw *main_call(const dc_frame *frame) {
    const dc_record_draw *best = NULL;
    for (size_t i = 0; i < frame->call_count; i++) {
        const dc_record_draw *call = &frame->calls[i].record;
        if (!(call->state & DC_STATE_DISCARD) && call->width && call->height &&
            (!best || (uint64_t)call->count * call->instance_count >=
                          (uint64_t)best->count * best->instance_count)) {
            best = call;
        }
    }
    return best;
}

static bool keep_buffer(saving *work, uint32_t *buffer, dc_error *error) {
    const dc_bytes *bytes = &work->mapped.scene->buffers[*buffer];
    uint32_t *kept = &work->buffers[*buffer];
    if (!*kept) {
        if (!dc_scene_add_buffer(work->saved->scene, bytes->data, bytes->size, kept, error)) {
            return false;
        }
        ++*kept;
    }
    *buffer = *kept - 1;
    return true;
}

static dc_draw *add_draw(saving *work, uint32_t index, const dc_fit *fit, bool own_matrix,
                         dc_error *error) {
    char name[DC_RECORD_NAME];
    snprintf(name, sizeof name, "draw %u", work->frame->earlier_draws + index);
    dc_draw *draw = dc_scene_add_draw(work->saved->scene, name, error);
    if (!draw) {
        return NULL;
    }
    const dc_draw neutral = *draw;
    *draw = work->mapped.scene->draws[index];
    memcpy(draw->name, neutral.name, sizeof draw->name);
    draw->parts = NULL;
    draw->part_capacity = draw->part_count = 0;
    draw->view_projection = fit->view_projection;
    draw->alpha = DC_ALPHA_OPAQUE;
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        dc_attribute *attribute = &draw->attributes[slot];
        const bool is_matrix = slot >= DC_SLOT_MATRIX && slot < DC_SLOT_MATRIX + 4;
        if (slot >= DC_SLOT_OVERLAY_UV || (is_matrix && !own_matrix)) {
            *attribute = neutral.attributes[slot];
        } else if (attribute->enabled && !keep_buffer(work, &attribute->buffer, error)) {
            return NULL;
        }
    }
    return !draw->index_size || keep_buffer(work, &draw->index_buffer, error) ? draw : NULL;
}

static bool add_part(dc_draw *draw, const dc_part *captured, const dc_fit *fit, dc_error *error) {
    dc_part *part = draw ? dc_draw_add_part(draw, 0, error) : NULL;
    if (part) {
        *part = *captured;
        part->transform = fit->part;
    }
    return part != NULL;
}

static bool same_matrix(const dc_mat4 *left, const dc_mat4 *right) {
    bool same = true;
    for (size_t i = 0; i < DC_COUNT(left->m); i++) {
        same &= left->m[i] == right->m[i];
    }
    return same;
}

static dc_draw *open_draw(const saving *work, uint32_t index) {
    const dc_scene *scene = work->saved->scene;
    return work->open_draw == index ? &scene->draws[scene->draw_count - 1] : NULL;
}

static bool save_as_captured(saving *work, uint32_t index, const dc_part *part, const dc_fit *fit,
                             dc_error *error) {
    dc_draw *draw = open_draw(work, index);
    if (!draw || !same_matrix(&draw->view_projection, &fit->view_projection)) {
        draw = add_draw(work, index, fit, true, error);
    }
    work->open_draw = index;
    work->saved->as_captured++;
    return add_part(draw, part, fit, error);
}

/* Takes over the matrices. */
static bool save_refitted(saving *work, uint32_t index, const dc_part *part, const dc_fit *fit,
                          dc_bytes matrices, dc_error *error) {
    uint32_t buffer;
    if (!dc_scene_adopt_buffer(work->saved->scene, matrices, &buffer, error)) {
        return false;
    }
    dc_draw *draw = add_draw(work, index, fit, false, error);
    if (!add_part(draw, part, fit, error)) {
        return false;
    }
    dc_draw_bind_floats(draw, DC_SLOT_MATRIX, buffer, 16, 1);
    work->open_draw = DC_ALL;
    work->saved->refitted++;
    return true;
}

static bool save_call(saving *work, uint32_t index, uint32_t part, dc_error *error) {
    const dc_frame_draw *captured = &work->frame->draws[index];
    const dc_frame_call *call = &work->frame->calls[captured->first_call + part];
    const dc_draw *draw = &work->mapped.scene->draws[index];
    const bool has_uniforms = call->first_matrix != DC_NO_MATRICES;
    dc_fit_case fitting = {
        .scene = work->mapped.scene,
        .draw = draw,
        .part = &draw->parts[part],
        .call = call,
        .shaded = {.draw = &call->record, .layout = &call->shaded},
        .uniforms = has_uniforms ? &work->frame->matrices[call->first_matrix] : NULL,
        .uniform_count = has_uniforms ? captured->shader->record.matrix_count : 0,
    };
    fitting.shaded.indices =
        dc_contents_indices(captured->elements, &call->record, &fitting.shaded.entry_count);
    const dc_draw *open = open_draw(work, index);
    const dc_fit plain = dc_fit_uniforms(&fitting, open ? &open->view_projection : NULL);
    if (plain.error <= DC_EXACT_FIT) {
        return save_as_captured(work, index, fitting.part, &plain, error);
    }
    const uint64_t first = fitting.part->base_instance;
    dc_bytes matrices;
    if (!dc_bytes_create(&matrices, (first + fitting.part->instance_count) * sizeof(dc_mat4),
                         error)) {
        return false;
    }
    const dc_fit refit = dc_fit_instances(&fitting, (dc_mat4 *)(void *)matrices.data + first);
    const bool keep = plain.error <= refit.error ||
                      (work->mapped.roles[index].matrix_use && plain.error <= CLOSE_FIT);
    work->saved->approximated += keep || refit.error > DC_EXACT_FIT;
    if (keep) {
        free(matrices.data);
        return save_as_captured(work, index, fitting.part, &plain, error);
    }
    return save_refitted(work, index, fitting.part, &refit, matrices, error);
}

static bool can_save(const saving *work, uint32_t index, const dc_frame_call *call,
                     const dc_record_draw *main) {
    const dc_record_draw *record = &call->record;
    return record->framebuffer == main->framebuffer && record->mode < DC_MODE_COUNT &&
           !(record->state & DC_STATE_DISCARD) && call->positions &&
           call->shaded_instances == record->instance_count &&
           record->base_instance <= DC_MAX_INSTANCES &&
           work->mapped.scene->draws[index].attributes[DC_SLOT_POSITION].enabled;
}

static bool save_calls(saving *work, const dc_record_draw *main, dc_error *error) {
    for (uint32_t index = 0; index < work->frame->draw_count; index++) {
        const dc_frame_draw *draw = &work->frame->draws[index];
        for (uint32_t part = 0; part < draw->call_count; part++) {
            if (!can_save(work, index, &work->frame->calls[draw->first_call + part], main)) {
                work->saved->left_out++;
            } else if (!save_call(work, index, part, error)) {
                return false;
            }
        }
    }
    return true;
}

bool dc_saved_frame_create(dc_saved_frame *saved, const dc_frame *frame, dc_error *error) {
    *saved = (dc_saved_frame){.number = frame->number, .left_out = frame->earlier_calls};
    const dc_record_draw *main = main_call(frame);
    saving work = {.frame = frame, .saved = saved, .open_draw = DC_ALL};
    if (!main) {
        return true;
    }
    if (!dc_mapped_frame_create(&work.mapped, frame, error)) {
        return false;
    }
    saved->scene = dc_scene_create(DC_MIN(main->width, DC_MAX_IMAGE_SIDE),
                                   DC_MIN(main->height, DC_MAX_IMAGE_SIDE), error);
    work.buffers = dc_allocate(work.mapped.scene->buffer_count, sizeof *work.buffers, error);
    bool ok = saved->scene && work.buffers && save_calls(&work, main, error);
    if (ok && frame->screenshot.pixels) {
        saved->screenshot = frame->screenshot;
        saved->screenshot.pixels =
            dc_duplicate(frame->screenshot.pixels, dc_image_area(&frame->screenshot), 4, error);
        ok = saved->screenshot.pixels != NULL;
    }
    if (ok && saved->scene->draw_count) {
        memcpy(saved->scene->background, frame->background, sizeof frame->background);
    } else {
        dc_saved_frame_free(saved);
    }
    free(work.buffers);
    dc_mapped_frame_free(&work.mapped);
    return ok;
}

/* With no picture, it removes that of an earlier frame, which would mislead. */
static bool write_picture(const char *folder, const char *name, const dc_image *image,
                          bool replacing, dc_error *error) {
    char *path = dc_format(error, "%s/%s", folder, name);
    const bool ok = path && (!image->pixels || dc_png_write(path, image, error));
    if (ok && !image->pixels && replacing) {
        unlink(path);
    }
    free(path);
    return ok;
}

bool dc_saved_frame_write(const dc_saved_frame *saved, const char *folder, dc_error *error) {
    char *path = dc_format(error, "%s/frame.json", folder);
    const bool replacing = path && access(path, F_OK) == 0;
    dc_renderer *renderer = path ? dc_renderer_create(NULL, error) : NULL;
    dc_image reference = {0};
    const bool ok = renderer && dc_scene_validate(saved->scene, error) &&
                    (!dc_scene_check_ranges(saved->scene, &(dc_error){0}) ||
                     dc_render(renderer, saved->scene, &reference, NULL, error)) &&
                    dc_folder_create(folder, error) && dc_scene_write(saved->scene, path, error) &&
                    write_picture(folder, "frame.png", &reference, replacing, error) &&
                    write_picture(folder, "screenshot.png", &saved->screenshot, replacing, error);
    dc_image_free(&reference);
    dc_renderer_destroy(renderer);
    free(path);
    return ok;
}

void dc_saved_frame_free(dc_saved_frame *saved) {
    dc_scene_free(saved->scene);
    saved->scene = NULL;
    dc_image_free(&saved->screenshot);
}
