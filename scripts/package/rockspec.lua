--- Copies a rockspec, with another source.
--- Usage: lua5.4 scripts/package/rockspec.lua URL < ROCKSPEC > COPY
local url = ...

io.write((io.read("a"):gsub('url = %b""', function() return ("url = %q"):format(url) end)))
