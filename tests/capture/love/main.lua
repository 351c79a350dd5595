-- An instanced mesh, with text and a sprite batch beside it.
local mesh, shader, batch
local slide = 0

function love.load()
  mesh = love.graphics.newMesh({{0, 0}, {12, 0}, {6, 14}}, "triangles", "static")
  local places = {}
  for i = 1, 400 do
    places[i] = {i % 20 * 30, math.floor(i / 20) * 24 + 40}
  end
  local instances = love.graphics.newMesh({{"Place", "float", 2}}, places, nil, "static")
  mesh:attachAttribute("Place", instances, "perinstance")
  shader = love.graphics.newShader([[
    attribute vec2 Place;
    vec4 position(mat4 projection, vec4 vertex) { return projection * (vertex + vec4(Place, 0, 0)); }
  ]])
  batch = love.graphics.newSpriteBatch(love.graphics.newCanvas(8, 8), 100)
  for i = 1, 30 do
    batch:add(i * 10, love.math.random(16, 24))
  end
end

function love.update(seconds)
  slide = slide + 30 * seconds
end

function love.draw()
  love.graphics.setShader(shader)
  love.graphics.drawInstanced(mesh, 400, slide)
  love.graphics.setShader()
  love.graphics.print("instanced", 10, 4)
  love.graphics.draw(batch)
  love.graphics.circle("fill", 700, 100 + 50 * math.sin(love.timer.getTime()), 40)
  love.graphics.line(650, 200, 700, 260, 750, 210)
end
