#include "base/file.h"

#include "base/limits.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static bool check_size(uint64_t size, dc_error *error) {
    return size <= DC_MAX_FILE_BYTES ||
           dc_fail(error, "%" PRIu64 " bytes is past the limit of 2 GiB", size);
}

bool dc_bytes_create(dc_bytes *bytes, uint64_t size, dc_error *error) {
    bytes->data =
        check_size(size, error) ? dc_allocate_dense(size + DC_BYTES_PADDING, error) : NULL;
    bytes->size = bytes->data ? size : 0;
    return bytes->data != NULL;
}

static bool read_all(int file, dc_bytes *bytes, dc_error *error) {
    struct stat status;
    if (fstat(file, &status) != 0) {
        return dc_fail(error, "%s", strerror(errno));
    }
    if (!S_ISREG(status.st_mode)) {
        return dc_fail(error, S_ISDIR(status.st_mode) ? "is a folder, not a file"
                                                      : "is not a regular file");
    }
    const size_t size = (size_t)status.st_size;
    if (!check_size(size, error) ||
        !(bytes->data = dc_allocate_to_fill(size + DC_BYTES_PADDING, error))) {
        return false;
    }
    bytes->size = size;
    memset(bytes->data + size, 0, DC_BYTES_PADDING);
    for (size_t done = 0; done < bytes->size;) {
        const ssize_t count = read(file, bytes->data + done, bytes->size - done);
        if (count > 0) {
            done += (size_t)count;
        } else if (count == 0 || errno != EINTR) {
            dc_error_set(error, "%s", count ? strerror(errno) : "shrank while it was being read");
            free(bytes->data);
            *bytes = (dc_bytes){0};
            return false;
        }
    }
    return true;
}

bool dc_file_read(const char *path, dc_bytes *bytes, dc_error *error) {
    *bytes = (dc_bytes){0};
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    if (file < 0) {
        return dc_fail(error, "%s: %s", path, strerror(errno));
    }
    const bool ok = read_all(file, bytes, error);
    close(file);
    return ok || dc_fail_in(error, "%s", path);
}

/* On failure, errno has the cause. */
static bool fill_and_close(int file, const dc_file_source *source, bool flush) {
    FILE *stream = file >= 0 ? fdopen(file, "w") : NULL;
    if (!stream) {
        if (file >= 0) {
            close(file);
        }
        return false;
    }
    const bool ok = source->fill(source->context, stream) && fflush(stream) == 0 &&
                    !ferror(stream) && (!flush || fdatasync(file) == 0);
    return fclose(stream) == 0 && ok;
}

/* Renaming over a file makes ext4 and btrfs start on the disk at once, and an exchange does not.
 * False on a file system that has none. */
static bool swap_out(const char *temporary, const char *path) {
    if (renameat2(AT_FDCWD, temporary, AT_FDCWD, path, RENAME_EXCHANGE) != 0) {
        return false;
    }
    unlink(temporary);
    return true;
}

static bool replace(const char *path, const struct stat *old, const dc_file_source *source,
                    dc_error *error) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    char *temporary = dc_format(error, "%.*s.drawcheck-%d-%lx.tmp", (int)(basename(path) - path),
                                path, gettid(), now.tv_nsec);
    if (!temporary) {
        return false;
    }
    const mode_t mode = old ? old->st_mode & 0777 : 0666;
    const int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    /* Only a file that takes another's place has anything to lose in a power cut. */
    const bool ok =
        fill_and_close(file, source, old && !source->disposable) &&
        ((old && source->disposable && swap_out(temporary, path)) || rename(temporary, path) == 0);
    if (!ok) {
        dc_error_set(error, "%s", strerror(errno));
        if (file >= 0) {
            unlink(temporary);
        }
    }
    free(temporary);
    return ok;
}

bool dc_file_write_from(const char *path, const dc_file_source *source, dc_error *error) {
    struct stat status;
    bool ok;
    if (stat(path, &status) != 0) {
        ok = replace(path, NULL, source, error);
    } else if (S_ISREG(status.st_mode)) {
        char *target = realpath(path, NULL);
        ok = target ? replace(target, &status, source, error)
                    : dc_fail(error, "%s", strerror(errno));
        free(target);
    } else {
        ok = fill_and_close(open(path, O_WRONLY | O_CLOEXEC), source, false) ||
             dc_fail(error, "%s", strerror(errno));
    }
    return ok || dc_fail_in(error, "cannot write %s", path);
}

static bool fill_with_bytes(const void *context, FILE *stream) {
    const dc_bytes *bytes = context;
    return !bytes->size || fwrite(bytes->data, bytes->size, 1, stream) == 1;
}

bool dc_file_write(const char *path, const void *data, size_t size, dc_error *error) {
    const dc_bytes bytes = {(uint8_t *)data, size};
    return dc_file_write_from(path, &(dc_file_source){.fill = fill_with_bytes, .context = &bytes},
                              error);
}

bool dc_folder_create(const char *path, dc_error *error) {
    char *prefix = dc_format(error, "%s/", path);
    if (!prefix) {
        return false;
    }
    bool ok = *path || dc_fail(error, "a folder's name is empty");
    for (char *slash = strchr(prefix + 1, '/'); ok && slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        const int cause = mkdir(prefix, 0777) == 0 ? 0 : errno;
        struct stat status;
        if (cause && (stat(prefix, &status) != 0 || !S_ISDIR(status.st_mode))) {
            ok = dc_fail(error, "cannot create the folder %s: %s", prefix, strerror(cause));
        }
        *slash = '/';
    }
    free(prefix);
    return ok;
}

bool dc_same_file(const char *path, const char *other) {
    struct stat first;
    struct stat second;
    return stat(path, &first) == 0 && stat(other, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

char *dc_format(dc_error *error, const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    const int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    if (length < 0) {
        dc_error_set(error, "out of memory");
        return NULL;
    }
    return text;
}

bool dc_path_has_extension(const char *path, const char *extension) {
    const size_t length = strlen(path);
    const size_t suffix = strlen(extension);
    return length >= suffix && strcasecmp(path + length - suffix, extension) == 0;
}
