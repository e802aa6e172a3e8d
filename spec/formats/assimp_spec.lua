local assert = require "luassert"
local expect = require "spec.support.expect"
local luar = require "luar"
local models = require "spec.support.models"
local shell = require "spec.support.shell"
local sources = require "luar.sources"

--- A triangle in the xy plane. `shading` is what its Lambert effect holds.
local function collada(shading, libraries)
  local function source(id, numbers, names)
    return ('<source id="%s"><float_array id="%s-a" count="%d">%s</float_array><technique_common>'
      .. '<accessor source="#%s-a" count="3" stride="%d">%s</accessor></technique_common></source>')
      :format(id, id, 3 * #names, numbers, id, #names, (names:gsub(".", '<param name="%0" type="float"/>')))
  end
  return '<?xml version="1.0"?><COLLADA version="1.4.1">' .. (libraries or "")
    .. '<library_effects><effect id="e"><profile_COMMON><technique><lambert>' .. shading
    .. '</lambert></technique></profile_COMMON></effect></library_effects><library_materials>'
    .. '<material id="m"><instance_effect url="#e"/></material></library_materials><library_geometries>'
    .. '<geometry id="g"><mesh>' .. source("p", "0 0 0 1 0 0 0 1 0", "XYZ")
    .. source("t", "0 0 1 0 0 1", "ST")
    .. '<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>'
    .. '<triangles count="1" material="m">'
    .. '<input semantic="VERTEX" source="#v" offset="0"/><input semantic="TEXCOORD" source="#t" offset="0"/>'
    .. '<p>0 1 2</p></triangles></mesh></geometry></library_geometries><library_visual_scenes>'
    .. '<visual_scene id="s"><node><instance_geometry url="#g"><bind_material><technique_common>'
    .. '<instance_material symbol="m" target="#m"/></technique_common></bind_material></instance_geometry>'
    .. (libraries and '<instance_light url="#l"/>' or "")
    .. '</node></visual_scene></library_visual_scenes>'
    .. '<scene><instance_visual_scene url="#s"/></scene></COLLADA>'
end

--- A white triangle that stands on z, with Blender's way of saying that it is metal.
local FBX = [[
; FBX 7.4.0 project file
FBXHeaderExtension: {
  FBXVersion: 7400
  Creator: "Blender (stable FBX IO)"
}
GlobalSettings: {
  Properties70: {
    P: "UpAxis", "int", "Integer", "",2
    P: "FrontAxis", "int", "Integer", "",1
    P: "FrontAxisSign", "int", "Integer", "",-1
  }
}
Objects: {
  Geometry: 1, "Geometry::a", "Mesh" {
    Vertices: *9 { a: 0,0,0,1,0,0,0,0,2 }
    PolygonVertexIndex: *3 { a: 0,1,-3 }
    LayerElementMaterial: 0 {
      MappingInformationType: "AllSame"
      ReferenceInformationType: "IndexToDirect"
      Materials: *1 { a: 0 }
    }
    Layer: 0 {
      LayerElement: {
        Type: "LayerElementMaterial"
        TypedIndex: 0
      }
    }
  }
  Model: 2, "Model::a", "Mesh" { Version: 232 }
  Material: 3, "Material::a", "" {
    Properties70: {
      P: "DiffuseColor", "Color", "", "A",1,1,1
      P: "ReflectionFactor", "Number", "", "A",1
    }
  }
}
Connections: {
  C: "OO",2,0
  C: "OO",1,2
  C: "OO",3,2
}
]]

describe("formats that Assimp knows", function()
  it("are opened by their extension", function()
    local shape = models.load("m.off", "OFF\n4 1 0\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n4 0 1 2 3\n")
    assert.are.equal("2 triangles from vec3(0, 0, 0) to vec3(1, 1, 0)", models.summary(shape))
    models.refuses("%PDF-1.4", "m.pdf: not a kind of file that luar reads")
    models.refuses("", "m.dae: the file is empty")
  end)

  it("are opaque with a transparency of 0, as some exporters of COLLADA mean it", function()
    local shape = models.load("m.dae", collada("<diffuse><color>1 0 0 1</color></diffuse>"
      .. "<transparent><color>1 1 1 1</color></transparent><transparency><float>0</float></transparency>"))
    expect.vector({ 1, 0, 0 }, models.color(shape, 0.2, 0.3, { 0, 0, 1 }), 1e-3)
  end)

  it("show a texture undimmed, and warn of what is left out", function()
    local libraries = '<library_images><image id="i"><init_from>t.tga</init_from></image></library_images>'
      .. '<library_lights><light id="l"><technique_common><point/></technique_common></light>'
      .. "</library_lights>"
    local file = collada('<diffuse><texture texture="i" texcoord="uv"/></diffuse>', libraries)
    local shape, warning = models.load("m.dae", file, { ["t.tga"] = models.picture{ "00ff00ff" } })
    expect.vector({ 0, 1, 0 }, models.color(shape, 0.2, 0.3), 1e-3)
    assert.matches("m.dae: left out: lights$", warning)
  end)

  it("stand up where the format or the file says which way that is", function()
    local vertex = "<vertex><coordinates><x>%d</x><y>0</y><z>%d</z></coordinates></vertex>"
    local amf = '<?xml version="1.0"?><amf><object id="1"><mesh><vertices>' .. vertex:format(0, 0)
      .. vertex:format(1, 0) .. vertex:format(0, 2) .. "</vertices><volume><triangle><v1>0</v1><v2>1</v2>"
      .. "<v3>2</v3></triangle></volume></mesh></object></amf>"
    for name, file in pairs{ ["m.amf"] = amf, ["m.fbx"] = FBX } do
      local shape = models.load(name, file)
      expect.vector({ 1, 2, 0 }, select(2, shape:bounds()))
      assert.is_true(models.color(shape, 0.2, 0.3)[1] > 0.2, name)
    end
  end)

  it("take FBX's reflection factor for metalness only from Blender", function()
    local function diffuse(file)
      return models.color(models.load("m.fbx", file), 0.2, 0.3, { 0.6, 0, 0.8 })[1]
    end
    assert.is_near(0, diffuse(FBX), 0.01)
    assert.is_near(0.8, diffuse(FBX:gsub("Blender", "Other")), 0.01)
  end)

  it("count the files that Assimp opens as inputs", function()
    local folder <close> = shell.folder()
    local side = folder:write("side.off", "OFF\n3 1 0\n0 0 0\n1 0 0\n1 1 0\n3 0 1 2\n")
    local path = folder:write("m.lws", "LWSC\n3\n\nLoadObject " .. side .. "\n")
    local stamps = {}
    local _ <close> = sources.record(stamps)
    require "spec.support.warnings"(luar.load, path)
    assert.is_string(stamps[side])
  end)

  it("get no more memory than their size warrants", function()
    models.refuses("OFF\n200000000 1 0\n0 0 0\n", "m.off: ")
  end)
end)
