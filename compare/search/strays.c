/* A matrix that is cut short, or read from past its buffer, may throw triangles anywhere: where
 * they fall is down to a driver's rounding, so no trial reproduces them. */
#include "compare/search/fit.h"

/* In pixels: the least evidence, and what a driver's edges may spoil. */
#define LEAST_PIXELS 16U

/* Each is "one pixel in so many". */
enum {
    SEEN_OF_EXPECTED = 4, /* at least, of those kept and of those vacated, are not drawn over */
    CONTRARY_OF_SEEN = 32 /* at most */
};

typedef struct tally {
    uint64_t kept, kept_seen;       /* of later instances that the mistake leaves in place */
    uint64_t vacated, vacated_seen; /* where it takes something away */
    uint64_t contrary;              /* a kept instance is gone, or a lost one is there */
} tally;

static void count_pixel(const dc_fitter *fitter, const dc_effect *effects, size_t at, tally *sums) {
    const dc_failure *failure = fitter->failure;
    const dc_pixel_id id = fitter->ids[at];
    const dc_pixel_id due = failure->verdict->ids[at];
    const bool covered = id.part != DC_NO_PART;
    const bool seen =
        dc_gap_to_color(failure, at, fitter->picture.pixels + 4 * at, covered) <= DC_LEAST_CHANGE;
    if (!dc_same_instance(id, due)) {
        sums->vacated++;
        sums->vacated_seen += seen;
        sums->contrary += !seen && dc_gap_to_reference(failure, at) <= DC_LEAST_CHANGE;
    } else if (covered) {
        /* Many mistakes leave the first instance alone. */
        const bool telling = id.instance > 0 && effects[id.part];
        sums->kept += telling;
        sums->kept_seen += telling && seen;
        sums->contrary += !seen && dc_shows_background(failure, at);
    }
}

bool dc_fit_with_strays(dc_fitter *fitter, const dc_mistaken *mistaken, bool *fitted) {
    const bool ok = dc_fitter_draw(fitter, mistaken->scene);
    tally sums = {0};
    for (size_t at = 0; ok && at < dc_image_area(&fitter->picture); at++) {
        count_pixel(fitter, mistaken->effects, at, &sums);
    }
    fitter->far_off = 0;
    *fitted = sums.kept_seen >= LEAST_PIXELS && SEEN_OF_EXPECTED * sums.kept_seen >= sums.kept &&
              sums.vacated_seen >= LEAST_PIXELS &&
              SEEN_OF_EXPECTED * sums.vacated_seen >= sums.vacated &&
              CONTRARY_OF_SEEN * sums.contrary <= sums.kept_seen + sums.vacated_seen;
    return ok;
}
