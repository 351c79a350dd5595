#include "compare/search/showing.h"

#include "base/memory.h"

#include <string.h>

dc_effect dc_find_shown_effect(const dc_fitter *fitter, const dc_mistaken *mistaken, bool *shows) {
    const dc_failure *failure = fitter->failure;
    const dc_verdict *right = failure->verdict;
    const dc_pixel_id *ids = fitter->ids;
    const size_t area = dc_image_area(failure->image);
    memset(shows, 0, failure->part_count * sizeof *shows);
    for (size_t at = 0; at < area; at++) {
        const uint32_t part = ids[at].part;
        if (part != DC_NO_PART && !shows[part]) {
            shows[part] = (right->wrong[at] || part == right->ids[at].part) &&
                          !dc_shows_background(failure, at);
        }
    }
    dc_effect shown = DC_EFFECT_NONE;
    for (size_t at = 0; (at = dc_next_wrong(failure, at)) < area; at++) {
        const uint32_t due = right->ids[at].part;
        const uint32_t part = ids[at].part;
        if (due != DC_NO_PART && !shows[due]) {
            continue;
        }
        shown = DC_MAX(shown, due != DC_NO_PART ? mistaken->effects[due] : DC_EFFECT_NONE);
        shown = DC_MAX(shown, part != DC_NO_PART && shows[part] ? mistaken->effects[part]
                                                                : DC_EFFECT_NONE);
    }
    return shown;
}

bool dc_keeps_siblings(const dc_failure *failure, const dc_mistaken *mistaken, const bool *vacated,
                       const bool *shows) {
    const uint32_t *first_parts = failure->first_parts;
    for (uint32_t d = 0; d < failure->scene->draw_count; d++) {
        bool changed = false;
        bool kept = false;
        for (uint32_t part = first_parts[d]; part < first_parts[d + 1]; part++) {
            changed |= mistaken->effects[part] && vacated[part];
            kept |= shows[part];
        }
        if (changed && !kept) {
            return false;
        }
    }
    return true;
}
