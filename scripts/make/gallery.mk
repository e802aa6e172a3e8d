# make gallery  redraw the manual's pictures, or PICTURES="chess toon" for some
.PHONY: gallery

# luar's own JPEG files are twice as large as a page needs.
gallery: $(BUILD)/luar
	@scripts/setup gallery
	@rm -rf $(BUILD)/gallery && mkdir $(BUILD)/gallery
	@LUAR_BUILD=$(BUILD) $(BUILD)/luar run scripts/manual/gallery.lua $(BUILD)/gallery $(PICTURES)
	@mogrify -path docs/images -format jpg -quality 85 -sampling-factor 1x1 -strip $(BUILD)/gallery/*.png
