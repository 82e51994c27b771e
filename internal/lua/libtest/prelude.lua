--[[ Shows values as one line of ASCII, the same here and in Redis. The file is run as a single
line, so that every error is on line 1. ]]
local function escape(s)
  return (s:gsub('[^ -~]', function(c) return string.format('<%02x>', c:byte()) end))
end
local function show(v)
  if type(v) == 'string' then return "'" .. escape(v) .. "'" end
  if type(v) == 'number' then return string.format('%.17g', v) end
  if type(v) == 'function' then return 'function' end
  if type(v) ~= 'table' then return tostring(v) end
  local fields = {}
  for key, value in pairs(v) do fields[#fields + 1] = show(key) .. '=' .. show(value) end
  table.sort(fields)
  return '{' .. table.concat(fields, ',') .. '}'
end
local function report(ok, ...)
  if not ok then return 'error: ' .. escape((...)) end
  local results = {...}
  for i = 1, select('#', ...) do results[i] = show(results[i]) end
  return table.concat(results, ' ')
end
local function pass(...) return ... end
--[[ Returns depth tables, each of which holds the next width times. ]]
local function nest(depth, width)
  local t = {}
  for _ = 2, depth do
    local outer = {}
    for i = 1, width or 1 do outer[i] = t end
    t = outer
  end
  return t
end
