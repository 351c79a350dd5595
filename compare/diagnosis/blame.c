/* Blame with no mistake to go by.
 *
 * An instance that is gone, or that has changed colour, accounts for its own pixels. The wrong
 * pixels that are left over are strays, and only an instance that moved can account for those: it
 * takes the ones that it left, and those nearby in its own colours. It takes them from the first
 * two kinds too, which acquits a neighbour that it merely covered. */
#include "base/memory.h"
#include "compare/diagnosis/charges.h"
#include "compare/diagnosis/shift.h"

#include <stdlib.h>

/* In levels: a moved instance shows other pixels of its gradients and textures. */
#define PALETTE_SLACK 2.0F

/* In pixels: how far around itself an instance is looked for, if it is not larger than that. */
#define LEAST_REACH 3U
#define MOST_REACH 32U

/* In pixels: wrong ones this close together hang together. */
#define RIM 2U

/* So many pixels are more than a neighbour's stray edge. */
#define LEAST_APART 3U

/* Pixels that the searches around instances may scan, for each one of the image. */
#define SCANS_A_PIXEL 48U
#define LEAST_SCANS 4000000U

/* Beyond so many missing instances, none is looked for elsewhere. */
#define MOST_TRAVELLERS 64U

/* So many pixels do not all show what lies behind them by chance. */
#define LEAST_HOME 6U

typedef enum pixel_state {
    STRAY,
    HELD,  /* by an instance that is gone or has changed colour */
    MOVED, /* taken by one that moved */
    PASSED /* a stray that the search for far movers has seen */
} pixel_state;

/* A wrong pixel. */
typedef struct claim {
    uint32_t owner;  /* a suspect's number plus 1: the one that belongs there */
    uint32_t holder; /* likewise: the one that answers for it */
    uint8_t state;
    bool vacated, foreign; /* neither, if it was not sampled */
} claim;

typedef struct court {
    const dc_inquiry *inquiry;
    dc_evidence *evidence;
    dc_charge *charges;
    claim *claims; /* for each pixel of the image */
    size_t area;
    uint64_t scans_left;
} court;

typedef struct bid {
    uint32_t suspect;
    uint32_t strays, held; /* the pixels that it would take */
    uint32_t left;         /* of those, the ones that it has left */
    uint32_t apart;        /* the strays that lie at no other mover's rim */
    uint32_t shifted;      /* from dc_best_shift */
} bid;

/* All of its pixels are off in one direction. */
static bool is_recolored(const dc_suspect *suspect) {
    if (!suspect->foreign || suspect->bare || suspect->vacated > suspect->foreign) {
        return false;
    }
    for (int i = 0; suspect->solid && i < 4; i++) {
        const uint32_t most = DC_MAX(suspect->lighter[i], suspect->darker[i]);
        const uint32_t fewest = DC_MIN(suspect->lighter[i], suspect->darker[i]);
        if (4 * most >= 3 * suspect->solid && 16 * fewest <= most) {
            return true;
        }
    }
    return !suspect->solid && !suspect->present;
}

static bool in_palette(const court *work, uint32_t suspect, size_t at) {
    const dc_palette *palette = &work->evidence->suspects[suspect].palette;
    if (dc_shows_background(work->inquiry, at)) {
        return false;
    }
    for (uint32_t i = 0; i < palette->count; i++) {
        if (dc_gap_to_range(work->inquiry, at, palette->ranges[i]) <= PALETTE_SLACK) {
            return true;
        }
    }
    return work->inquiry->options.coverage_only;
}

static bool is_charged(const court *work, uint32_t suspect, dc_problem problem) {
    return suspect != DC_NO_SUSPECT && work->charges[suspect].charged &&
           work->charges[suspect].problem == problem;
}

static void hold(court *work, size_t at, uint32_t suspect, pixel_state state) {
    work->claims[at].holder = suspect + 1;
    work->claims[at].state = (uint8_t)state;
}

static void note_sample(court *work, const dc_sample *sample) {
    const dc_reading *reading = &sample->reading;
    claim *pixel = &work->claims[sample->at];
    const uint32_t owner = dc_suspect_find(work->evidence, reading->owner);
    *pixel = (claim){.owner = owner + 1,
                     .vacated = owner != DC_NO_SUSPECT && reading->dispensable,
                     .foreign = !reading->dispensable};
    for (uint32_t i = 0; pixel->foreign && i < reading->rival_count; i++) {
        const uint32_t rival = dc_suspect_find(work->evidence, reading->rivals[i]);
        if (is_charged(work, rival, DC_PROBLEM_COLOR)) {
            hold(work, sample->at, rival, HELD);
        }
    }
}

static void charge_those_in_place(court *work) {
    const dc_inquiry *inquiry = work->inquiry;
    const dc_evidence *evidence = work->evidence;
    for (uint32_t i = 0; i < evidence->suspect_count; i++) {
        const bool gone = dc_suspect_is_gone(&evidence->suspects[i]);
        work->charges[i].charged = gone || is_recolored(&evidence->suspects[i]);
        work->charges[i].problem = gone ? DC_PROBLEM_MISSING : DC_PROBLEM_COLOR;
    }
    const dc_sample *sample = evidence->samples;
    const dc_sample *end = sample + evidence->sample_count;
    for (size_t at = 0; (at = dc_next_wrong(inquiry, at)) < work->area; at++) {
        while (sample < end && sample->at < at) {
            sample++;
        }
        claim *pixel = &work->claims[at];
        if (sample < end && sample->at == at) {
            note_sample(work, sample);
        } else {
            pixel->owner = dc_suspect_find(evidence, inquiry->verdict->ids[at]) + 1;
        }
        if (pixel->state == STRAY && pixel->owner && work->charges[pixel->owner - 1].charged) {
            hold(work, at, pixel->owner - 1, HELD);
        }
    }
}

static uint32_t longer_side(const dc_pixel_box *box) {
    return DC_MAX(box->right - box->left, box->bottom - box->top) + 1;
}

/* One that is still mostly in place cannot have gone far. */
static dc_pixel_box search_area(court *work, const dc_suspect *suspect) {
    const uint32_t size = DC_MIN(DC_MAX(longer_side(&suspect->seen), LEAST_REACH), MOST_REACH);
    const uint32_t reach = suspect->vacated ? size : LEAST_REACH - 1;
    dc_pixel_box box = dc_pixel_box_widen(work->inquiry, suspect->seen, reach);
    const uint64_t area = (uint64_t)(box.right - box.left + 1) * (box.bottom - box.top + 1);
    box.count = suspect->seen.count && area <= work->scans_left ? area : 0;
    work->scans_left -= box.count;
    return box;
}

/* Of a pixel within the rim of this one, with at least this state; 0 if there is none. */
static uint32_t holder_nearby(const court *work, size_t at, pixel_state least) {
    const dc_pixel_box box = dc_pixel_surroundings(work->inquiry, at, RIM);
    for (uint32_t y = box.top; y <= box.bottom; y++) {
        const size_t row = (size_t)y * work->inquiry->image->width;
        for (size_t near = row + box.left; near <= row + box.right; near++) {
            if (work->claims[near].state >= least) {
                return work->claims[near].holder;
            }
        }
    }
    return 0;
}

/* Counts what a suspect would account for, had it moved; with `take`, gives it those pixels. */
static bid make_bid(court *work, uint32_t number, bool take) {
    const dc_pixel_box box = search_area(work, &work->evidence->suspects[number]);
    bid result = {.suspect = number};
    for (uint32_t y = box.top; box.count && y <= box.bottom; y++) {
        const size_t row = (size_t)y * work->inquiry->image->width;
        for (size_t at = row + box.left; at <= row + box.right; at++) {
            const claim *pixel = &work->claims[at];
            if (!work->inquiry->verdict->wrong[at] || pixel->state == MOVED) {
                continue;
            }
            const bool own = pixel->owner == number + 1;
            const bool left = own && (pixel->vacated || dc_shows_background(work->inquiry, at));
            if (left || in_palette(work, number, at)) {
                result.left += left;
                result.strays += pixel->state != HELD;
                result.held += pixel->state == HELD;
                if (take) {
                    hold(work, at, number, MOVED);
                } else if (result.apart < LEAST_APART && pixel->state != HELD) {
                    result.apart += !holder_nearby(work, at, MOVED);
                }
            }
        }
    }
    return result;
}

/* A large instance with wrong pixels in one corner has been drawn over, or has a hole. */
static bool may_have_moved(const dc_suspect *suspect) {
    const uint32_t small = 4 * LEAST_REACH;
    return suspect->vacated > suspect->foreign || longer_side(&suspect->seen) <= small ||
           (suspect->wrong.count &&
            2 * longer_side(&suspect->wrong) >= longer_side(&suspect->seen));
}

static int64_t merit(const bid *made) {
    return (int64_t)made->strays + made->held + made->left + INT64_C(2) * made->shifted;
}

static int by_merit(const void *first, const void *second) {
    const bid *a = first;
    const bid *b = second;
    const int64_t lead = merit(b) - merit(a);
    return lead ? (lead > 0) - (lead < 0) : (a->suspect > b->suspect) - (a->suspect < b->suspect);
}

static void charge_as_moved(court *work, uint32_t suspect) {
    work->charges[suspect].charged = true;
    work->charges[suspect].problem = DC_PROBLEM_MOVED;
}

/* Whether it has surely left some pixels, or a shift accounts for most of what it bids for. */
static bool is_sure(const dc_suspect *suspect, const bid *made) {
    return suspect->bare || dc_suspect_is_gone(suspect) ||
           (made->shifted > 1 && 4 * made->shifted >= 3 * (made->strays + made->held));
}

static bool find_near_movers(court *work, bool sure_only) {
    const dc_evidence *evidence = work->evidence;
    bid *bids = dc_allocate(evidence->suspect_count, sizeof *bids, work->inquiry->error);
    if (!bids) {
        return false;
    }
    const bool few = work->inquiry->verdict->wrong_pixels <= DC_FEW_WRONG_PIXELS;
    size_t count = 0;
    for (uint32_t i = 0; i < evidence->suspect_count; i++) {
        const dc_suspect *suspect = &evidence->suspects[i];
        bid made = may_have_moved(suspect) ? make_bid(work, i, false) : (bid){0};
        made.shifted = made.strays && few ? dc_best_shift(work->inquiry, suspect) : 0;
        /* Colours alone tell nothing against one that is all in place. */
        const bool has_trace = made.left || made.shifted || suspect->foreign;
        const bool mere_edges = dc_suspect_is_gone(suspect) && 16 * made.strays < made.left;
        if (made.strays && has_trace && !mere_edges && (!sure_only || is_sure(suspect, &made))) {
            bids[count++] = made;
        }
    }
    qsort(bids, count, sizeof *bids, by_merit);
    for (size_t i = 0; i < count; i++) {
        const uint32_t number = bids[i].suspect;
        const bid now = make_bid(work, number, false);
        if (now.strays &&
            (now.left >= LEAST_APART || now.apart >= DC_MIN(bids[i].strays, LEAST_APART))) {
            make_bid(work, number, true);
            charge_as_moved(work, number);
        }
    }
    free(bids);
    return true;
}

typedef struct blob {
    size_t *pixels;
    size_t count, capacity;
} blob;

static bool add_to_blob(court *work, blob *found, size_t at) {
    if (!DC_RESERVE(found->pixels, found->capacity, found->count + 1, work->inquiry->error)) {
        return false;
    }
    found->pixels[found->count++] = at;
    work->claims[at].state = PASSED;
    return true;
}

/* A pixel that an instance has surely left, rather than one where it is covered. */
static bool is_travellers_home(const court *work, size_t at) {
    const uint32_t holder = work->claims[at].holder - 1;
    return is_charged(work, holder, DC_PROBLEM_MISSING) &&
           (work->evidence->suspects[holder].bare ||
            work->evidence->suspects[holder].vacated >= LEAST_HOME);
}

/* The wrong pixels that hang together with a stray, and that no mover has taken. */
static bool find_blob(court *work, size_t start, blob *found) {
    found->count = 0;
    bool ok = add_to_blob(work, found, start);
    for (size_t i = 0; ok && i < found->count; i++) {
        const dc_pixel_box box = dc_pixel_surroundings(work->inquiry, found->pixels[i], RIM);
        for (uint32_t y = box.top; y <= box.bottom; y++) {
            const size_t row = (size_t)y * work->inquiry->image->width;
            for (size_t at = row + box.left; ok && at <= row + box.right; at++) {
                if (work->inquiry->verdict->wrong[at] && work->claims[at].state <= HELD &&
                    !is_travellers_home(work, at)) {
                    ok = add_to_blob(work, found, at);
                }
            }
        }
    }
    return ok;
}

/* The missing instance that has the colours of most of the blob, and lies outside it. */
static uint32_t match_traveller(const court *work, const blob *found, const uint32_t *travellers,
                                size_t count) {
    const size_t step = found->count / 256 + 1;
    uint32_t best = DC_NO_SUSPECT;
    size_t best_matches = found->count * 2 / 3;
    for (const uint32_t *suspect = travellers; suspect < travellers + count; suspect++) {
        size_t matches = 0;
        bool inside = false;
        for (size_t i = 0; i < found->count; i += step) {
            inside |= work->claims[found->pixels[i]].owner == *suspect + 1;
            matches += in_palette(work, *suspect, found->pixels[i]) ? step : 0;
        }
        if (matches > best_matches && !inside) {
            best_matches = matches;
            best = *suspect;
        }
    }
    return best;
}

static bool find_far_movers(court *work) {
    uint32_t travellers[MOST_TRAVELLERS];
    size_t count = 0;
    for (uint32_t i = 0; i < work->evidence->suspect_count; i++) {
        if (dc_suspect_is_gone(&work->evidence->suspects[i])) {
            if (count == MOST_TRAVELLERS) {
                return true;
            }
            travellers[count++] = i;
        }
    }
    blob found = {0};
    bool ok = true;
    for (size_t at = 0; ok && count && (at = dc_next_wrong(work->inquiry, at)) < work->area; at++) {
        const claim *pixel = &work->claims[at];
        const bool covered =
            pixel->state == HELD && is_charged(work, pixel->holder - 1, DC_PROBLEM_COLOR);
        if ((pixel->state != STRAY && !covered) || !(ok = find_blob(work, at, &found))) {
            continue;
        }
        const uint32_t mover = match_traveller(work, &found, travellers, count);
        for (size_t i = 0; mover != DC_NO_SUSPECT && i < found.count; i++) {
            hold(work, found.pixels[i], mover, MOVED);
            charge_as_moved(work, mover);
        }
    }
    for (size_t at = 0; (at = dc_next_wrong(work->inquiry, at)) < work->area; at++) {
        claim *pixel = &work->claims[at];
        pixel->state = pixel->state != PASSED ? pixel->state : pixel->holder ? HELD : STRAY;
    }
    free(found.pixels);
    return ok;
}

/* A culprit answers for the rest of its own pixels, and for strays at its rim, where textures and
 * smoothed edges give colours that are in no palette. */
static uint32_t find_holder(const court *work, size_t at) {
    const claim *pixel = &work->claims[at];
    if (pixel->holder || (pixel->owner && work->charges[pixel->owner - 1].charged)) {
        return pixel->holder ? pixel->holder : pixel->owner;
    }
    return holder_nearby(work, at, HELD);
}

/* An instance that hides behind a missing one, and does not show, is missing too. */
static bool charge_blockers(court *work) {
    dc_evidence *evidence = work->evidence;
    const uint32_t charged_before = evidence->suspect_count;
    size_t capacity = charged_before;
    for (size_t i = 0; i < evidence->sample_count; i++) {
        const dc_sample *sample = &evidence->samples[i];
        const bool emptied =
            work->inquiry->verdict->wrong[sample->at] &&
            is_charged(work, work->claims[sample->at].holder - 1, DC_PROBLEM_MISSING) &&
            dc_shows_background(work->inquiry, sample->at);
        for (uint32_t b = 0; emptied && b < sample->reading.blocker_count; b++) {
            const uint32_t count = evidence->suspect_count;
            uint32_t blocker;
            if (!DC_RESERVE(work->charges, capacity, count + 1, work->inquiry->error) ||
                !dc_suspect_add(evidence, sample->reading.blockers[b], &blocker,
                                work->inquiry->error)) {
                return false;
            }
            if (blocker == count) {
                work->charges[blocker] =
                    (dc_charge){.charged = true, .problem = DC_PROBLEM_MISSING};
            }
            if (blocker != DC_NO_SUSPECT && blocker >= charged_before) {
                dc_pixel_box_add(&work->charges[blocker].pixels,
                                 dc_pixel_at(work->inquiry, sample->at));
            }
        }
    }
    return true;
}

static void count_pixels(court *work, dc_diagnosis *diagnosis) {
    for (uint32_t i = 0; i < work->evidence->suspect_count; i++) {
        if (work->evidence->suspects[i].bare && !work->charges[i].charged) {
            charge_as_moved(work, i);
        }
    }
    for (size_t at = 0; (at = dc_next_wrong(work->inquiry, at)) < work->area; at++) {
        const uint32_t holder = find_holder(work, at);
        dc_pixel_box_add(holder ? &work->charges[holder - 1].pixels : &diagnosis->unexplained,
                         dc_pixel_at(work->inquiry, at));
    }
}

bool dc_blame_by_evidence(const dc_inquiry *inquiry, dc_evidence *evidence,
                          dc_diagnosis *diagnosis) {
    const size_t area = dc_image_area(inquiry->image);
    court work = {
        .inquiry = inquiry,
        .evidence = evidence,
        .charges = dc_allocate(evidence->suspect_count, sizeof *work.charges, inquiry->error),
        .claims = dc_allocate(area, sizeof *work.claims, inquiry->error),
        .area = area,
        .scans_left = DC_MAX((uint64_t)area * SCANS_A_PIXEL, LEAST_SCANS),
    };
    bool ok = work.charges && work.claims;
    if (ok) {
        charge_those_in_place(&work);
        ok = find_near_movers(&work, true) && find_far_movers(&work) &&
             find_near_movers(&work, false);
    }
    if (ok) {
        count_pixels(&work, diagnosis);
        ok = charge_blockers(&work) && dc_list_culprits(inquiry, evidence, work.charges, diagnosis);
    }
    free(work.charges);
    free(work.claims);
    return ok;
}
