#include "scene/omissions.h"

#include "base/text.h"
#include "scene/passes.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool dc_describe_omissions(const dc_scene *scene, dc_error *note) {
    const dc_frame_passes *passes = scene->passes;
    if (!passes || !passes->omission_count) {
        return false;
    }
    uint64_t calls = 0;
    const dc_omission *most = passes->omissions;
    for (uint32_t i = 0; i < passes->omission_count; i++) {
        calls += passes->omissions[i].call_count;
        most = passes->omissions[i].call_count > most->call_count ? &passes->omissions[i] : most;
    }
    bool others = false;
    for (uint32_t i = 0; i < passes->omission_count; i++) {
        others = others || strcmp(passes->omissions[i].reason, most->reason) != 0;
    }
    char *reason = dc_printable(most->reason, "\n", note);
    if (calls) {
        dc_error_set(note, "the scene lacks %" PRIu64 " call%s of its frame", calls,
                     dc_plural(calls));
    } else {
        dc_error_set(note, "the scene lacks something that its frame had");
    }
    dc_error_append(note, ": %.300s%s", reason ? reason : "",
                    others ? "; its \"omissions\" have the other reasons" : "");
    free(reason);
    return true;
}
