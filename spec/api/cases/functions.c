#include "case.h"

#include <stdio.h>

static bool give_last(void *user, const luar_value *arguments, int count, luar_value *result,
                      luar_error *why) {
    ++*(int *)user;
    if (count == 0) return snprintf(why->message, sizeof why->message, "100%% wrong"), false;
    *result = arguments[count - 1];
    return true;
}

CASE(offers_functions_to_scripts) {
    int calls = 0;
    CHECK(luar_register(context, "last", give_last, &calls, &error));
    CHECK(load("assert(last(1, 2.5) == 2.5 and tostring(last(3)) == '3' and last('a') == 'a') "
               "assert(last(false) == false and last(nil) == nil and last{3, 0, 4}:length() == 5)"));
    CHECK(calls == 6);
    FAILS(luar_register(context, "host.last", give_last, &calls, &error), "must be one name");
    FAILS(load("last()"), "script:1: last: 100% wrong");
    FAILS(load("last(print)"), "script:1: last: each argument must be");
    FAILS(load("last(table.unpack({}, 1, 17))"), "more than 16");
}

CASE(calls_functions_of_scripts) {
    CHECK(load("function greet(name, place) return name .. ' at ' .. place.y end "
               "function fail() error 'no' end"));
    luar_value result, arguments[] = {{.type = LUAR_TEXT, .text = "ball"}, {LUAR_XYZ, .xyz = {0, 1.5, 0}}};
    CHECK(luar_call(context, "greet", arguments, 2, &result, &error));
    CHECK(load("collectgarbage()"));
    CHECK(result.type == LUAR_TEXT && strcmp(result.text, "ball at 1.5") == 0);
    FAILS(luar_call(context, "fail", NULL, 0, NULL, &error), "script:1: no");
    FAILS(luar_call(context, "gone", NULL, 0, NULL, &error), "no global function 'gone'");
}

CASE(keeps_the_globals_of_the_scene_that_stays) {
    CHECK(load("height = 1 function get() return height + (extra or 0) end"));
    FAILS(
        load(
            "height, extra = 2, 10 function get() return 0 end setmetatable(_G, { __index = error }) fail()"),
        "");
    FAILS(luar_load_string(context, "get = nil return 'no scene'", NULL, &error), "must be a scene");
    luar_value result;
    CHECK(luar_call(context, "get", NULL, 0, &result, &error) && result.number == 1);
}

/* Goes on after a failure of its own call, which a jump would not let it. */
static bool sound(void *user, const luar_value *arguments, int count, luar_value *result, luar_error *why) {
    (void)user, (void)count;
    FAILS(luar_load_string(context, "error 'inner'", NULL, &error), "inner");
    luar_ray_hit hit;
    if (!luar_raycast(context, arguments[0].xyz, (luar_xyz){0, -1, 0}, &hit, why)) return false;
    *result = (luar_value){LUAR_NUMBER, .number = hit.distance};
    return true;
}

CASE(lets_a_function_use_the_context) {
    CHECK(luar_register(context, "sound", sound, NULL, &error));
    CHECK(load("scene:add(luar.plane()) function scene.update() "
               "assert(sound{0, 2, 0} == 2 and coroutine.wrap(sound){0, 3, 0} == 3) end"));
    CHECK(luar_step(context, 1, &error));
}

static void keep_warning(void *user, const char *message) { (void)snprintf(user, 200, "%s", message); }

CASE(hands_over_warnings_and_prints_none) {
    char heard[200] = "";
    CHECK(load("warn('unheard')"));
    reopen((luar_settings){.warning = keep_warning, .user = heard});
    CHECK(load("warn('in ', 'pieces')") && strcmp(heard, "in pieces") == 0);
    write_file("a.obj", "mtllib gone.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    CHECK(luar_load_file(context, "a.obj", &error) && strstr(heard, "gone.mtl"));
}
