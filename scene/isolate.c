#include "scene/isolate.h"

#include "base/memory.h"
#include "base/table.h"
#include "base/text.h"
#include "scene/levels.h"
#include "scene/shader_text.h"

#include <stdlib.h>
#include <string.h>

static void skip_instances(dc_draw *draw, uint32_t count) {
    for (dc_slot slot = 0; slot < DC_SLOT_COUNT; slot++) {
        dc_attribute *attribute = &draw->attributes[slot];
        if (attribute->enabled && attribute->divisor) {
            attribute->offset += (uint64_t)(count / attribute->divisor) * attribute->stride;
        }
    }
}

/* GL has no call that starts gl_InstanceID elsewhere than at 0, so the shader adds the number. */
static char *offset_instance_id(const char *source, uint32_t instance, dc_error *error) {
    dc_text text = {0};
    while (*source) {
        const size_t length = DC_MAX(dc_word_length(source), 1);
        const bool is_id = !strncmp(source, "gl_InstanceID", strlen("gl_InstanceID"));
        dc_text_print(&text, is_id ? "(%.*s + %u)" : "%.*s", (int)length, source, instance);
        source += length;
    }
    return dc_text_take(&text, error);
}

static const dc_ir *program_for_instance(dc_scene *scene, const dc_ir *ir, uint32_t instance,
                                         dc_error *error) {
    dc_program_text text = ir->text;
    dc_shader_text *shaders = dc_scene_keep(
        scene, dc_duplicate(text.shaders, text.shader_count, sizeof *shaders, error), free, error);
    bool changed = false;
    for (uint32_t i = 0; shaders && i < text.shader_count; i++) {
        if (strstr(shaders[i].text, "gl_InstanceID")) {
            changed = true;
            shaders[i].text = dc_scene_keep(
                scene, offset_instance_id(shaders[i].text, instance, error), free, error);
            shaders = shaders[i].text ? shaders : NULL;
        }
    }
    text.shaders = shaders;
    const dc_ir *made = !shaders ? NULL : changed ? dc_scene_add_program(scene, &text, error) : ir;
    if (made &&
        (made->input_words != ir->input_words || made->uniform_words != ir->uniform_words ||
         made->sampler_count != ir->sampler_count || made->block_count != ir->block_count)) {
        dc_error_set(error, "its program cannot be made to start at instance %u", instance);
        return NULL;
    }
    return made;
}

typedef struct isolation {
    dc_scene *scene;
    dc_place place;
    bool *shown, *spared; /* for each part, through all draws; and for each draw */
    dc_table programs;
    const dc_ir **made;
    size_t made_capacity;
    dc_error *error;
} isolation;

static bool start_program_at_instance(isolation *self, dc_draw *draw) {
    const uint32_t count = self->programs.count;
    const dc_ir *ir = draw->shading->ir;
    uint32_t number;
    if (!dc_reserve_items((void *)&self->made, &self->made_capacity, (size_t)count + 1,
                          sizeof(void *), self->error) ||
        !dc_table_add(&self->programs, (const void *)&ir, sizeof(void *), &number, self->error) ||
        (number == count && !(self->made[number] = program_for_instance(
                                  self->scene, ir, self->place.instance, self->error)))) {
        return false;
    }
    dc_shading *shading =
        dc_scene_keep(self->scene, dc_duplicate(draw->shading, 1, sizeof *shading, self->error),
                      free, self->error);
    if (shading) {
        shading->ir = self->made[number];
        draw->shading = shading;
    }
    return shading != NULL;
}

/* A target is known by its first surface. */
static uint32_t surface_of(const dc_target *target) {
    return target->colors[0].surface != DC_NO_SURFACE ? target->colors[0].surface
                                                      : target->depth.surface;
}

/* Of a surface. */
enum {
    HAS_PLACE = 1,  /* the place is drawn into it, at some time in the frame */
    SHOWS_PLACE = 2 /* by now, it has the place or an image of it */
};

/* Such as the quad that brings the frame to the window, or blurs it. */
static bool shows_place_again(const dc_scene *scene, const dc_draw *draw, const uint8_t *marks) {
    bool shows = false;
    for (uint32_t i = 0; draw->shading && i < draw->shading->ir->sampler_count; i++) {
        const uint32_t surface = draw->shading->samplings[i].surface;
        shows |= surface != DC_NO_SURFACE && marks[surface] & SHOWS_PLACE &&
                 dc_format_has_color(scene->passes->surfaces[surface].format);
    }
    return shows && draw->part_count == 1 && draw->parts[0].count <= 6 &&
           draw->parts[0].instance_count == 1;
}

static void follow_pass(const isolation *self, const dc_action_pass *pass, const bool **shown,
                        uint8_t *marks) {
    const uint32_t surface = surface_of(&pass->target);
    for (uint32_t d = pass->first_draw; d < pass->first_draw + pass->draw_count; d++) {
        const dc_draw *draw = &self->scene->draws[d];
        if (surface != DC_NO_SURFACE) {
            self->spared[d] = shows_place_again(self->scene, draw, marks);
            marks[surface] |= memchr(*shown, true, draw->part_count) ? HAS_PLACE | SHOWS_PLACE
                              : self->spared[d]                      ? SHOWS_PLACE
                                                                     : 0;
        }
        *shown += draw->part_count;
    }
}

/* Other targets' draws stay, such as a shadow map's, and so does whatever carries the image on. */
static bool spare_draws(const isolation *self) {
    const dc_frame_passes *passes = self->scene->passes;
    uint8_t *marks = dc_allocate(passes->surface_count, 1, self->error);
    const dc_action *end = passes->actions + passes->action_count;
    const bool *shown = self->shown;
    for (const dc_action *action = passes->actions; marks && action < end; action++) {
        if (action->kind == DC_ACTION_BLIT) {
            marks[action->blit.to.surface] |= marks[action->blit.from.surface] & SHOWS_PLACE;
        } else if (action->kind == DC_ACTION_COPY) {
            marks[action->copy.to.surface] |= marks[action->copy.from.surface] & SHOWS_PLACE;
        } else if (action->kind == DC_ACTION_PASS) {
            follow_pass(self, &action->pass, &shown, marks);
        }
    }
    for (const dc_action *action = passes->actions; marks && action < end; action++) {
        const dc_action_pass *pass = &action->pass;
        for (uint32_t d = 0; action->kind == DC_ACTION_PASS && d < pass->draw_count; d++) {
            const uint32_t surface = surface_of(&pass->target);
            self->spared[pass->first_draw + d] |=
                surface == DC_NO_SURFACE || !(marks[surface] & HAS_PLACE);
        }
    }
    free(marks);
    return marks != NULL;
}

static bool find_shown(const isolation *self, const dc_scene *original) {
    uint32_t *first_parts = dc_first_parts(original, self->error);
    uint32_t number = 0;
    for (uint32_t d = 0; first_parts && d < self->scene->draw_count; d++) {
        const dc_draw *draw = &self->scene->draws[d];
        for (uint32_t p = 0; p < draw->part_count; p++, number++) {
            const dc_place its = dc_place_of(original, first_parts, number, 0);
            self->shown[number] = dc_place_includes(self->place, its.draw, its.part) &&
                                  (self->place.instance == DC_ALL ||
                                   self->place.instance < draw->parts[p].instance_count);
        }
    }
    free(first_parts);
    return first_parts != NULL;
}

static bool isolate_draw(isolation *self, dc_draw *draw, const bool *shown) {
    const uint32_t instance = self->place.instance;
    for (uint32_t p = 0; p < draw->part_count; p++) {
        dc_part *part = &draw->parts[p];
        part->instance_count = !shown[p] ? 0 : instance == DC_ALL ? part->instance_count : 1;
    }
    if (instance == DC_ALL || instance == 0 || !memchr(shown, true, draw->part_count)) {
        return true;
    }
    skip_instances(draw, instance);
    return !draw->shading || start_program_at_instance(self, draw);
}

bool dc_scene_isolate(dc_scene *scene, const dc_scene *original, dc_place place, dc_error *error) {
    isolation self = {.scene = scene,
                      .place = place,
                      .shown = dc_allocate(dc_part_count(scene), sizeof(bool), error),
                      .spared = dc_allocate(scene->draw_count, sizeof(bool), error),
                      .error = error};
    bool ok = self.shown && self.spared && dc_place_check(original, place, error) &&
              find_shown(&self, original) && (!scene->passes || spare_draws(&self));
    const bool *shown = self.shown;
    for (uint32_t d = 0; ok && d < scene->draw_count; shown += scene->draws[d++].part_count) {
        ok = self.spared[d] || isolate_draw(&self, &scene->draws[d], shown);
    }
    free(self.shown);
    free(self.spared);
    free((void *)self.made);
    dc_table_free(&self.programs);
    return ok;
}
