--- Reads where the pieces stand from Forsyth-Edwards Notation.
local fen = {}

local NAMES = { p = "pawn", r = "rook", n = "knight", b = "bishop", q = "queen", k = "king" }

---@class luar.chess.PlacedPiece
---@field name string "pawn", "rook" and so on
---@field side "white"|"black"
---@field file integer 1 for a
---@field rank integer

---@param men luar.chess.PlacedPiece[]
---@param names table<string, string> by small letter
---@return string? fault
local function read_rank(text, rank, men, names)
  local file = 0
  for letter in text:gmatch(".") do
    local name = NAMES[letter:lower()] or names[letter:lower()]
    if name then
      file = file + 1
      local side = letter:match("%u") and "white" or "black"
      men[#men + 1] = { name = name, side = side, file = file, rank = rank }
    elseif letter:match("[1-8]") then
      file = file + tonumber(letter)
    else
      local shown = letter:match("%g") and "'" .. letter .. "'" or ("byte %d"):format(letter:byte())
      local advice = letter:match("%a") and ("; add one with pieces = { %s = ... }"):format(letter:lower())
      return ("rank %d has %s, which is no piece and not 1 to 8%s"):format(rank, shown, advice or "")
    end
  end
  if file ~= 8 then return ("rank %d has %d squares, not 8"):format(rank, file) end
end

--- Only the first field matters, and the others may be left out.
---@param text string
---@param names? table<string, string> of further pieces, by small letter
---@return luar.chess.PlacedPiece[]? men
---@return string? fault
function fen.parse(text, names)
  local placement = text:gsub("^\u{FEFF}", ""):match("%S+") or ""
  local _, slashes = placement:gsub("/", "")
  if slashes ~= 7 then
    return nil, ("a position has 8 ranks with / between them, got %d"):format(slashes + 1)
  end
  local men, rank = {}, 8
  for row in (placement .. "/"):gmatch("(.-)/") do
    local fault = read_rank(row, rank, men, names or {})
    if fault then return nil, fault end
    rank = rank - 1
  end
  return men
end

return fen
