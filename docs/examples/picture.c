/* Draws a scene to a file.
 *
 *     cc picture.c $(pkg-config --cflags --libs luar) -o picture
 *     ./picture [SCENE [OUT]] */
#include <luar.h>
#include <stdio.h>

static const char SCENE[] = "local luar = require 'luar'\n"
                            "local scene = luar.scene{\n"
                            "  camera = luar.camera{ eye = {0, 2.2, 6}, target = {0, 0.8, 0}, fov = 30 },\n"
                            "  sky = '#7f9cc0',\n"
                            "}\n"
                            "local gold, glass = luar.material.gold(), luar.material.glass{ ior = 1.5 }\n"
                            "scene:add(luar.plane{ material = luar.material.matte{ color = '#c9bba4' } })\n"
                            "scene:add(luar.sphere{ center = {-0.8, 1, 0}, material = glass })\n"
                            "scene:add(luar.torus{ center = {1.3, 0.25, 0.4}, major = 0.7, minor = 0.25,\n"
                            "                      material = gold })\n"
                            "scene:add(luar.light.sun{ direction = {2, 2, -1.5}, intensity = 3 })\n"
                            "return scene\n";

static bool show_progress(void *user, double done) {
    (void)fprintf(user, "\r%3.0f%%%s", 100 * done, done == 1 ? "\n" : "");
    return true; /* false would cancel */
}

int main(int count, char **words) {
    luar_render_def def = luar_render_defaults();
    def.width = 640;
    def.height = 360;
    def.progress = show_progress;
    def.user = stderr;

    luar_error error;
    luar_context *context = luar_open(NULL, &error);
    bool ok = context &&
              (count > 1 ? luar_load_file(context, words[1], &error)
                         : luar_load_string(context, SCENE, "SCENE", &error)) &&
              luar_render(context, &def, NULL, &error) &&
              luar_save(context, count > 2 ? words[2] : "picture.png", &error);
    if (!ok) (void)fprintf(stderr, "%s\n", error.message);
    luar_close(context);
    return ok ? 0 : 1;
}
