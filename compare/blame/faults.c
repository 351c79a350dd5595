#include "compare/blame/faults.h"

#include "base/memory.h"

#include <stdlib.h>

static int by_instance(const void *first, const void *second) {
    const dc_place *a = &((const dc_culprit *)first)->place;
    const dc_place *b = &((const dc_culprit *)second)->place;
    return 4 * DC_COMPARE(a->draw, b->draw) + 2 * DC_COMPARE(a->instance, b->instance) +
           DC_COMPARE(a->part, b->part);
}

static int by_part(const void *first, const void *second) {
    const dc_place *a = &((const dc_culprit *)first)->place;
    const dc_place *b = &((const dc_culprit *)second)->place;
    return a->draw == b->draw && a->part != b->part ? DC_COMPARE(a->part, b->part)
                                                    : by_instance(first, second);
}

/* The parts of an instance move together, though a thin one may be found nowhere. */
static void move_parts_together(dc_culprit *culprits, size_t count) {
    for (size_t first = 0, end = 0; first < count; first = end) {
        bool moved = false;
        for (; end < count && culprits[end].place.draw == culprits[first].place.draw &&
               culprits[end].place.instance == culprits[first].place.instance;
             end++) {
            moved |= culprits[end].problem == DC_PROBLEM_MOVED;
        }
        for (size_t i = first; moved && i < end; i++) {
            culprits[i].problem = DC_PROBLEM_MOVED;
        }
    }
}

bool dc_list_culprits(const dc_failure *failure, const dc_evidence *evidence,
                      const dc_fault *faults, dc_diagnosis *diagnosis) {
    dc_culprit *culprits = dc_allocate(evidence->suspect_count, sizeof *culprits, failure->error);
    if (!culprits) {
        return false;
    }
    size_t count = 0;
    for (uint32_t i = 0; i < evidence->suspect_count; i++) {
        const dc_pixel_id id = evidence->suspects[i].id;
        if (faults[i].at_fault && faults[i].pixels.count) {
            culprits[count++] = (dc_culprit){
                dc_place_of(failure->scene, failure->first_parts, id.part, id.instance),
                faults[i].problem, faults[i].pixels};
        }
    }
    if (diagnosis->mistakes.count == 0) {
        qsort(culprits, count, sizeof *culprits, by_instance);
        move_parts_together(culprits, count);
    }
    qsort(culprits, count, sizeof *culprits, by_part);
    diagnosis->culprits = culprits;
    diagnosis->culprit_count = count;
    return true;
}
