// Preloaded, it makes a Linux disk answer as a Mac's does: a name is found in any letter case, and listed as stored.
#define _GNU_SOURCE
#include <dirent.h>
#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#define REAL(name) ((__typeof__(&name))dlsym(RTLD_NEXT, #name))
#define STORED(path) stored(path, (char[PATH_MAX]){0})

// The path with each part spelt as its folder lists it.
static const char *stored(const char *path, char *spelt) {
    if (!path || strlen(path) >= PATH_MAX) return path;
    strcpy(spelt, path);
    for (char *part = spelt; *part; part += strcspn(part, "/"), part += strspn(part, "/")) {
        size_t length = strcspn(part, "/");
        char folder[PATH_MAX + 1];
        sprintf(folder, "%.*s.", (int)(part - spelt), spelt);
        DIR *listing = REAL(opendir)(folder);
        if (!listing) break;
        for (struct dirent *entry; (entry = readdir(listing));) {
            if (strlen(entry->d_name) == length && !strncasecmp(entry->d_name, part, length))
                memcpy(part, entry->d_name, length);
        }
        closedir(listing);
    }
    return spelt;
}

DIR *opendir(const char *path) { return REAL(opendir)(STORED(path)); }
int open64(const char *path, int flags, ...) { return REAL(open64)(STORED(path), flags, 0644); }
int open(const char *path, int flags, ...) { return REAL(open)(STORED(path), flags, 0644); }
char *realpath(const char *path, char *into) { return REAL(realpath)(STORED(path), into); }
ssize_t readlink(const char *path, char *into, size_t size) { return REAL(readlink)(STORED(path), into, size); }
int stat64(const char *path, struct stat64 *into) { return REAL(stat64)(STORED(path), into); }
int lstat64(const char *path, struct stat64 *into) { return REAL(lstat64)(STORED(path), into); }

int openat64(int folder, const char *path, int flags, ...) {
    return REAL(openat64)(folder, folder == AT_FDCWD ? STORED(path) : path, flags, 0644);
}

int statx(int folder, const char *path, int flags, unsigned mask, struct statx *into) {
    return REAL(statx)(folder, folder == AT_FDCWD ? STORED(path) : path, flags, mask, into);
}

// walkdir makes the same call by its number.
long syscall(long number, ...) {
    long given[6];
    va_list list;
    va_start(list, number);
    for (int index = 0; index < 6; index++) given[index] = va_arg(list, long);
    va_end(list);
    if (number == SYS_statx) return statx(given[0], (char *)given[1], given[2], given[3], (void *)given[4]);
    return REAL(syscall)(number, given[0], given[1], given[2], given[3], given[4], given[5]);
}
