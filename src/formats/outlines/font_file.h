/* Users' fonts. FreeType reads the outlines and HarfBuzz places them; both are loaded when first needed. */
#ifndef LUAR_FONT_FILE_H
#define LUAR_FONT_FILE_H
#include "formats/outlines/typeface.h"
#include "formats/text.h"

/* Reads the whole of the text's file, whose name must outlive the typeface. Close that even when this fails.
 */
bool luar_open_font_file(luar_typeface *face, luar_text *text);
#endif
