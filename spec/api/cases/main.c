/* Runs the case that is named, or lists them all. */
#include "case.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum { MOST_CASES = 100, PATIENCE_SECONDS = 120 };

luar_context *context;
luar_error error;

static struct {
    const char *name;
    void (*run)(void);
} cases[MOST_CASES];
static int case_count;

void add_case(const char *name, void (*run)(void)) {
    CHECK(case_count < MOST_CASES);
    cases[case_count].name = name;
    cases[case_count++].run = run;
}

void fail(const char *what, const char *file, int line) {
    (void)fprintf(stderr, "%s:%d: %s\nThe last error: %s\n", file, line, what, error.message);
    _exit(EXIT_FAILURE);
}

void reopen(luar_settings settings) {
    luar_close(context);
    context = luar_open(&settings, &error);
    CHECK(context);
}

bool load(const char *body) {
    char source[2048];
    (void)snprintf(source, sizeof source,
                   "local luar = require 'luar' "
                   "local scene = luar.scene{ camera = { eye = {0, 0, 5} }, sky = 0 } %s return scene",
                   body);
    return luar_load_string(context, source, "script", &error);
}

void write_file(const char *path, const char *text) {
    FILE *file = fopen(path, "w");
    CHECK(file && fputs(text, file) >= 0 && fclose(file) == 0);
}

int main(int count, char **words) {
    alarm(PATIENCE_SECONDS);
    for (int i = 0; i < case_count; i++) {
        if (count < 2) (void)puts(cases[i].name);
        if (count < 2 || strcmp(words[1], cases[i].name) != 0) continue;
        reopen((luar_settings){0});
        cases[i].run();
        luar_close(context);
        (void)puts("passed");
    }
    return 0;
}
