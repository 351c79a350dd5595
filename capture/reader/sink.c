#include "capture/reader/sink.h"

#include "base/text.h"

#include <fcntl.h>
#include <inttypes.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#define LONGEST_ANSWER 4096

const char *dc_sink_note(char *reasons[DC_MAX_GAPS], const char *reason, dc_error *error) {
    size_t i = 0;
    while (i < DC_MAX_GAPS - 2 && reasons[i] && strcmp(reasons[i], reason) != 0) {
        i++;
    }
    return reasons[i] ? reasons[i] : (reasons[i] = dc_format(error, "%s", reason));
}

/* The function on one line and FILE:LINE on the next; nothing where binutils is not installed. */
static void ask_addr2line(const dc_caller *caller, char answer[LONGEST_ANSWER]) {
    char address[32];
    snprintf(address, sizeof address, "%" PRIx64, caller->record.address);
    char *const command[] = {"addr2line", "-f", "-C", "-e", caller->module, address, NULL};
    int output[2];
    if (caller->module[0] != '/' || pipe2(output, O_CLOEXEC) != 0) {
        return;
    }
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    const bool started = posix_spawnp(&child, command[0], &actions, NULL, command, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    close(output[1]);
    ssize_t got;
    for (size_t size = 0; (got = read(output[0], answer + size, LONGEST_ANSWER - 1 - size)) > 0;) {
        size += (size_t)got;
    }
    close(output[0]);
    if (started) {
        waitpid(child, NULL, 0);
    }
}

static void set_text(json_t *place, const char *key, const char *text) {
    char *safe = text[0] && text[0] != '?' ? dc_printable(text, "\n", &(dc_error){0}) : NULL;
    if (safe) {
        json_object_set_new(place, key, json_string(safe));
    }
    free(safe);
}

json_t *dc_sink_caller(dc_sink *sink, uint32_t index) {
    dc_caller *caller = &sink->callers[index];
    if (caller->place || !(caller->place = json_object())) {
        return caller->place;
    }
    char answer[LONGEST_ANSWER] = "", *rest = answer;
    ask_addr2line(caller, answer);
    const char *function = strsep(&rest, "\n");
    char *colon = rest ? strrchr(rest, ':') : NULL;
    const long line = colon ? strtol(colon + 1, NULL, 10) : 0;
    set_text(caller->place, "call", caller->record.function);
    set_text(caller->place, "function", caller->record.symbol);
    set_text(caller->place, "function", function);
    set_text(caller->place, "module", caller->module);
    if (line > 0) {
        *colon = '\0';
        set_text(caller->place, "file", rest);
        json_object_set_new(caller->place, "line", json_integer(line));
    }
    return caller->place;
}

void dc_sink_free(dc_sink *sink) {
    for (size_t i = 0; i < sink->caller_count; i++) {
        free(sink->callers[i].module);
        json_decref(sink->callers[i].place);
    }
    for (size_t i = 0; i < DC_MAX_GAPS; i++) {
        free(sink->unseen[i]);
        free(sink->unshaded[i]);
    }
    free(sink->callers);
}
