/* Private to the reader: the fields of a chunk, and what is made of each kind. */
#ifndef LUAR_VOX_CHUNK_H
#define LUAR_VOX_CHUNK_H
#include "formats/models/key_set.h"
#include "formats/vox/vox.h"

/* What is left of one. Reading past its end fails the text, and gives zeros. */
typedef struct vox_chunk {
    luar_text *text;
    char id[5];
    const uint8_t *at;
    size_t size;
} vox_chunk;

/* The next `count` items of `size` bytes, which are none if they are not all there. */
vox_chunk luar_vox_take(vox_chunk *chunk, size_t count, size_t size);
uint32_t luar_vox_integer(vox_chunk *chunk);
/* Passes a dictionary of strings, and gives its entries. */
vox_chunk luar_vox_dictionary(vox_chunk *chunk);
luar_word luar_vox_lookup(vox_chunk entries, const char *key); /* empty if it is absent */
/* Sets `count` numbers if the key is present. */
void luar_vox_numbers(vox_chunk entries, const char *key, double *numbers, int count);

void luar_vox_default_palette(luar_vox_material palette[LUAR_VOX_COLORS]);
void luar_vox_read_palette(luar_vox_material palette[LUAR_VOX_COLORS], vox_chunk chunk);      /* RGBA */
void luar_vox_read_material(luar_vox_material palette[LUAR_VOX_COLORS], vox_chunk chunk);     /* MATL */
void luar_vox_read_old_material(luar_vox_material palette[LUAR_VOX_COLORS], vox_chunk chunk); /* MATT */

typedef struct vox_graph {
    luar_key_set node_ids, hidden_layers;
    LUAR_ARRAY(vox_chunk) nodes; /* after their ids, and numbered as those are */
    size_t bytes;
    bool has_frames; /* its models are the frames of an animation */
} vox_graph;

void luar_vox_add_node(vox_graph *graph, vox_chunk chunk);
void luar_vox_add_layer(vox_graph *graph, vox_chunk chunk);
/* Fills in the placements, and frees the graph. */
bool luar_vox_place_models(luar_vox *vox, vox_graph *graph, luar_text *text);
#endif
