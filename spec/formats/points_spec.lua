local assert = require "luassert"
local expect = require "spec.support.expect"
local luar = require "luar"
local models = require "spec.support.models"
local shell = require "spec.support.shell"

local TABLE = "x,y,z,radius,r,g,b\n1.5,2,3,0.5,255,0,0\n-4,5.25,6,1,0,0,255\n"

describe("tables of points", function()
  it("are the same however they are laid out", function()
    for _, text in ipairs{
      TABLE,
      "1.5,2,3,0.5,1,0,0\n-4,5.25,6,1,0,0,1\n",
      "1.5 2 3 0.5 #ff0000\n  -4   5.25 6 1 #0000FF\n",
      "x,y,z,radius,colour\n1.5,2,3,0.5,Red\n-4,5.25,6,1,#00f\n",
      "# x y z r red green blue\n1.5e0 2 3 .5 1 0 0\n# a remark\n-4 5.25 6 1 0 0 1\n",
      "sep=;\nSurvey of 2 May;;;\n;;;;;\nX (m);Y (m);Z (m);R;Colour;\n"
        .. "1,5;2;3;0,5;ff0000;\n;;;;;\n-4;5,25;6;1;0000ff;\n",
      "color\tnote\tpos_z\tpos_y\tpos_x\tradius\n#ff0000\t\t3\t2\t1.5\t0.5\n#0000ff\ta b\t6\t5.25\t-4\t1\n",
      '"","x","y","z","r","hex"\n"a, ""b""\nc","1,5","2","3","0,5","#ff0000"\n"d",-4,"5,25",6,1,#0000ff\n',
    } do
      local cloud = models.load("p.csv", text)
      assert.are.equal("0 triangles from vec3(-5, 1.5, 2.5) to vec3(2, 6.25, 7)", models.summary(cloud), text)
      expect.vector({ 1, 0, 0 }, models.color(cloud, 1.5, 2), 1e-6)
      expect.vector({ 0, 0, 1 }, models.color(cloud, -4, 5.25), 1e-6)
    end
    models.reads_alike("p.csv", TABLE)
  end)

  it("take their axes from the columns that a script chooses", function()
    local folder <close> = shell.folder()
    local text = "Run 2 of 3\nSample,x,PC 1,PC2,Mass (g),Group,radius\na,9,1,2,3,A,1\n"
    local path = folder:write("p.csv", text)
    local function center(columns) return luar.load(path, { columns = columns }):bounds() + 1 end
    expect.vector({ 2, 3, 1 }, center{ "pc2", "Mass (g)", "PC 1" })
    expect.vector({ 1, 9, 0 }, center{ "PC 1", "x" })
    assert.error_matches(function() center{ "PC 1", "PC2", "PC3" } end, ":2: the header has no column 'pc3'")
    assert.error_matches(function() center{ "PC0", "PC2" } end, "no header has the columns 'pc0' and 'pc2'")
    expect.blame(function() luar.load(path, { columns = { "PC2" } }) end, "two or three headings")
    expect.blame(function() luar.load("a.obj", { columns = { "a", "b" } }) end, "columns is for CSV files")
  end)

  it("have columns that can be chosen without their units", function()
    local folder <close> = shell.folder()
    local path = folder:write("p.csv", "T (°C),Load [kN],Mass (sd),Mass,Age (d),Age (h),r\n2,3,4,5,6,7,1\n")
    local function center(columns) return luar.load(path, { columns = columns }):bounds() + 1 end
    expect.vector({ 2, 3, 5 }, center{ "T", "Load", "Mass" })
    expect.vector({ 4, 5, 7 }, center{ "Mass (sd)", "Mass", "Age (h)" })
    assert.error_matches(function() center{ "T", "Age" } end, "'Age (h)' gives what another has", 1, true)
  end)

  it("scale each axis, and stay round", function()
    local folder <close> = shell.folder()
    local one = folder:write("p.csv", "x,y,z,r\n2,300,0.5,1\n")
    local min, max = luar.load(one, { scale = { 2, 0.01, -10 } }):bounds()
    expect.vector({ 3, 2, -6 }, min)
    expect.vector({ 5, 4, -4 }, max)
    local fitted = luar.load(folder:write("a.csv", "x,y\n0,0\n1,0\n0,500\n"), { scale = { 1, 0.002, 1 } })
    expect.vector(luar.load(folder:write("b.csv", "x,y\n0,0\n1,0\n0,1\n")):bounds(), (fitted:bounds()))
    local path = folder:write("c.csv", "x,y\n1e9,1\n")
    assert.error_matches(function() luar.load(path, { scale = { 1e9, 1, 1 } }) end, "c.csv")
    expect.blame(function() luar.load("a.obj", { scale = { 1, 2, 3 } }) end, "scale is for CSV files")
  end)

  it("get a radius at which neighbours touch", function()
    local rows = { "x,y" }
    for i = 0, 899 do rows[#rows + 1] = ("%d,%d"):format(i % 30 * 4, i // 30 * 4) end
    expect.vector({ -2, -2, -2 }, (models.load("p.csv", table.concat(rows, "\n")):bounds()))
  end)

  it("leave out totals, and averages at the foot, with a warning", function()
    local function bounds(rows)
      local cloud, warning = models.load("p.csv", "id,x,y,z,r\nTotally,1,2,3,1\n" .. rows)
      return select(2, cloud:bounds()).x, warning:match("left out: (.*)")
    end
    for _, row in ipairs{ "Total,9,9,9,1", '"East Total",9,,9,', ",SUM,9,9,1" } do
      assert.are.same({ 4, "rows of totals (line 3)" }, { bounds(row .. "\nMax,3,2,3,1") })
    end
    assert.are.same({ 2, "rows of averages (line 3)" }, { bounds("Mean:,9,9,9,1\nmedian,8,8,8,1") })
    assert.are.same({ 10 }, { bounds("average,5,5,5,1\npoor,6,6,6,1\naverage,9,9,9,1") })
  end)

  it("warn of a colour that lacks a column", function()
    local warning = select(2, models.load("p.csv", "x,y,z,r,g\n1,2,3,255,0"))
    assert.matches("left out: the column 'g', as a colour needs r, g and b (line 1)", warning, 1, true)
  end)

  it("name the line of what is wrong or unclear", function()
    models.refuses("x,y,z\n1,2,3\n4,five,6", "p.csv:3: y must be a number, not 'five'")
    models.refuses("l,2,3\n4,5,6", "p.csv:1: x must be a number, not 'l'")
    models.refuses("x,y,z\n1,2,3\n#DIV/0!,2,3", "p.csv:3: x must be a number, not '#DIV/0!'")
    models.refuses("x,y,z\n1,,3", "p.csv:2: y is missing")
    models.refuses("x,y,z\n1,5,2,3", "p.csv:2: the table has 3 columns, but this row goes on with '3'")
    models.refuses("x,y,z,radius\n1,2,3,0", "p.csv:2: the radius must be more than 0")
    models.refuses('x,y,z\n"1,234",2,3', "p.csv:2: a comma here may mark a fraction or thousands")
    models.refuses("x;y;z\n1.234;2,5;3", "p.csv:2: '2,5' is unclear")
    models.refuses("id,lon,lat,height\n1,2,3,4", "p.csv:1: the header must name the columns x, y and z")
    models.refuses("id,a,b,c,kind,note\np,1,2,3,q,r\ns,4,5,6,t,u", "p.csv:1: the header must name")
    models.refuses("x,y,color\n1,2,reddish", "p.csv:2: the colour must be #rrggbb or a CSS name")
    models.refuses("1,2,3,0.5,0,0\n1,2,3,200,0,0",
      "p.csv:2: colours run to 1 on line 1, but to 255 on line 2")
    models.refuses('x,y,z,name\n1,2,3,"open\n4,5,6,b', "p.csv:2: a quotation mark is never closed")
    models.refuses("x,y,z\n", "p.csv:1: the table has no rows")
  end)
end)
