#include "capture/golden/changes.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>

#define NAMED_INSTANCES 5U
#define FACING (DC_STATE_CULL_BACK | DC_STATE_CULL_FRONT | DC_STATE_CLOCKWISE)

const char *dc_change_id_at(size_t index) {
    static const char *const ids[] = {
        "frame-missing",      "frame-added",        "draw-missing",      "draw-added",
        "draw-changed",       "state-changed",      "instance-moved",    DC_ID_NONDETERMINISTIC,
        DC_ID_DRAW_UNCHECKED, DC_ID_DRIVER_DIFFERS, DC_ID_CLOCK_DIFFERS, NULL};
    return ids[index];
}

static const char *mode_name(uint32_t mode) {
    static const char *const names[] = {"points",         "lines",     "a line loop",
                                        "a line strip",   "triangles", "a triangle strip",
                                        "a triangle fan", "quads"};
    return mode < DC_COUNT(names) ? names[mode] : "other primitives";
}

static void print_state(dc_text *text, uint32_t state) {
    static const char *const culling[] = {"no", "back-face", "front-face", "front-and-back"};
    static const char *const functions[] = {"NEVER",   "LESS",     "EQUAL",  "LEQUAL",
                                            "GREATER", "NOTEQUAL", "GEQUAL", "ALWAYS"};
    dc_text_print(text, "%s culling, %sclockwise front faces and ",
                  culling[state & (DC_STATE_CULL_BACK | DC_STATE_CULL_FRONT)],
                  state & DC_STATE_CLOCKWISE ? "" : "counter-");
    if (state & DC_STATE_DEPTH_TEST) {
        dc_text_print(text, "depth test GL_%s%s",
                      functions[(state >> DC_STATE_DEPTH_FUNCTION_SHIFT) % DC_COUNT(functions)],
                      state & DC_STATE_DEPTH_WRITE ? "" : " without writes");
    } else {
        dc_text_print(text, "no depth test");
    }
    dc_text_print(text, "%s", state & DC_STATE_DISCARD ? ", with the rasterizer off" : "");
}

static const char *describe_state(const dc_change *change, dc_text *text) {
    const uint32_t old = change->expected->state, new = change->actual->state;
    dc_text_print(text, "has ");
    print_state(text, new);
    dc_text_print(text, "; the golden has ");
    print_state(text, old);
    const uint32_t facing = (old ^ new) & FACING;
    if ((old & DC_STATE_DEPTH_TEST) && !(new &DC_STATE_DEPTH_TEST)) {
        return "depth-test-off";
    }
    return facing == DC_STATE_CLOCKWISE || facing == (DC_STATE_CULL_BACK | DC_STATE_CULL_FRONT)
               ? "winding-reversed"
               : "state-changed";
}

static void describe_positions(const dc_change *change, dc_text *text) {
    if (!change->moved) {
        dc_text_print(text, "moved about its centre: its shape or its vertex order changed");
    } else if (change->pixels >= 0) {
        dc_text_print(text, "moved by %.*f pixels", change->pixels < 1 ? 2 : 1, change->pixels);
    } else {
        dc_text_print(text, "moved");
    }
    const uint32_t others = change->instance_count - 1;
    if (others && change->instance_count == change->actual->instance_count) {
        dc_text_print(text, "; all %s instances differ", dc_count(change->instance_count).text);
    } else if (others) {
        dc_text_print(text, "; %s more differ%s:", dc_count(others).text, others == 1 ? "s" : "");
        for (uint32_t i = 1; i <= DC_MIN(others, NAMED_INSTANCES); i++) {
            dc_text_print(text, " %s", dc_count(change->instances[i]).text);
        }
        dc_text_print(text, "%s", others > NAMED_INSTANCES ? " ..." : "");
    }
}

/* Returns the id. */
static const char *describe(const dc_change *change, dc_text *text) {
    const dc_geometry_call *old = change->expected, *new = change->actual;
    switch (change->kind) {
    case DC_CHANGE_FRAME_MISSING:
        dc_text_print(text, "is in the golden, but was not drawn");
        return "frame-missing";
    case DC_CHANGE_FRAME_ADDED:
        dc_text_print(text, "is not in the golden");
        return "frame-added";
    case DC_CHANGE_CALL_MISSING:
        dc_text_print(text, "of the golden (%u vertices, %u instance%s) was not drawn", old->count,
                      old->instance_count, dc_plural(old->instance_count));
        return "draw-missing";
    case DC_CHANGE_CALL_ADDED:
        dc_text_print(text, "(%u vertices, %u instance%s) is not in the golden", new->count,
                      new->instance_count, dc_plural(new->instance_count));
        return "draw-added";
    case DC_CHANGE_PRIMITIVES:
        dc_text_print(text, "draws %u vertices as %s; the golden has %u as %s", new->count,
                      mode_name(new->mode), old->count, mode_name(old->mode));
        return new->count *UINT64_C(3) == old->count ? "count-in-triangles" : "draw-changed";
    case DC_CHANGE_INSTANCE_COUNT:
        dc_text_print(text, "draws %s instance%s; the golden has %s",
                      dc_count(new->instance_count).text, dc_plural(new->instance_count),
                      dc_count(old->instance_count).text);
        return "instance-count";
    case DC_CHANGE_DIVISOR_SET:
        dc_text_print(text, "has a divisor on \"%s\"; the golden has none", change->input);
        return "divisor-leaked";
    case DC_CHANGE_DIVISOR_LOST:
        dc_text_print(text, "has no divisor on \"%s\"; the golden has one", change->input);
        return "divisor-missing";
    case DC_CHANGE_STATE:
        return describe_state(change, text);
    default:
        describe_positions(change, text);
        return "instance-moved";
    }
}

dc_site dc_change_site(const dc_change *change) {
    const dc_geometry_call *call = change->actual ? change->actual : change->expected;
    const bool positions = change->kind == DC_CHANGE_POSITIONS;
    return (dc_site){
        .frame = change->frame,
        .draw = call ? call->draw : DC_ALL,
        .part = call ? call->part : DC_ALL,
        .instance = positions ? change->instances[0] : DC_ALL,
        .call = call ? change->call : DC_ALL,
        .caller = change->actual ? change->actual->caller : DC_NO_CALLER,
    };
}

bool dc_log_change(void *log, const dc_change *change, dc_error *error) {
    dc_text text = {0};
    dc_finding finding = {.id = describe(change, &text)};
    char *predicate = dc_text_take(&text, error);
    if (!predicate) {
        return false;
    }
    dc_finding_say(&finding, "%s", predicate);
    dc_finding_fix(&finding, "if the change is meant, write the golden again with --update");
    free(predicate);
    if (change->kind == DC_CHANGE_POSITIONS) {
        finding.instance_count = DC_MIN(change->instance_count, DC_LISTED_INSTANCES);
        memcpy(finding.instances, change->instances, finding.instance_count * sizeof(uint32_t));
    }
    const dc_site site = dc_change_site(change);
    return dc_log_add(log, &finding, &site, true, NULL, error);
}
