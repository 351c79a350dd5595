/* Which lacking pixels add up to something plainly gone. Single ones do not: any driver loses some
 * at edges, and others to a sample pattern. */
#include "base/memory.h"
#include "base/table.h"
#include "compare/presence/marks.h"

#include <stdlib.h>

/* One instance, or one line, is gone if it lacks so many solid pixels and keeps at most one in so
 * many. */
#define LEAST_OF_ONE 4U
#define KEPT_OF_ONE 4U

/* Small things are gone from a part if it lacks so many solid pixels at edges, and they are at
 * least one in so many of its solid pixels. */
#define LEAST_OF_MANY 8U
#define LACKING_OF_MANY 8U

/* A part too fine to be solid is gone if it lacks LEAST_OF_MANY pixels and keeps at most one in so
 * many, and the image has at most one speck elsewhere for so many that it lacks. */
#define KEPT_OF_ALL 8U
#define LACKING_FOR_A_SPECK 4U

typedef struct tally {
    uint64_t shown, lacking;
    uint64_t solid, solid_lacking, edges_lacking; /* each is among the one before */
    size_t at;                                    /* a lacking pixel */
} tally;

typedef struct counting {
    const dc_failure *passed;
    const uint8_t *marks;
    dc_table things; /* the instances and lines that lack a pixel */
    tally *of_things, *of_parts;
    uint64_t specks; /* pixels that differ from the reference's, away from all of its edges */
} counting;

static dc_pixel_id thing_at(const counting *work, size_t at) {
    dc_pixel_id id = work->passed->verdict->ids[at];
    id.primitive = dc_is_of_triangles(work->passed, id.part) ? 0 : id.primitive;
    return id;
}

static void add_pixel(tally *sums, unsigned marks, size_t at) {
    const bool lacking = marks & DC_MARK_LACKING;
    const bool solid = marks & DC_MARK_SOLID;
    sums->at = lacking && !sums->lacking ? at : sums->at;
    sums->shown++;
    sums->lacking += lacking;
    sums->solid += solid;
    sums->solid_lacking += solid && lacking;
    sums->edges_lacking += solid && lacking && !(marks & DC_MARK_INTERIOR);
}

static void count_pixel(counting *work, size_t at) {
    const dc_failure *passed = work->passed;
    const uint32_t part = passed->verdict->ids[at].part;
    work->specks += !(work->marks[at] & DC_MARK_LACKING) &&
                    dc_gap_to_reference(passed, at) > DC_LEAST_CHANGE / 2 &&
                    dc_is_interior(passed, at);
    if (part == DC_NO_PART) {
        return;
    }
    const unsigned marks = work->marks[at];
    const dc_pixel_id thing = thing_at(work, at);
    const uint32_t number = dc_table_find(&work->things, &thing, sizeof thing);
    add_pixel(&work->of_parts[part], marks, at);
    if (number != DC_NO_KEY) {
        add_pixel(&work->of_things[number], marks, at);
    }
}

static bool count_pixels(counting *work) {
    const dc_failure *passed = work->passed;
    const size_t area = dc_image_area(passed->image);
    for (size_t at = 0; at < area; at++) {
        if (work->marks[at] & DC_MARK_LACKING) {
            const dc_pixel_id thing = thing_at(work, at);
            uint32_t number;
            if (!dc_table_add(&work->things, &thing, sizeof thing, &number, passed->error)) {
                return false;
            }
        }
    }
    work->of_things = dc_allocate(work->things.count, sizeof *work->of_things, passed->error);
    for (size_t at = 0; work->of_things && at < area; at++) {
        count_pixel(work, at);
    }
    return work->of_things != NULL;
}

static bool is_one_gone(const tally *sums) {
    return sums->solid_lacking >= LEAST_OF_ONE &&
           KEPT_OF_ONE * (sums->solid - sums->solid_lacking) <= sums->solid;
}

static bool are_many_gone(const tally *sums, uint64_t specks) {
    return (sums->edges_lacking >= LEAST_OF_MANY &&
            LACKING_OF_MANY * sums->edges_lacking >= sums->solid) ||
           (sums->lacking >= LEAST_OF_MANY &&
            KEPT_OF_ALL * (sums->shown - sums->lacking) <= sums->shown &&
            LACKING_FOR_A_SPECK * specks <= sums->lacking);
}

static dc_absence find_absence(const counting *work) {
    for (uint32_t i = 0; i < work->things.count; i++) {
        if (is_one_gone(&work->of_things[i])) {
            return (dc_absence){true, work->of_things[i].at};
        }
    }
    /* Where each small thing has a draw of its own, no one part lacks enough. */
    tally all = {0};
    for (const tally *part = work->of_parts; part < work->of_parts + work->passed->part_count;
         part++) {
        if (are_many_gone(part, work->specks)) {
            return (dc_absence){true, part->at};
        }
        if (part->shown < LEAST_OF_MANY) {
            all = (tally){all.shown + part->shown,
                          all.lacking + part->lacking,
                          all.solid + part->solid,
                          all.solid_lacking + part->solid_lacking,
                          all.edges_lacking + part->edges_lacking,
                          all.lacking ? all.at : part->at};
        }
    }
    return (dc_absence){are_many_gone(&all, work->specks), all.at};
}

static bool weigh_marks(const dc_failure *passed, const uint8_t *marks, dc_absence *absence) {
    counting work = {.passed = passed,
                     .marks = marks,
                     .of_parts = dc_allocate(passed->part_count, sizeof(tally), passed->error)};
    const bool ok = work.of_parts && count_pixels(&work);
    if (ok) {
        *absence = find_absence(&work);
    }
    dc_table_free(&work.things);
    free(work.of_things);
    free(work.of_parts);
    return ok;
}

bool dc_find_absent_colors(const dc_failure *passed, dc_absence *absence) {
    *absence = (dc_absence){0};
    if (passed->verdict->different_pixels < LEAST_OF_ONE) {
        return true;
    }
    uint8_t *marks = dc_allocate(dc_image_area(passed->image), sizeof *marks, passed->error);
    size_t lacking = 0;
    const bool ok = marks && dc_mark_lacking(passed, marks, &lacking) &&
                    (lacking < LEAST_OF_ONE ||
                     (dc_mark_solid(passed, marks) && weigh_marks(passed, marks, absence)));
    free(marks);
    return ok;
}
