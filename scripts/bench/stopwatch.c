/* Runs a program, then prints its wall seconds, processor seconds and peak KiB. Lua could only time it
 * through a shell, which takes as long as the quickest programs do. */
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double seconds_of(struct timeval time) { return (double)time.tv_sec + 1e-6 * (double)time.tv_usec; }

int main(int count, char **words) {
    pid_t child = 0;
    int status = 0;
    struct rusage usage;
    double start = now();
    if (count < 2 || posix_spawnp(&child, words[1], NULL, NULL, words + 1, environ) != 0) return 127;
    if (wait4(child, &status, 0, &usage) != child) return 127;
    printf("stopwatch %.6f %.6f %ld\n", now() - start,
           seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime), usage.ru_maxrss);
    return status != 0;
}
