local compiled = require "spec.support.compiled"
local luar = require "luar"
local shell = require "spec.support.shell"
local sources = require "luar.sources"

local PACKED = {
  b1 = "B", u1 = "B", i1 = "b", u2 = "I2", i2 = "i2", u4 = "I4", i4 = "i4", u8 = "I8", i8 = "i8", f4 = "f",
  f8 = "d",
}

local function file_of(dictionary, body, version)
  return "\x93NUMPY" .. string.pack(version and "<BBs4" or "<BBs2", version or 1, 0, dictionary) .. body
end

local function dictionary_of(descr, shape, is_fortran)
  return ("{'descr': '%s', 'fortran_order': %s, 'shape': %s, }   \n")
    :format(descr, is_fortran and "True" or "False", shape)
end

local function load(bytes, options)
  local folder <close> = shell.folder()
  local file <close> = assert(io.open(folder.path .. "/a.npy", "wb"))
  file:write(bytes):flush()
  return luar.load_grid(folder.path .. "/a.npy", options)
end

describe("luar.load_grid", function()
  local NX, NY, NZ = 67, 3, 5 -- wider than the planes that are transposed at once
  local BOUNDS = { bounds = { { 0, 0, 0 }, { NX - 1, NY - 1, NZ - 1 } } }
  local POINTS = {}
  for i = 0, NX * NY * NZ - 1 do POINTS[i + 1] = luar.vec3(i % NX, i // NX % NY, i // (NX * NY)) end

  for code, format in pairs(PACKED) do
    it("reads " .. code .. " in either byte order and either axis order", function()
      local span = code == "b1" and 2 or 1 << math.min(8 * tonumber(code:sub(2)), 24)
      local least = code:find("[if]") and -span // 2 or 0
      local function value(x, y, z) return (x * 7919 + y * 104729 + z * 1299709) % span + least end
      for _, order in ipairs{ "<", ">" } do
        for _, is_fortran in ipairs{ false, true } do
          local body = {}
          for i = 0, NX * NY * NZ - 1 do
            local x, y, z = i % NX, i // NX % NY, i // (NX * NY)
            if is_fortran then x, y, z = i // (NZ * NY), i // NZ % NY, i % NZ end
            body[i + 1] = string.pack(order .. format, value(x, y, z))
          end
          local dictionary = dictionary_of(order .. code, ("(%d, %d, %d)"):format(NZ, NY, NX), is_fortran)
          local grid = load(file_of(dictionary, table.concat(body)), BOUNDS)
          assert.are.same({ NX, NY, NZ }, { grid:size() })
          for _, isa in ipairs(luar.isas()) do
            local rows = compiled.run(function(p) return grid:sample(p) end, "number", POINTS, isa)
            for i, row in ipairs(rows) do
              assert(row[1] == value(POINTS[i]:unpack()), ("%s, %s, sample %d"):format(isa, order, i))
            end
          end
        end
      end
    end)
  end

  it("reads what NumPy itself saved, in each version of the format", function()
    for name, expected in pairs{ floats = 21 / 2, fortran = 21 - 12, halves = 21 / 4 } do
      local grid = luar.load_grid("spec/fuzz/seeds/npy/" .. name .. ".npy", { bounds = { 0, { 3, 2, 1 } } })
      assert.are.equal(expected, grid:sample(1, 2, 1)) -- of arange(24).reshape(2, 3, 4), [1][2][1] is 21
    end
  end)

  it("reads halves, with NaN as 0 and infinities as the largest", function()
    local halves = { 0x3C00, 0xC100, 0x0001, 0x7E00, 0x7C00, 0xFC00, 0x03FF, 0x8000 }
    local body = string.pack((">I2"):rep(8), table.unpack(halves))
    local grid = load(file_of(dictionary_of(">f2", "(2, 2, 2)"), body), { bounds = { 0, 1 } })
    for i, expected in ipairs{ 1, -2.5, 2 ^ -24, 0, 65504, -65504, 1023 * 2 ^ -24, 0 } do
      assert.are.equal(expected, grid:sample((i - 1) % 2, (i - 1) // 2 % 2, (i - 1) // 4))
    end
    assert.are.same({ -65504, 65504 }, { grid:range() })
  end)

  it("takes headers as other programs write them", function()
    for _, dictionary in ipairs{
      '{"shape":(2,2,2),"fortran_order":False,"descr":"|u1"}',
      "{'descr' : 'u1', 'fortran_order' : False, 'shape' : (2L, 2L, 2L,)}",
    } do
      assert.are.same({ 1, 8 }, { load(file_of(dictionary, "\1\2\3\4\5\6\7\8", 2)):range() })
    end
  end)

  it("says what is wrong with a file", function()
    local eight = ("\0"):rep(8)
    for message, bytes in pairs{
      ["the file is empty"] = "",
      ["not a .npy file"] = "1,2,3\n4,5,6\n",
      ["npz archive"] = "PK\3\4" .. eight,
      ["version 4"] = file_of("{}", "", 4),
      ["the shape (2, 2, 3) calls for 12 bytes of numbers, but it has 8"] =
        file_of(dictionary_of("|u1", "(2, 2, 3)"), eight),
      ["the file is too long"] = file_of(dictionary_of("|u1", "(2, 2, 2)"), eight .. eight),
      ["ends too soon"] = file_of(dictionary_of("<f4", "(99999, 99999, 99999999999999999999999)"), eight),
      ["the array's shape is (2, 4)"] = file_of(dictionary_of("|u1", "(2, 4)"), eight),
      ["the array's shape is (2, 2, 2, 1)"] = file_of(dictionary_of("|u1", "(2, 2, 2, 1)"), eight),
      ["has 1 along z"] = file_of(dictionary_of("|u1", "(1, 2, 4)"), eight),
      ["has 0 along y"] = file_of(dictionary_of("|u1", "(2, 0, 4)"), ""),
      ["type is '<c8'"] = file_of(dictionary_of("<c8", "(2, 2, 2)"), eight),
      ["type is '<U1'"] = file_of(dictionary_of("<U1", "(2, 2, 2)"), eight),
      ["holds records"] = file_of("{'descr': [('a', '<f4')], 'fortran_order': False, 'shape': (2,)}", eight),
      ["no valid 'shape'"] = file_of(dictionary_of("|u1", "(2, -2, 2)"), eight),
      ["no valid 'fortran_order'"] = file_of("{'descr': '|u1', 'shape': (2, 2, 2)}", eight),
    } do
      assert.error_matches(function() load(bytes) end, "a.npy: .*" .. message:gsub("%p", "%%%0"))
    end
  end)

  it("refuses a file that is cut anywhere", function()
    local whole = file_of(dictionary_of("<i2", "(2, 2, 2)"), ("\1"):rep(16))
    for length = 1, #whole - 1 do
      assert.error_matches(function() load(whole:sub(1, length)) end, "a.npy: the file ends too soon")
    end
  end)

  it("records its file as an input", function()
    local stamps = {}
    local _ <close> = sources.record(stamps)
    luar.load_grid("spec/fuzz/seeds/npy/floats.npy")
    assert.matches("floats.npy$", (next(stamps)))
  end)
end)
