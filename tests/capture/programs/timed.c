/* timed WAY [MILLISECONDS]: the number is how long a helper thread, or each frame, really takes. */
#include "tests/capture/programs/timed.h"

#include "tests/capture/programs/stage.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define FRAMES 4

/* libstdc++'s steady_clock::now and random_device. */
int64_t steady_now(void) __asm__("_ZNSt6chrono3_V212steady_clock3nowEv");
uint32_t device_value(void *device) __asm__("_ZNSt13random_device9_M_getvalEv");

static long delay;
static atomic_bool loaded;

int64_t read_clock(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return time.tv_sec * SECOND + time.tv_nsec;
}

void draw_frame(void) {
    static bool open;
    if (!open) {
        static const char *const texts[] = {
            "#version 330\nvoid main() { gl_Position = vec4(gl_VertexID & 1, gl_VertexID / 2, 0, "
            "1); }",
            "#version 330\nout vec4 color;\nvoid main() { color = vec4(1); }"};
        stage_open(STAGE_CORE, 16, 16);
        const GLuint program = glCreateProgram();
        for (int i = 0; i < 2; i++) {
            const GLuint shader = glCreateShader(i ? GL_FRAGMENT_SHADER : GL_VERTEX_SHADER);
            glShaderSource(shader, 1, &texts[i], NULL);
            glCompileShader(shader);
            glAttachShader(program, shader);
        }
        glLinkProgram(program);
        glUseProgram(program);
        GLuint array;
        glGenVertexArrays(1, &array);
        glBindVertexArray(array);
        open = true;
    }
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &(uint32_t){0});
}

/* Stands for work: time that passes behind the clock's back. */
static void work(void) {
    syscall(SYS_nanosleep, &(struct timespec){.tv_nsec = delay * MILLISECOND}, NULL);
}

static void show_time(void) {
    printf("saw %ld\n", (long)(read_clock(CLOCK_PROCESS_CPUTIME_ID) / 1000));
}

static void in_thread(void *(*start)(void *)) {
    pthread_t thread;
    pthread_create(&thread, NULL, start, NULL);
    pthread_join(thread, NULL);
}

static void clocks(void) {
    for (int frame = 0; frame < FRAMES; frame++) {
        struct timeval day;
        struct timespec standard;
        gettimeofday(&day, NULL);
        timespec_get(&standard, TIME_UTC);
        printf("saw %ld %ld %ld %ld %ld %ld\n", (long)time(NULL), day.tv_usec, standard.tv_nsec,
               (long)clock(), (long)read_clock(CLOCK_MONOTONIC_RAW), (long)steady_now());
        work();
        draw_frame();
    }
}

static void *show_seeds(void *unused) {
    uint32_t words[6] = {0};
    const int file = open("/dev/urandom", O_RDONLY);
    FILE *stream = fopen("/dev/urandom", "rb");
    if (getrandom(words, 4, 0) != 4 || getentropy(words + 1, 4) != 0 ||
        read(file, words + 2, 4) != 4 || fread(words + 3, 4, 1, stream) != 1 ||
        syscall(SYS_getrandom, words + 4, 4, 0) != 4) {
        exit(EXIT_FAILURE);
    }
    fclose(stream);
    words[5] = device_value(NULL);
    for (int i = 0; i < 6; i++) {
        printf("saw %08x\n", words[i]);
    }
    fflush(stdout);
    return unused;
}

/* NOLINTBEGIN(cert-*): weak seeds are the subject */
static void seeds(void) {
    show_seeds(NULL);
    in_thread(show_seeds);
    if (fork() == 0) {
        _exit(show_seeds(NULL) != NULL);
    }
    wait(NULL);
    srand((unsigned)time(NULL) ^ (unsigned)getpid());
    draw_frame();
    printf("saw %d\n", rand());
    srand((unsigned)time(NULL));
    draw_frame();
    printf("saw %d\n", rand());
}
/* NOLINTEND(cert-*) */

static void *all_waits(void *unused) {
    try_every_wait();
    return unused;
}

static void waits(void) {
    try_every_wait();
    draw_frame();
    in_thread(all_waits);
    show_time();
}

static void *load(void *unused) {
    work();
    loaded = true;
    return unused;
}

static void start_loading(void) {
    pthread_t thread;
    loaded = false;
    pthread_create(&thread, NULL, load, NULL);
    pthread_detach(thread);
}

/* Waits for a thread in three ways, two of which watch the clock for a time-out. */
static void polling(void) {
    for (int frame = 0; frame < 3; frame++) {
        const int64_t limit = read_clock(CLOCK_MONOTONIC) + 5 * SECOND;
        start_loading();
        while (!loaded && (frame == 0 || read_clock(CLOCK_MONOTONIC) < limit)) {
            if (frame < 2) {
                usleep(500);
            }
        }
        show_time();
        draw_frame();
    }
}

/* Holds itself to 25 frames a second: by one sleep, by many, or by spinning. */
static void limit_frames(int way) {
    int64_t next = read_clock(CLOCK_MONOTONIC);
    for (int frame = 0; frame < FRAMES; frame++) {
        work();
        draw_frame();
        next += 40 * MILLISECOND;
        for (int64_t now; (now = read_clock(CLOCK_MONOTONIC)) < next;) {
            if (way < 2) {
                usleep(way ? 1000 : (useconds_t)((next - now + 999) / 1000));
            }
        }
        show_time();
    }
}

static void limiters(void) {
    limit_frames(0);
    limit_frames(1);
    limit_frames(2);
    start_loading();
    limit_frames(1);
}

/* Reads the clock for each of many instances, which must all get the same time. */
static void crowd(void) {
    const int64_t first = read_clock(CLOCK_MONOTONIC);
    int64_t last = 0;
    for (int i = 0; i < 20000; i++) {
        last = read_clock(CLOCK_MONOTONIC);
    }
    draw_frame();
    printf("saw %ld\n", (long)(last - first));
}

int main(int count, char **words) {
    static const struct {
        const char *name;
        void (*run)(void);
    } ways[] = {{"clocks", clocks},   {"seeds", seeds},       {"waits", waits},
                {"polling", polling}, {"limiters", limiters}, {"crowd", crowd}};
    delay = count > 2 ? strtol(words[2], NULL, 10) : 0;
    for (size_t i = 0; count > 1 && i < sizeof ways / sizeof *ways; i++) {
        if (!strcmp(words[1], ways[i].name)) {
            ways[i].run();
            return EXIT_SUCCESS;
        }
    }
    return EXIT_FAILURE;
}
