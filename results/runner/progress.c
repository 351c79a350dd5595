#include "results/runner/progress.h"

#include "base/clock.h"

#include <stdio.h>
#include <unistd.h>

#define SECONDS_BETWEEN_UPDATES 0.1
#define TO_EMPTY_LINE "\r\033[K"

dc_progress dc_progress_start(size_t total) {
    return (dc_progress){.visible = isatty(STDERR_FILENO), .total = total, .started = dc_clock()};
}

void dc_progress_show(dc_progress *progress, size_t done, size_t failed) {
    static const char full[] = "##############################";
    const double now = dc_clock();
    if (!progress->visible || now - progress->shown < SECONDS_BETWEEN_UPDATES) {
        return;
    }
    progress->shown = now;
    const int width = (int)sizeof full - 1;
    fprintf(stderr, TO_EMPTY_LINE "[%-*.*s] %zu/%zu, %zu failed, %.0f s", width,
            (int)(done * (size_t)width / progress->total), full, done, progress->total, failed,
            now - progress->started);
}

void dc_progress_erase(const dc_progress *progress) {
    if (progress->visible) {
        fputs(TO_EMPTY_LINE, stderr);
    }
}
