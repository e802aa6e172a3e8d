/* Finds a file's layers, and which of a layer's channels are its colour. */
#include "formats/exr/reader.h"

#include <stdio.h>
#include <strings.h>

static const char *suffix_of(const char *channel) {
    const char *dot = strrchr(channel, '.');
    return dot ? dot + 1 : channel;
}

static int prefix_length(const char *channel) {
    const char *suffix = suffix_of(channel);
    return suffix > channel ? (int)(suffix - channel) - 1 : 0;
}

static const char *channel_name(const exr_layer *layer, int channel) {
    return layer->part_channels->entries[channel].name.str;
}

static bool has_channel(const exr_layer *layer, int channel) {
    const char *name = channel_name(layer, channel);
    size_t length = (size_t)prefix_length(name);
    return strncmp(name, layer->prefix, length) == 0 && !layer->prefix[length];
}

/* The first of a layer's channels that has either name, in any letter case. With NULL, the first of all. */
static int find_channel(const exr_layer *layer, const char *letter, const char *word) {
    for (int i = 0; i < layer->part_channels->num_channels; i++) {
        const char *suffix = suffix_of(channel_name(layer, i));
        if (has_channel(layer, i) && (!letter || !strcasecmp(suffix, letter) || !strcasecmp(suffix, word)))
            return i;
    }
    return -1;
}

static int count_channels(const exr_layer *layer) {
    int count = 0;
    for (int i = 0; i < layer->part_channels->num_channels; i++) count += has_channel(layer, i);
    return count;
}

static void set_sources(exr_layer *layer, int red, int green, int blue) {
    memcpy(layer->sources, (int[]){red, green, blue}, sizeof(int[3]));
}

static bool is_named(const exr_layer *layer, int channel, const char *suffix) {
    return channel < 0 || strcmp(suffix_of(channel_name(layer, channel)), suffix) == 0;
}

/* A colour comes first, then a vector, and then one channel as grey. */
static void assign_channels(exr_layer *layer) {
    int red = find_channel(layer, "R", "red"), green = find_channel(layer, "G", "green"),
        blue = find_channel(layer, "B", "blue"), alpha = find_channel(layer, "A", "alpha");
    int x = find_channel(layer, "X", "U"), y = find_channel(layer, "Y", "V");
    if (count_channels(layer) == 1) alpha = -1;
    layer->sources[3] = alpha;
    layer->has_rgba_names = is_named(layer, alpha, "A");
    if ((red >= 0) + (green >= 0) + (blue >= 0) >= 2) {
        set_sources(layer, red, green, blue);
        layer->is_color = true;
        layer->has_rgba_names &=
            is_named(layer, red, "R") && is_named(layer, green, "G") && is_named(layer, blue, "B");
    } else if (x >= 0 && y >= 0) {
        set_sources(layer, x, y, find_channel(layer, "Z", "W"));
        layer->has_rgba_names = false;
    } else {
        int grey = y >= 0 ? y : find_channel(layer, NULL, NULL);
        while (grey == alpha || !has_channel(layer, grey)) grey++;
        set_sources(layer, grey, grey, grey);
        layer->is_color = layer->has_chroma = y >= 0 && find_channel(layer, "RY", "BY") >= 0;
        layer->has_rgba_names &= is_named(layer, grey, "Y");
    }
}

/* Channels with no prefix go by the name of their part. */
static const char *name_of(const exr_reader *reader, const exr_layer *layer) {
    const char *name = layer->prefix;
    if (!*name) reader->library.exr_get_name(reader->context, layer->part, &name);
    return name ? name : "";
}

/* Higher is better, and 0 will not do. Blender's picture is "ViewLayer.Combined", and Nuke's is "rgba". */
static int rank(const exr_reader *reader, const exr_layer *layer) {
    const char *name = name_of(reader, layer), *wanted = reader->request.layer;
    if (wanted) return strcmp(name, wanted) == 0 ? 2 : strcasecmp(suffix_of(name), wanted) == 0;
    bool shows_light = layer->is_color || layer->has_rgba_names,
         is_picture = !*layer->prefix && layer->part == 0;
    static const char *const PICTURES[] = {"combined", "rgba", "rgb", "beauty"};
    for (size_t i = 0; i < sizeof PICTURES / sizeof *PICTURES; i++)
        is_picture |= strcasecmp(suffix_of(name), PICTURES[i]) == 0;
    return 1 + 2 * shows_light + is_picture;
}

bool luar_exr_choose_layer(exr_reader *reader) {
    const luar_exr_library *library = &reader->library;
    char names[sizeof reader->error.message] = "";
    int parts = 0, best = 0;
    library->exr_get_count(reader->context, &parts);
    for (int part = 0; part < parts; part++) {
        const exr_attr_chlist_t *channels = NULL;
        if (!exr_check(reader, library->exr_get_channels(reader->context, part, &channels))) return false;
        for (int i = 0; i < channels->num_channels; i++) {
            exr_layer layer = {part, .part_channels = channels};
            const char *channel = channel_name(&layer, i);
            (void)snprintf(layer.prefix, sizeof layer.prefix, "%.*s", prefix_length(channel), channel);
            if (find_channel(&layer, NULL, NULL) != i) continue;
            assign_channels(&layer);
            const char *name = name_of(reader, &layer);
            size_t used = strlen(names);
            if (*name) (void)snprintf(names + used, sizeof names - used, "%s%.60s", used ? ", " : "", name);
            if (rank(reader, &layer) <= best) continue;
            best = rank(reader, &layer);
            reader->layer = layer;
        }
    }
    if (best > 0) return true;
    if (!reader->request.layer) return exr_cannot_decode(reader, "it has no channels");
    return luar_fail(&reader->error, "it has no layer '%s'; it has %s", reader->request.layer,
                     *names ? names : "none");
}
