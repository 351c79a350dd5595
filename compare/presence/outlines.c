/* A program's own shading may give an instance any colours, but seldom just those of another draw
 * behind it, all the way round. */
#include "base/memory.h"
#include "base/table.h"
#include "compare/presence/marks.h"

#include <stdlib.h>

/* In levels: neighbours of one smoothly lit surface differ by no more. */
#define SMOOTH_STEP 2U

/* Fewer plain steps than this are too little to go by. */
#define LEAST_STEPS 12U

/* A draw is gone if instances with no trace have at least one in so many of its plain steps. */
#define LACKING_OF_DRAW 4U

/* Of an instance with all of its parts, or of a draw. A step lies between neighbouring pixels. */
typedef struct outline {
    uint32_t draw;
    uint64_t plain;   /* steps to other draws, which the reference shows plainly */
    uint64_t lacking; /* of a draw: those of its instances that left no trace */
    bool traced;      /* the image has a step somewhere on it */
    bool crowded;     /* it meets another instance of its draw, which may hide its telling sides */
    size_t at;
} outline;

typedef struct tracing {
    const dc_failure *passed;
    const uint8_t *marks; /* NULL to take every pixel for solid */
    dc_table instances;
    outline *outlines;
    size_t capacity;
} tracing;

static uint32_t step_between(const dc_image *image, size_t at, size_t beside) {
    int step = 0;
    for (size_t i = 0; i < 3; i++) {
        step = DC_MAX(step, abs(image->pixels[4 * at + i] - image->pixels[4 * beside + i]));
    }
    return (uint32_t)step;
}

static dc_place instance_at(const dc_failure *passed, size_t at) {
    const dc_pixel_id id = passed->verdict->ids[at];
    if (id.part == DC_NO_PART) {
        return (dc_place){DC_ALL, DC_ALL, DC_ALL};
    }
    const uint32_t draw = dc_place_of(passed->scene, passed->first_parts, id.part, 0).draw;
    return (dc_place){draw, DC_ALL, id.instance};
}

static bool add_step(tracing *work, size_t at, size_t beside) {
    const dc_failure *passed = work->passed;
    const dc_place own = instance_at(passed, at);
    const dc_place other = instance_at(passed, beside);
    if (own.draw == DC_ALL || (own.draw == other.draw && own.instance == other.instance)) {
        return true;
    }
    const uint32_t known = work->instances.count;
    uint32_t number;
    if (!DC_RESERVE(work->outlines, work->capacity, known + (size_t)1, passed->error) ||
        !dc_table_add(&work->instances, &own, sizeof own, &number, passed->error)) {
        return false;
    }
    outline *edge = &work->outlines[number];
    if (number == known) {
        *edge = (outline){.draw = own.draw, .at = at};
    }
    edge->traced |= step_between(passed->image, at, beside) > SMOOTH_STEP;
    edge->crowded |= own.draw == other.draw;
    edge->plain += own.draw != other.draw && (!work->marks || work->marks[at] & DC_MARK_SOLID) &&
                   step_between(passed->verdict->reference, at, beside) > DC_PLAIN_CONTRAST;
    return true;
}

static bool add_steps(tracing *work, size_t at, size_t beside) {
    const dc_pixel_id *ids = work->passed->verdict->ids;
    return dc_same_instance(ids[at], ids[beside]) ||
           (add_step(work, at, beside) && add_step(work, beside, at));
}

/* Of the outlines that are gone, the shortest is in front of the others. */
static dc_absence find_absence(const tracing *work, outline *draws) {
    const outline *end = work->outlines + work->instances.count;
    for (const outline *edge = work->outlines; edge < end; edge++) {
        draws[edge->draw].plain += edge->plain;
        draws[edge->draw].lacking += edge->traced ? 0 : edge->plain;
    }
    const outline *gone = NULL;
    for (const outline *edge = work->outlines; edge < end; edge++) {
        const outline *draw = &draws[edge->draw];
        if (!edge->traced && edge->plain && (!gone || edge->plain < gone->plain) &&
            ((!edge->crowded && edge->plain >= LEAST_STEPS) ||
             (draw->lacking >= LEAST_STEPS && LACKING_OF_DRAW * draw->lacking >= draw->plain))) {
            gone = edge;
        }
    }
    return (dc_absence){gone != NULL, gone ? gone->at : 0};
}

static bool trace_outlines(const dc_failure *passed, const uint8_t *marks, dc_absence *absence) {
    *absence = (dc_absence){0};
    const size_t width = passed->image->width;
    const size_t area = dc_image_area(passed->image);
    tracing work = {.passed = passed, .marks = marks};
    outline *draws = dc_allocate(passed->scene->draw_count, sizeof *draws, passed->error);
    bool ok = draws != NULL;
    for (size_t at = 0; ok && at < area; at++) {
        ok = ((at + 1) % width == 0 || add_steps(&work, at, at + 1)) &&
             (at + width >= area || add_steps(&work, at, at + width));
    }
    if (ok && work.outlines) {
        *absence = find_absence(&work, draws);
    }
    dc_table_free(&work.instances);
    free(work.outlines);
    free(draws);
    return ok;
}

bool dc_find_absent_outlines(const dc_failure *passed, dc_absence *absence) {
    /* Finding the solid pixels takes four more pictures, and can only clear an image. */
    if (!trace_outlines(passed, NULL, absence)) {
        return false;
    }
    if (!absence->found) {
        return true;
    }
    uint8_t *marks = dc_allocate(dc_image_area(passed->image), sizeof *marks, passed->error);
    const bool ok = marks && dc_mark_solid(passed, marks) && trace_outlines(passed, marks, absence);
    free(marks);
    return ok;
}
