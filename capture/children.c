#include "capture/children.h"

#include "capture/shared/channel.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define EXIT_NOT_STARTED 127

static size_t list_children(pid_t pids[DC_MOST_CHILDREN]) {
    char text[DC_MOST_CHILDREN * 8] = "";
    FILE *file = fopen("/proc/thread-self/children", "re");
    if (file) {
        text[fread(text, 1, sizeof text - 1, file)] = '\0';
        fclose(file);
    }
    size_t count = 0;
    for (char *at = text, *end; count < DC_MOST_CHILDREN; at = end) {
        const long pid = strtol(at, &end, 10);
        if (pid <= 0 || *end != ' ') {
            break;
        }
        pids[count++] = (pid_t)pid;
    }
    return count;
}

static bool append_to_variable(const char *name, const char *value) {
    const char *old = getenv(name);
    char *joined =
        dc_format(&(dc_error){0}, "%s%s%s", old ? old : "", old && *old ? ":" : "", value);
    const bool ok = joined && setenv(name, joined, 1) == 0;
    free(joined);
    return ok;
}

static bool name_file(const char *variable, pid_t parent, int file, bool append) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", parent, file);
    return append ? append_to_variable(variable, path) : setenv(variable, path, 1) == 0;
}

static bool preload(pid_t parent, const char *library, int file) {
    /* LD_PRELOAD has no way to quote its separators. */
    return strpbrk(library, " :") ? name_file("LD_PRELOAD", parent, file, true)
                                  : append_to_variable("LD_PRELOAD", library);
}

static bool set_clock(pid_t parent, const dc_fixed_clock *clock) {
    /* Qt would take its seeds from the processor. */
    return !clock->library || (preload(parent, clock->library, clock->library_file) &&
                               name_file(DC_CLOCK_VARIABLE, parent, clock->shared_file, false) &&
                               setenv("QT_NO_CPU_FEATURE", "rdrnd rdseed", 0) == 0);
}

static bool set_environment(pid_t parent, const char *library, int library_file, int channel_file) {
    /* Last, so that it sees what other preloaded layers pass on to the driver. */
    return preload(parent, library, library_file) &&
           append_to_variable("ASAN_OPTIONS", "verify_asan_link_order=0") &&
           name_file(DC_CHANNEL_VARIABLE, parent, channel_file, false);
}

static bool redirect(dc_program_output output) {
    if (output == DC_STDOUT_DROPPED &&
        dup2(open("/dev/null", O_WRONLY | O_CLOEXEC), STDERR_FILENO) < 0) {
        return false;
    }
    return output == DC_STDOUT_KEPT || dup2(STDERR_FILENO, STDOUT_FILENO) >= 0;
}

/* Returns errno, if the program does not start. */
static int start(dc_children *children, const dc_launch *launch, int channel_file) {
    int report[2];
    if (pipe2(report, O_CLOEXEC) != 0) {
        return errno;
    }
    const pid_t parent = getpid();
    fflush(NULL);
    children->first = fork();
    int failure = children->first < 0 ? errno : 0;
    if (children->first == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        sigprocmask(SIG_SETMASK, &children->previous_mask, NULL);
        const char *const *command =
            launch->fixed_clock ? children->clock.command : launch->command;
        if (set_clock(parent, &children->clock) &&
            set_environment(parent, launch->library, children->library_file, channel_file) &&
            redirect(launch->output)) {
            execvp(command[0], (char *const *)command);
        }
        failure = errno;
        _exit(write(report[1], &failure, sizeof failure) < 0 ? EXIT_FAILURE : EXIT_NOT_STARTED);
    }
    close(report[1]);
    if (!failure && read(report[0], &failure, sizeof failure) > 0) {
        waitpid(children->first, NULL, 0);
    }
    close(report[0]);
    return failure;
}

bool dc_children_start(dc_children *children, const dc_launch *launch, int channel_file,
                       dc_error *error) {
    static const int awaited[] = {SIGCHLD, SIGINT, SIGTERM, SIGHUP};
    *children = (dc_children){.library_file = open(launch->library, O_RDONLY | O_CLOEXEC)};
    children->stranger_count = list_children(children->strangers);
    sigemptyset(&children->awaited);
    for (size_t i = 0; i < sizeof awaited / sizeof *awaited; i++) {
        sigaddset(&children->awaited, awaited[i]);
    }
    sigprocmask(SIG_BLOCK, &children->awaited, &children->previous_mask);
    /* If SIGCHLD was inherited as ignored, the program's exit status would be lost. */
    signal(SIGCHLD, SIG_DFL);
    /* Orphans, such as a game that its launcher leaves behind, become drawcheck's children. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    if (launch->fixed_clock &&
        !dc_fixed_clock_open(&children->clock, launch->library, launch->command, error)) {
        dc_children_release(children);
        return false;
    }
    const int failure = start(children, launch, channel_file);
    if (failure) {
        dc_children_release(children);
        return dc_fail(error, "cannot run %s: %s", launch->command[0], strerror(failure));
    }
    return true;
}

void dc_children_release(dc_children *children) {
    dc_fixed_clock_close(&children->clock);
    close(children->library_file);
    sigprocmask(SIG_SETMASK, &children->previous_mask, NULL);
}

int dc_children_wait(dc_children *children, double seconds) {
    const struct timespec pause = {.tv_nsec = (long)(seconds * 1e9)};
    const int signal = sigtimedwait(&children->awaited, NULL, &pause);
    int status;
    for (pid_t pid; signal == SIGCHLD && (pid = waitpid(-1, &status, WNOHANG)) > 0;) {
        if (pid == children->first) {
            children->first = 0;
            children->status = status;
        }
    }
    return signal == SIGCHLD || signal < 0 ? 0 : signal;
}

size_t dc_children_signal(const dc_children *children, int signal) {
    pid_t pids[DC_MOST_CHILDREN];
    const size_t listed = list_children(pids);
    size_t count = children->first && kill(children->first, signal) == 0;
    for (size_t i = 0; i < listed; i++) {
        bool skipped = pids[i] == children->first;
        for (size_t j = 0; j < children->stranger_count; j++) {
            skipped |= pids[i] == children->strangers[j];
        }
        count += !skipped && kill(pids[i], signal) == 0;
    }
    return count;
}
