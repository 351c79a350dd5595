#include "compare/search/names.h"

#include "base/memory.h"

#include <string.h>

/* A longer list helps nobody. */
#define MOST_NAMED 3U

bool dc_append_finding(dc_findings *list, const dc_finding *finding, dc_error *error) {
    if (!DC_RESERVE(list->items, list->capacity, list->count + 1, error)) {
        return false;
    }
    list->items[list->count++] = *finding;
    return true;
}

/* Only where the places do not all need the same one. */
static bool list_fixes(const dc_failure *failure, const dc_fit *fit, dc_findings *fixes) {
    if (!fit->finding.repeats) {
        return true;
    }
    dc_findings places = {0};
    dc_mistake mistake = fit->mistake;
    mistake.laid_out = false;
    mistake.places = &places;
    dc_mistaken mistaken;
    bool ok = dc_mistake_make(failure->scene, &mistake, &mistaken, failure->error);
    bool alike = true;
    for (size_t i = 0; i < places.count; i++) {
        alike &= strcmp(places.items[i].fix, fit->finding.fix) == 0;
    }
    for (size_t i = 0; ok && !alike && i < places.count; i++) {
        ok = dc_append_finding(fixes, &places.items[i], failure->error);
    }
    dc_mistaken_free(&mistaken);
    dc_findings_free(&places);
    return ok;
}

/* The first draw that is gone, or part if some of its draw is left, and how many more there are. */
static dc_place first_gone(const dc_scene *scene, const dc_diagnosis *diagnosis, uint32_t *others) {
    dc_place first = {DC_ALL, DC_ALL, DC_ALL};
    uint32_t count = 0;
    const dc_culprit *end = diagnosis->culprits + diagnosis->culprit_count;
    for (const dc_culprit *culprit = diagnosis->culprits; culprit < end;) {
        const dc_place start = culprit->place;
        uint32_t parts = 1;
        for (culprit++; culprit < end && culprit->place.draw == start.draw; culprit++) {
            parts += culprit->place.part != culprit[-1].place.part;
        }
        const bool whole = parts == scene->draws[start.draw].part_count;
        first = count ? first : (dc_place){start.draw, whole ? DC_ALL : start.part, DC_ALL};
        count += whole ? 1 : parts;
    }
    *others = count ? count - 1 : 0;
    return first;
}

/* Nearly any mistake, made in just the right part, makes that part vanish. */
static bool say_vanished(const dc_failure *failure, const dc_fit *fits, size_t count,
                         dc_diagnosis *diagnosis) {
    uint32_t others = fits->finding.repeats;
    const dc_place place = diagnosis->culprit_count ? first_gone(failure->scene, diagnosis, &others)
                                                    : fits->finding.place;
    dc_finding *finding =
        dc_findings_add(&diagnosis->mistakes, DC_VANISHED, failure->scene, place, failure->error);
    if (!finding) {
        return false;
    }
    finding->repeats = others;
    dc_finding_say(finding, "is nowhere in the image, which does not show why");
    dc_finding_fix(finding, "check that its call is made and raises no GL error; `drawcheck run` "
                            "sees the calls themselves");
    bool ok = true;
    for (size_t i = 0; ok && i < DC_MIN(count, MOST_NAMED); i++) {
        ok = dc_append_finding(&diagnosis->possible_causes, &fits[i].finding, failure->error) &&
             list_fixes(failure, &fits[i], &diagnosis->fixes);
    }
    return ok;
}

bool dc_name_fits(const dc_failure *failure, const dc_fit *fits, size_t count,
                  dc_diagnosis *diagnosis) {
    if (count && fits->only_hides) {
        return say_vanished(failure, fits, count, diagnosis);
    }
    bool ok = true;
    for (size_t i = 0; ok && i < count && !fits[i].only_hides; i++) {
        ok = dc_append_finding(i < MOST_NAMED ? &diagnosis->mistakes : &diagnosis->other_mistakes,
                               &fits[i].finding, failure->error) &&
             list_fixes(failure, &fits[i], &diagnosis->fixes);
    }
    return ok;
}
