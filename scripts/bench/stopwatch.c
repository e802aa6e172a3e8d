/* Runs a program, then prints its wall seconds and peak KiB. Lua could only time it through a shell, which
 * takes as long as the quickest programs do. */
#include "clock.h"

#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int count, char **words) {
    pid_t child = 0;
    int status = 0;
    struct rusage usage;
    double start = wall_seconds();
    if (count < 2 || posix_spawnp(&child, words[1], NULL, NULL, words + 1, environ) != 0) return 127;
    if (wait4(child, &status, 0, &usage) != child) return 127;
    printf("stopwatch %.6f %ld\n", wall_seconds() - start, usage.ru_maxrss);
    return status != 0;
}
