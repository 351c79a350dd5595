#include "shader/isolate.h"

#include "shader/limits.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define OUTPUT_FILE 3

/* For a job that waits and uses no processor time, as on a lock that another thread held. */
#define WAITING_SECONDS (12 * DC_MAX_COMPILER_SECONDS)

static void lower_limit(unsigned resource, rlim_t value) {
    struct rlimit limit;
    if (!getrlimit(resource, &limit)) {
        limit.rlim_cur = DC_MIN(limit.rlim_cur, value);
        setrlimit(resource, &limit);
    }
}

static void limit_memory(void) {
    char pages[64] = "";
    const int file = open("/proc/self/statm", O_RDONLY);
    if (file >= 0 && read(file, pages, sizeof pages - 1) > 0) {
        const rlim_t used = strtoull(pages, NULL, 10) * (rlim_t)sysconf(_SC_PAGESIZE);
        lower_limit(RLIMIT_AS, used + DC_MAX_COMPILER_BYTES);
    }
}

/* The child keeps none of the program's files or signal handlers, and leaves no core file. */
static _Noreturn void be_child(dc_isolated_job *job, const void *context, int output) {
    sigset_t none;
    sigemptyset(&none);
    for (int number = 1; number < NSIG; number++) {
        signal(number, SIG_DFL);
    }
    sigprocmask(SIG_SETMASK, &none, NULL);

    dup2(output, OUTPUT_FILE);
    closefrom(OUTPUT_FILE + 1);
    for (int file = 0; file < OUTPUT_FILE; file++) {
        close(file);
    }
    limit_memory();
    lower_limit(RLIMIT_CPU, DC_MAX_COMPILER_SECONDS);
    alarm(WAITING_SECONDS);
    prctl(PR_SET_DUMPABLE, 0);
    job(context, OUTPUT_FILE);
    _exit(0);
}

/* Leaves the status 0 if the program reaps all its children itself; it still waits for the end. */
static bool ran_too_long(pid_t child) {
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR) {
    }
    return WIFSIGNALED(status) && (WTERMSIG(status) == SIGXCPU || WTERMSIG(status) == SIGALRM);
}

/* The output is a file in memory: a pipe would stay open in a process that another thread forks. */
dc_job_output dc_run_isolated(dc_arena *arena, dc_isolated_job *job, const void *context) {
    const int file = memfd_create("glslang", MFD_CLOEXEC);
    const pid_t child = file < 0 ? -1 : fork();
    if (child == 0) {
        be_child(job, context, file);
    } else if (child < 0) {
        dc_error_set(arena->error, "cannot start a process for glslang: %s", strerror(errno));
        if (file >= 0) {
            close(file);
        }
        dc_arena_escape(arena);
    }
    dc_job_output output = {.too_slow = ran_too_long(child)};
    const off_t size = lseek(file, 0, SEEK_END);
    char *bytes = dc_arena_try(arena, (size_t)DC_MAX(size, 0));
    const ssize_t got = bytes ? pread(file, bytes, (size_t)DC_MAX(size, 0), 0) : 0;
    close(file);
    if (!bytes) {
        dc_arena_escape(arena);
    }
    output.bytes = bytes;
    output.size = (size_t)DC_MAX(got, 0);
    return output;
}
