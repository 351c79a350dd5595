/* The progress bar, which shows only when standard error is a terminal. */
#ifndef DC_RESULTS_RUNNER_PROGRESS_H
#define DC_RESULTS_RUNNER_PROGRESS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct dc_progress {
    bool visible;
    size_t total;
    double started, shown;
} dc_progress;

dc_progress dc_progress_start(size_t total);
void dc_progress_show(dc_progress *progress, size_t done, size_t failed);
void dc_progress_erase(const dc_progress *progress);

#endif
