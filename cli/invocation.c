#include "cli/invocation.h"

#include "base/json.h"
#include "cli/results.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

/* NULL if the command has no such option. */
static const void *setting(const dc_command_line *self, const char *name) {
    for (const dc_option *option = self->command->options; option->name; option++) {
        if (!strcmp(option->name, name)) {
            return (const char *)self->settings + option->offset;
        }
    }
    return NULL;
}

bool dc_command_line_begin(dc_command_line *self, dc_error *error) {
    const bool *json = setting(self, "json");
    if (!json || !*json) {
        return true;
    }
    FILE *held = open_memstream(&self->json, &self->json_size);
    if (!held) {
        return dc_fail_memory(error);
    }
    self->output = stdout;
    stdout = held;
    return true;
}

/* All that the command had to say is kept, but for a pass. */
static void print_trouble(const dc_command_line *self, const char *problem) {
    json_t *printed = self->json ? json_loadb(self->json, self->json_size, 0, NULL) : NULL;
    if (json_is_array(
            printed)) { /* a list has no pass to take back, and no place for the problem */
        dc_print_json(printed, &(dc_error){0});
        return;
    }
    if (!json_is_object(printed)) {
        json_decref(printed);
        printed = json_object();
    }
    dc_print_json(dc_json_with(dc_json_with(printed, "pass", json_false()), "problem",
                               dc_json_printable(problem)),
                  &(dc_error){0});
}

static int release_json(dc_command_line *self, int status, dc_error *error) {
    const bool lost = ferror(stdout);
    if (fclose(stdout) != 0 || lost) {
        dc_error_set(error, "out of memory");
        status = DC_EXIT_TROUBLE;
    }
    stdout = self->output;
    self->output = NULL;
    if (status == DC_EXIT_TROUBLE) {
        print_trouble(self, error->message);
    } else {
        fwrite(self->json, 1, self->json_size, stdout);
    }
    free(self->json);
    return status;
}

static void withdraw_pass(const dc_command_line *self, const dc_error *problem) {
    const char *const *out = setting(self, "out");
    const char *const *baseline = setting(self, "baseline");
    if (!out || (self->command->operands_are_results && dc_results_among(*out, &self->operands))) {
        return;
    }
    const dc_report report = {.command = self->command->name,
                              .problem = *problem,
                              .baseline = baseline ? *baseline : NULL};
    dc_report_withdraw_pass(&report, *out);
}

int dc_command_line_end(dc_command_line *self, int status, dc_error *error) {
    if (self->output) {
        status = release_json(self, status, error);
    }
    if (fflush(stdout) != 0 || ferror(stdout)) {
        dc_error_set(error, "cannot write standard output: %s", strerror(errno));
        status = DC_EXIT_TROUBLE;
    }
    if (status == DC_EXIT_TROUBLE && self->command) {
        withdraw_pass(self, error);
    }
    if (status == DC_EXIT_TROUBLE && error->message[0]) {
        fprintf(stderr, "drawcheck: %s\n", error->message);
    }
    return status;
}
